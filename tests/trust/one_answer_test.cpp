// The same key, signature, message and flags get the same status on every path.
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <set>

#include "base/domain.hpp"
#include "base/json_line.hpp"
#include "base/names.hpp"
#include "edhs/codec.hpp"
#include "edhs/edhs.h"
#include "edhs/files.hpp"
#include "edhs/signature_file.hpp"
#include "edhs/verify_list.hpp"
#include "format/protocol.hpp"
#include "support/catch.hpp"
#include "support/edge_cases.hpp"
#include "support/skip.hpp"

namespace edhs::test {
namespace {

/// What a user has: two texts, a message and flags.
struct Question {
    std::string key, signature;
    Bytes message;
    std::optional<KeyFormat> key_format;
    std::optional<Scheme> scheme;
    std::optional<SignatureFormat> signature_format;
    std::optional<Variant> variant;
    std::optional<Bytes> context;
    Policy policy = Policy::standard;

    [[nodiscard]] Domain domain() const {
        return domain_of(variant, context ? ByteView(*context) : ByteView());
    }
    [[nodiscard]] bool has_domain() const { return variant || context; }

    /// Those that a record cannot say for itself.
    [[nodiscard]] std::string reading_flags() const {
        return flag("--key-format", key_format) + flag("--sig-format", signature_format) +
               flag("--policy", std::optional(policy));
    }
    [[nodiscard]] std::string flags() const {
        return reading_flags() + flag("--scheme", scheme) + flag("--variant", variant) +
               (context ? " --context-hex '" + to_hex(*context) + "'" : "");
    }

private:
    template <class Enum>
    static std::string flag(const std::string& option, std::optional<Enum> value) {
        return value ? " " + option + " " + std::string(name(*value)) : "";
    }
};

class Questions {
public:
    explicit Questions(std::uint64_t seed) : cases_(seed), random_(cases_.random()) {}

    Question next() {
        Question question;
        const Scheme scheme = pick({Scheme::ed25519, Scheme::ed25519, Scheme::p256, Scheme::ed448});
        auto [key, signature] = sign_something(scheme, question);
        if (one_in(12)) question.message.push_back(0);
        if (one_in(12)) signature[random_.below(signature.size())] ^= 4;
        if (one_in(12)) question.variant = pick({Variant::pure, Variant::ctx, Variant::ph});
        if (one_in(12)) question.context = random_.bytes(pick({0U, 1U, 256U}));
        if (scheme == Scheme::ed25519) question.policy = kAllPolicies[random_.below(std::size(kAllPolicies))];
        if (one_in(4)) question.scheme = scheme;
        write_key(key, question);
        write_signature(scheme, signature, question);
        return question;
    }

private:
    bool one_in(std::size_t count) { return random_.below(count) == 0; }

    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[random_.below(choices.size())];
    }

    std::pair<PublicKey, Bytes> sign_something(Scheme scheme, Question& question) {
        if (scheme == Scheme::ed25519 && one_in(3)) {
            const Signed awkward = cases_.awkward();
            question.message = awkward.message;
            return {{scheme, awkward.key}, {awkward.signature.begin(), awkward.signature.end()}};
        }
        if (scheme == Scheme::ed25519 && one_in(3)) question.context = random_.bytes(3);
        if (scheme == Scheme::ed25519 && one_in(4)) question.variant = Variant::ph;
        question.message = random_.bytes(random_.below(80));
        const SecretKey key(scheme, random_.bytes(seed_size(scheme)));
        return {key.public_key(), sign(key, question.message, question.domain())};
    }

    /// Texts that are still good, and some that are not.
    std::string as_saved(ByteView file) {
        std::string text(text_of(file));
        if (one_in(2)) text.pop_back();
        if (one_in(8)) text = "  " + text + "\r\n";
        if (one_in(40)) text.erase(text.size() / 2, pick({1U, 2U, 4U, 8U}));
        if (one_in(60)) text = "'" + text + "'";
        return text;
    }

    void write_key(const PublicKey& key, Question& question) {
        const Scheme scheme = key.scheme();
        KeyFormat format = pick({KeyFormat::hex, KeyFormat::base64, KeyFormat::pem, KeyFormat::jwk});
        if (scheme != Scheme::ed448 && one_in(8)) format = KeyFormat::openssh;
        if (scheme == Scheme::ed25519 && one_in(3)) {
            format = pick({KeyFormat::base58, KeyFormat::base58, KeyFormat::solana, KeyFormat::minisign});
        }
        Bytes file = encode_public_key({key}, format);
        if (scheme == Scheme::p256 && format == KeyFormat::hex && !one_in(3)) {
            const std::string x_and_y = to_hex(key.bytes().subspan(1));
            const std::string compressed =
                ((key.bytes().back() & 1) != 0 ? "03" : "02") + x_and_y.substr(0, 64);
            const std::string line = pick({x_and_y, compressed, "06" + x_and_y}) + "\n";
            file.assign(line.begin(), line.end());
        }
        question.key = as_saved(file);
        if (one_in(3)) question.key_format = one_in(10) ? KeyFormat::base64 : format;
    }

    void write_signature(Scheme scheme, Bytes signature, Question& question) {
        const SignatureFormat format =
            pick({SignatureFormat::hex, SignatureFormat::base64, SignatureFormat::base64url,
                  one_in(3) ? SignatureFormat::base58 : SignatureFormat::hex});
        if (scheme == Scheme::p256 && one_in(2))
            signature = encode_signature(signature, scheme, SignatureFormat::der);
        question.signature = as_saved(encode_signature(signature, scheme, format));
        if (one_in(2)) question.signature_format = one_in(10) ? SignatureFormat::hex : format;
    }

    EdgeCases cases_;
    Random& random_;
};

template <class Step>
int status_of(Step is_valid) {
    try {
        return is_valid() ? 0 : 1;
    } catch (const Error&) {
        return 2;
    }
}

Keyring keyring_for(const Question& question) {
    Keyring keyring;
    keyring.add(bytes_of(question.key), "key", {question.key_format, question.scheme});
    return keyring;
}

int ask_checker(const Question& question) {
    return status_of([&] {
        const SignatureChecker checker(
            keyring_for(question),
            {.format = question.signature_format,
             .domain = question.has_domain() ? std::optional(question.domain()) : std::nullopt,
             .policy = question.policy});
        return checker.check(bytes_of(question.signature), question.message).valid();
    });
}

int ask_c_api(const Question& question) {
    const auto text = [](const auto& value) { return value ? std::string(name(*value)) : std::string(); };
    const auto pointer = [](const std::string& value) { return value.empty() ? nullptr : value.c_str(); };
    const std::string key_format = text(question.key_format), scheme = text(question.scheme);
    const std::string format = text(question.signature_format);
    const edhs_key_options options{pointer(key_format), pointer(scheme), nullptr, 0,
                                   format.empty() ? 0U : unsigned{EDHS_BARE}};
    edhs_key* parsed = nullptr;
    int status = edhs_key_parse_public(&parsed, question.key.data(), question.key.size(), &options);
    const std::unique_ptr<edhs_key, void (*)(edhs_key*)> key(parsed, edhs_key_free);

    const Domain domain = question.domain();
    std::uint8_t signature[EDHS_MAX_SIGNATURE_SIZE];
    edhs_signed item{nullptr,
                     0,
                     signature,
                     sizeof signature,
                     question.message.data(),
                     question.message.size(),
                     domain.context.data(),
                     domain.context.size(),
                     0,
                     static_cast<int>(domain.variant)};
    if (status == EDHS_OK) status = edhs_use_key(&item, key.get());
    if (status == EDHS_OK) {
        status = edhs_signature_parse(signature, &item.signature_size, question.signature.data(),
                                      question.signature.size(), item.scheme, pointer(format));
    }
    return status == EDHS_OK ? edhs_verify(&item, static_cast<int>(question.policy)) : status;
}

enum class Shape : std::uint8_t { json, csv };
/// Whether the record holds the key, scheme and domain, or the flags do.
enum class Holder : std::uint8_t { record, flags };

std::string list_for(const Question& question, Shape shape, Holder holder) {
    std::map<std::string, std::string> fields{{"signature", question.signature},
                                              {"message_hex", to_hex(question.message)}};
    if (holder == Holder::record) {
        fields["public_key"] = question.key;
        if (question.scheme) fields["scheme"] = name(*question.scheme);
        if (question.has_domain()) fields["variant"] = name(question.domain().variant);
        if (question.context) fields["context_hex"] = to_hex(*question.context);
    }
    std::string header, row, object;
    JsonLine line(object);
    for (const auto& [field, value] : fields) {
        line.add(field, value);
        header += field + ",";
        row += '"';
        for (const char c : value) row.append(c == '"' ? 2 : 1, c);
        row += "\",";
    }
    line.end();
    return shape == Shape::json ? object : header + "id\n" + row + "1\n";
}

class TextSource final : public Source {
public:
    explicit TextSource(std::string text) : text_(std::move(text)) {}

    std::size_t read(std::span<std::uint8_t> buffer) override {
        const std::size_t size = text_.copy(reinterpret_cast<char*>(buffer.data()), buffer.size());
        text_.erase(0, size);
        return size;
    }

private:
    std::string text_;
};

int ask_list(const Question& question, Shape shape, Holder holder) {
    return status_of([&] {
        VerifyListOptions options{.rules = {.key_format = question.key_format}, .batch = {question.policy}};
        if (question.signature_format) options.rules.signature_format = question.signature_format;
        Keyring keyring;
        if (holder == Holder::flags) {
            keyring = keyring_for(question);
            options.rules.keys = &keyring;
            options.rules.scheme = question.scheme;
            options.rules.variant = question.variant;
            options.rules.context = question.context;
        }
        options.rules.any_key = holder != Holder::flags;
        TextSource source(list_for(question, shape, holder));
        RecordAnswer answer;
        verify_list({source, "list"}, options, [&](std::span<const RecordAnswer> answers, double) {
            if (!answers.empty()) answer = answers.front();
        });
        if (answer.error) throw Error(*answer.error);
        return answer.status == RecordStatus::valid;
    });
}

std::string described(const Question& question) {
    return "key " + json_string(question.key) + "\nsignature " + json_string(question.signature) +
           "\nmessage " + to_hex(question.message) + "\nflags" + question.flags();
}

/// The tool that was built beside this program, in a folder of its own.
class Tool {
public:
    Tool() { REQUIRE(mkdtemp(folder_.data()) != nullptr); }
    Tool(const Tool&) = delete;
    Tool& operator=(const Tool&) = delete;
    ~Tool() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    void write(const std::string& name, ByteView bytes) const {
        write_file(folder_ + "/" + name, bytes, {.durable = false});
    }

    [[nodiscard]] int run(const std::string& arguments) const {
        const std::string command =
            "cd '" + folder_ + "' && '" + path_ + "' " + arguments + " >/dev/null 2>&1";
        const int status = std::system(command.c_str());
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

private:
    std::string path_ = std::filesystem::read_symlink("/proc/self/exe").replace_filename("edhs");
    std::string folder_ = std::filesystem::temp_directory_path() / "edhs-XXXXXX";
};

}  // namespace

TEST_CASE("signature files, lists and the C API give one answer") {
    Questions questions(1);
    std::map<int, int> seen;
    for (int round = 0; round < 1500; ++round) {
        const Question question = questions.next();
        INFO(described(question));
        const int status = ask_checker(question);
        ++seen[status];
        CHECK(ask_c_api(question) == status);
        const Shape shape = round % 2 == 0 ? Shape::json : Shape::csv;
        CHECK(ask_list(question, shape, Holder::record) == status);
        CHECK(ask_list(question, shape, Holder::flags) == status);
    }
    for (const int status : {0, 1, 2}) CHECK(seen[status] > 150);
}

TEST_CASE("verify and batch-verify give the library's answer", "[may-skip]") {
    const Tool tool;
    if (tool.run("--version") != 0) test::skip("the tool is not built, or cannot run here");
    Questions questions(2);
    std::set<int> seen;
    for (int round = 0; round < 100; ++round) {
        const Question question = questions.next();
        INFO(described(question));
        const int status = ask_checker(question);
        seen.insert(status);
        const Shape shape = round % 2 == 0 ? Shape::json : Shape::csv;
        tool.write("key", bytes_of(question.key));
        tool.write("m", question.message);
        tool.write("m.sig", bytes_of(question.signature));
        tool.write("whole", bytes_of(list_for(question, shape, Holder::record)));
        tool.write("bare", bytes_of(list_for(question, shape, Holder::flags)));
        CHECK(tool.run("verify -p key m" + question.flags()) == status);
        CHECK(tool.run("batch-verify -p key bare" + question.flags()) == status);
        CHECK(tool.run("batch-verify --any-key whole" + question.reading_flags()) == status);
    }
    CHECK(seen.size() == 3);
}

}  // namespace edhs::test
