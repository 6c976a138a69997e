#include "cli/arguments.hpp"

#include <getopt.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace edhs::cli {
namespace {

/// Decimal digits alone: strtoull would take a sign, and wrap a negative number.
std::uint64_t parse_number(const Argument& argument, const std::string& text) {
    std::uint64_t number = 0;
    const char* end = text.data() + text.size();
    const auto [stop, problem] = std::from_chars(text.data(), end, number);
    if (problem != std::errc{} || stop != end || number < argument.least || number > argument.most) {
        throw Error(ErrorKind::bad_argument,
                    argument.names + " takes a whole number from " + std::to_string(argument.least) + " to " +
                        std::to_string(argument.most) + ", not " + quoted_text(text));
    }
    return number;
}

void store(const Argument& argument, std::string text) {
    if (!argument.choices.empty()) index_of_name(argument.choices, text, argument.names);
    if (bool* const* flag = std::get_if<bool*>(&argument.target)) {
        **flag = true;
    } else if (Text* const* one = std::get_if<Text*>(&argument.target)) {
        **one = std::move(text);
    } else if (Texts* const* many = std::get_if<Texts*>(&argument.target)) {
        (*many)->push_back(std::move(text));
    } else {
        *std::get<Number*>(argument.target) = parse_number(argument, text);
    }
}

bool is_flag(const Argument& argument) { return std::holds_alternative<bool*>(argument.target); }
bool takes_many(const Argument& argument) { return std::holds_alternative<Texts*>(argument.target); }

/// "--key" of "-k,--key".
std::string last_name(const Argument& argument) {
    return argument.names.substr(argument.names.rfind(',') + 1);
}

/// Whether `name` is one of "-k,--key". getopt_long would also take "--ke", which a later option could break.
bool is_named(const Argument& argument, std::string_view name) {
    return ("," + argument.names + ",").find("," + std::string(name) + ",") != std::string::npos;
}

/// The options of a `Usage`, as getopt_long wants them.
struct OptionTable {
    static constexpr int kLong = 256;

    std::string letters = "+:";  ///< Keep the words in order, and print nothing.
    Texts long_names;
    std::vector<option> longs;

    explicit OptionTable(const Usage& usage) {
        for (const Argument& argument : usage.arguments) {
            if (argument.is_positional()) continue;
            for (std::string_view rest = argument.names; !rest.empty();) {
                const std::string_view name = rest.substr(0, rest.find(','));
                rest.remove_prefix(std::min(rest.size(), name.size() + 1));
                if (name.starts_with("--")) {
                    long_names.emplace_back(name.substr(2));
                    longs.push_back(
                        {nullptr, is_flag(argument) ? no_argument : required_argument, nullptr, kLong});
                } else {
                    letters.append(name.substr(1)).append(is_flag(argument) ? "" : ":");
                }
            }
        }
        for (std::size_t i = 0; i < longs.size(); ++i) longs[i].name = long_names[i].c_str();
        longs.push_back({});
    }
};

/// The values that a command line gives to each argument.
class Values {
public:
    explicit Values(const Usage& usage) : usage_(usage), values_(usage.arguments.size()) {}

    void add_positional(const char* word) {
        for (std::size_t i = 0; i < values_.size(); ++i) {
            const Argument& argument = usage_.arguments[i];
            if (argument.is_positional() && (values_[i].empty() || takes_many(argument))) {
                return values_[i].push_back(word);
            }
        }
        throw fault("the argument " + quoted_text(word) + " was not expected");
    }

    /// `found` is getopt_long's answer for the option `name`.
    void add_option(const std::string& name, int found, const char* value) {
        const auto& arguments = usage_.arguments;
        const auto argument =
            std::ranges::find_if(arguments, [&](const Argument& a) { return is_named(a, name); });
        if (argument == arguments.end()) throw unknown_option(name, usage_.call());
        if (found == ':') throw fault(name + " needs a value");
        if (found == '?') throw fault(name + " takes no value");
        auto& values = values_[static_cast<std::size_t>(argument - arguments.begin())];
        if (!values.empty() && !is_flag(*argument) && !takes_many(*argument)) {
            throw fault(last_name(*argument) + " may be given only once");
        }
        values.push_back(is_flag(*argument) ? "" : value);
    }

    void store_all() const {
        for (std::size_t i = 0; i < values_.size(); ++i) {
            const Argument& argument = usage_.arguments[i];
            if (argument.required && values_[i].empty()) throw fault(last_name(argument) + " is required");
        }
        for (std::size_t i = 0; i < values_.size(); ++i) {
            for (const char* value : values_[i]) store(usage_.arguments[i], value);
        }
    }

private:
    [[nodiscard]] Error fault(const std::string& cause) const { return usage_error(cause, usage_.call()); }

    const Usage& usage_;
    std::vector<std::vector<const char*>> values_;
};

}  // namespace

Error usage_error(const std::string& cause, const std::string& call) {
    return Error(ErrorKind::bad_argument, cause, "see '" + call + " --help'");
}

Error unknown_option(std::string_view name, const std::string& call) {
    const bool stands_alone = name == "-h" || name == "--help" || name == "--version";
    return usage_error(stands_alone ? "-h, --help and --version must stand alone, and nothing was done"
                                    : "there is no option " + quoted_text(name),
                       call);
}

void store_arguments(const Usage& usage, Words words) {
    std::vector<const char*> line{"edhs"};
    line.insert(line.end(), words.begin(), words.end());
    const int count = static_cast<int>(line.size());
    line.push_back(nullptr);
    char* const* argv = const_cast<char* const*>(line.data());  // Nothing is moved or changed.

    const OptionTable table(usage);
    Values values(usage);
    while (optind < count) {
        const std::string_view word = argv[optind];
        if (word == "-" || !word.starts_with('-')) {  // C libraries differ on these.
            values.add_positional(argv[optind++]);
            continue;
        }
        const int found = getopt_long(count, argv, table.letters.c_str(), table.longs.data(), nullptr);
        if (found == -1) break;  // At "--".
        if (word.starts_with("--")) {
            values.add_option(std::string(word.substr(0, word.find('='))), found, optarg);
        } else {
            values.add_option({'-', static_cast<char>(found == '?' || found == ':' ? optopt : found)}, found,
                              optarg);
        }
    }
    for (; optind < count; ++optind) values.add_positional(argv[optind]);
    values.store_all();
}

}  // namespace edhs::cli
