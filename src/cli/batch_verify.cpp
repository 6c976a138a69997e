#include <charconv>

#include "base/domain.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/key_options.hpp"
#include "cli/options.hpp"
#include "cli/search_options.hpp"
#include "cli/signature_options.hpp"
#include "list/verify_list.hpp"
#include "truncate/wire.hpp"

namespace edhs::cli {
namespace {

constexpr std::string_view kBatchMethodNames[] = {"auto", "classic", "heea", "single"};
constexpr std::string_view kListStatusNames[] = {"invalid", "valid", "malformed"};

list::Shard parse_shard(std::string_view text) {
    const auto number = [](std::string_view digits) {
        std::uint32_t value = 0;  // It stays 0 on failure.
        return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : 0;
    };
    const std::size_t slash = text.find('/');
    const list::Shard shard{number(text.substr(0, slash)), number(text.substr(slash + 1))};
    if (slash == std::string_view::npos || shard.index == 0 || shard.index > shard.count) {
        throw Error("--shard takes K/N with K from 1 to N, not " + quoted_text(text),
                    "2/8 is the second of eight");
    }
    return shard;
}

/// Prints outcomes and counts them.
class OutcomePrinter {
public:
    explicit OutcomePrinter(bool json) : json_(json) {}

    void add(const list::Outcomes& outcomes, double fraction) {
        text_.clear();
        for (const list::Outcome& outcome : outcomes) {
            ++counts_[static_cast<std::size_t>(outcome.status)];
            if (json_) {
                append_json(outcome);
            } else if (outcome.status != list::Status::valid) {
                append_failure(outcome);
            }
        }
        if (!text_.empty()) progress_.clear();
        print(text_);
        progress_.update(summary(), fraction);
    }

    Exit finish(std::size_t title_lines) {
        progress_.clear();
        if (title_lines > 0)
            note("lines above the header that were taken for a title: " + std::to_string(title_lines));
        note(summary());
        if (count(list::Status::malformed) > 0) return Exit::error;
        return count(list::Status::invalid) > 0 ? Exit::invalid : Exit::ok;
    }

private:
    static std::string_view name_of(list::Status status) {
        return kListStatusNames[static_cast<std::size_t>(status)];
    }

    [[nodiscard]] std::uint64_t count(list::Status status) const {
        return counts_[static_cast<std::size_t>(status)];
    }

    [[nodiscard]] std::string summary() const {
        using enum list::Status;
        const std::uint64_t all = count(valid) + count(invalid) + count(malformed);
        return std::to_string(all) + (all == 1 ? " record: " : " records: ") + std::to_string(count(valid)) +
               " valid, " + std::to_string(count(invalid)) + " invalid, " + std::to_string(count(malformed)) +
               " malformed";
    }

    void append_json(const list::Outcome& outcome) {
        text_.append(R"({"line":)").append(std::to_string(outcome.line));
        if (outcome.id && outcome.id_is_number) {
            text_.append(R"(,"id":)").append(*outcome.id);
        } else if (outcome.id) {
            append_json_string(text_.append(R"(,"id":)"), *outcome.id);
        }
        text_.append(R"(,"status":")").append(name_of(outcome.status)).append("\"");
        if (!outcome.reason.empty()) append_json_string(text_.append(R"(,"reason":)"), outcome.reason);
        text_ += "}\n";
    }

    void append_failure(const list::Outcome& outcome) {
        text_.append("line ").append(std::to_string(outcome.line));
        if (outcome.id) text_.append(" (id ").append(printable(*outcome.id)).append(")");
        text_.append(": ").append(name_of(outcome.status)).append(": ").append(printable(outcome.reason)) +=
            '\n';
    }

    bool json_;
    std::string text_;
    std::uint64_t counts_[std::size(kListStatusNames)] = {};
    Progress progress_;
};

class BatchVerify final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "batch-verify";
        usage.summary = "Verify a list of signatures, and name each bad one";
        usage.details =
            "LIST is JSON Lines, or CSV or TSV under a header. A record has public_key, signature, and one "
            "of\n"
            "message, message_hex, message_base64 and file; it may have id, bits, scheme, variant and "
            "context_hex.\n"
            "-p, --scheme, --variant and --context pin their fields: a record that differs is invalid.";
        usage.examples = {"edhs batch-verify list.jsonl",
                          "edhs batch-verify -p alice.pub --root dist --json list.csv"};
        usage.add({"LIST", "FILE", "Records; stdin by default", &list_});
        key_.describe(usage);
        signature_format_.describe_input(usage);
        usage.add(
            {"--json", "", "Print a line of JSON for each record, instead of the failures alone", &json_});
        usage.add({"--root", "DIR", "Folder that the field 'file' is confined to", &root_});
        usage.add({.names = "--method",
                   .value = "NAME",
                   .help = "How signatures are combined",
                   .target = &method_,
                   .choices = kBatchMethodNames});
        usage.add({"--shard", "K/N", "Verify only share K of N of the file", &shard_});
        threads_.describe(usage);
        usage.add({.names = "--max-bits",
                   .value = "N",
                   .help = "Search truncated signatures up to this many dropped bits; 0 by default",
                   .target = &max_bits_,
                   .most = 64});
        usage.add({"--fold", "", "Truncated Ed25519 signatures are folded", &fold_});
        search_.describe(usage);
        policy_.describe(usage);
        domain_.describe(usage);
    }

    Exit run() override {
        Texts inputs = key_.paths();
        for (const std::string& path : search_.paths()) inputs.push_back(path);
        inputs.push_back(list_.value_or("-"));
        refuse_shared_stdin(inputs);
        refuse_to_overwrite("-", inputs);

        const RecordRules rules = record_rules();
        const list::ListOptions options{
            .rules = rules,
            .batch = {rules.pins.scheme ? policy_.policy(*rules.pins.scheme) : policy_.policy(),
                      parse_name<BatchMethod>(kBatchMethodNames, method_.value_or("auto"), "method")},
            .root = root_,
            .fold = fold_,
            .table = search_table(rules),
            .shard = parse_shard(shard_.value_or("1/1")),
            .threads = threads_.threads()};

        InputFile file(inputs.back());
        OutcomePrinter printer(json_);
        const std::size_t title_lines = list::verify_list(
            file, options,
            [&](const list::Outcomes& outcomes, double fraction) { printer.add(outcomes, fraction); });
        return printer.finish(title_lines);
    }

private:
    using RecordRules = list::RecordRules;

    [[nodiscard]] SearchTable search_table(const RecordRules& rules) const {
        if (rules.max_bits == 0 && (fold_ || search_.given())) {
            throw Error("--fold, --table and --max-memory are for truncated signatures",
                        "allow those with --max-bits");
        }
        const Scheme scheme = rules.pins.scheme.value_or(Scheme::ed25519);
        if (fold_) check_truncation(scheme, 0, fold_);
        return search_.table(scheme);
    }

    RecordRules record_rules() {
        RecordRules rules{.pins = {.scheme = key_.reading().scheme(),
                                   .variant = domain_.variant(),
                                   .context = domain_.context()},
                          .max_bits = static_cast<unsigned>(max_bits_.value_or(0)),
                          .key_format = key_.reading().format(),
                          .signature_encoding = signature_format_.encoding()};
        if (rules.signature_encoding == SignatureEncoding::raw ||
            rules.signature_encoding == SignatureEncoding::der) {
            throw Error("the signatures in a list are text",
                        "use --sig-format hex or base64; DER is found in either");
        }
        if (key_.given()) {
            const NamedKey key = key_.load();
            require_bare_protocol(key, signature_format_.given(), "--sig-format");
            rules.pins.key = key.public_key;
            rules.pins.scheme = key.public_key.scheme();
            if (rules.key_format != KeyFormat::base58)
                rules.key_format.reset();  // Only that one needs telling.
        }
        domain_.domain(
            rules.pins.scheme.value_or(Scheme::ed25519));  // Refuses flags that contradict each other.
        return rules;
    }

    Text list_, root_, method_, shard_;
    Number max_bits_;
    bool json_ = false;
    bool fold_ = false;
    PublicKeyOptions key_;
    SignatureFormatOption signature_format_;
    SearchOptions search_;
    ThreadsOption threads_;
    PolicyOption policy_;
    DomainOptions domain_;
};

}  // namespace

std::unique_ptr<Command> make_batch_verify() { return std::make_unique<BatchVerify>(); }

}  // namespace edhs::cli
