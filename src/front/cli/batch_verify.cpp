#include <charconv>

#include "base/text.hpp"
#include "cli/answer_printer.hpp"
#include "cli/keyring_options.hpp"
#include "cli/list_options.hpp"
#include "cli/options.hpp"
#include "cli/search_options.hpp"
#include "cli/signature_options.hpp"
#include "edhs/files.hpp"
#include "edhs/truncate.hpp"
#include "edhs/verify_list.hpp"
#include "system/descriptors.hpp"

namespace edhs::cli {
namespace {

constexpr std::string_view kBatchMethodNames[] = {"auto", "classic", "heea", "single"};

Shard parse_shard(std::string_view text) {
    const auto number = [](std::string_view digits) {
        std::uint32_t value = 0;  // It stays 0 on failure.
        return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : 0;
    };
    const std::size_t slash = text.find('/');
    const Shard shard{number(text.substr(0, slash)), number(text.substr(slash + 1))};
    if (slash == std::string_view::npos || shard.index == 0 || shard.index > shard.count) {
        throw Error(ErrorKind::bad_argument, "--shard takes K/N with K from 1 to N, not " + quoted_text(text),
                    "2/8 is the second of eight");
    }
    return shard;
}

std::string describe_shard(const Shard& shard, const ListSummary& summary) {
    return "; shard " + std::to_string(shard.index) + "/" + std::to_string(shard.count) + ", bytes " +
           std::to_string(summary.begin) + " to " + std::to_string(summary.end) +
           (shard.size ? "; " + counted(summary.bytes_beyond, "byte") + " beyond --size" : "");
}

std::vector<RequiredClaim> parse_claims(const Texts& texts) {
    std::vector<RequiredClaim> claims;
    for (const std::string& text : texts) {
        const std::size_t equals = text.find('=');
        if (equals == 0 || equals == std::string::npos) {
            throw Error(ErrorKind::bad_argument, "--claim takes NAME=VALUE, not " + quoted_text(text),
                        "--claim aud=shop requires the audience shop");
        }
        claims.push_back({text.substr(0, equals), text.substr(equals + 1)});
    }
    return claims;
}

class BatchVerify final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "batch-verify";
        usage.summary = "Verify a list of signatures or JWTs, and name each bad one";
        usage.details =
            "LIST is JSON Lines, CSV or TSV under a header, or one JWT on each line. A record has a "
            "signature and one of "
            "message, message_hex, message_base64 and file; it may have id, public_key, bits, scheme, "
            "variant and "
            "context_hex. Or it has a token, and perhaps the time of its use in the field 'at'.\n"
            "A record that contradicts -p, --scheme, --variant or --context is invalid.";
        usage.examples = {"edhs batch-verify -p alice.pub list.jsonl",
                          "edhs batch-verify -p keys.json --claim aud=shop tokens.txt",
                          "edhs batch-verify -p alice.pub --root dist --json list.csv",
                          "edhs batch-verify hooks.jsonl -p app.pub --field signature=/headers/sig "
                          "--template '{time}{body}'"};
        usage.add({"LIST", "FILE", "Records; stdin by default", &list_});
        keys_.describe(usage);
        usage.add({"--any-key", "",
                   "Instead of -p: check each record under its own key, which anyone can make", &any_key_});
        usage.add({"--claim", "NAME=VALUE",
                   "A token's claim must be VALUE, or a list that holds it; repeatable", &claims_});
        signature_format_.describe_input(usage);
        shape_.describe(usage);
        usage.add(
            {"--json", "", "Print a line of JSON for each record, instead of the failures alone", &json_});
        usage.add({"--root", "DIR", "Folder that the field 'file' is confined to", &root_});
        usage.add({.names = "--method",
                   .value = "NAME",
                   .help = "How signatures are combined",
                   .target = &method_,
                   .choices = kBatchMethodNames});
        usage.add({"--shard", "K/N", "Verify only share K of N of the file", &shard_});
        usage.add(
            {"--size", "BYTES", "Cut the shards from this much of the file, which may be growing", &size_});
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
        Texts inputs = keys_.paths();
        for (const std::string& path : search_.paths()) inputs.push_back(path);
        inputs.push_back(list_.value_or("-"));
        refuse_shared_stdin(inputs);
        refuse_to_overwrite("-", inputs);

        if (any_key_ && keys_.given())
            throw Error(ErrorKind::bad_argument, "--any-key takes the place of -p, -P, --signer and --at",
                        "leave out one");
        if (!any_key_ && !keys_.given()) {
            throw Error(ErrorKind::bad_argument, "no public key was given, and anyone can sign a list",
                        "pass -p FILE, or --any-key to check each record under its own key");
        }
        const Keyring keys =
            any_key_ ? keys_.load_revoked() : keys_.load_bare(signature_format_.format(), "--sig-format hex");
        const VerifyListOptions options = list_options(keys);
        InputFile file(inputs.back());
        AnswerPrinter printer(json_);
        const ListSummary summary = verify_list(
            file, options,
            [&](std::span<const RecordAnswer> answers, double done) { printer.add(answers, done); });
        return printer.finish(summary, shard_ ? describe_shard(options.shard, summary) : "");
    }

private:
    VerifyListOptions list_options(const Keyring& keys) {
        // Flags are refused if no record could have a use for them.
        const Scheme scheme =
            keys.empty() ? keys_.reading().scheme().value_or(Scheme::ed25519) : keys.leading_scheme();
        domain_.domain(scheme);
        if (max_bits_.value_or(0) == 0 && (fold_ || search_.given())) {
            throw Error(ErrorKind::bad_argument,
                        "--fold, --table and --max-memory are for truncated signatures",
                        "allow those with --max-bits");
        }
        if (fold_) check_truncation(scheme, 0, fold_);
        if (size_ && !shard_) throw Error(ErrorKind::bad_argument, "--size is for shards", "add --shard K/N");
        Shard shard = parse_shard(shard_.value_or("1/1"));
        shard.size = size_;

        return {.shape = shape_.shape(),
                .rules = {.keys = &keys,
                          .any_key = any_key_,
                          .scheme = keys_.reading().scheme(),
                          .variant = domain_.variant(),
                          .context = domain_.context(),
                          .max_bits = static_cast<unsigned>(max_bits_.value_or(0)),
                          .key_format = keys_.reading().format(),
                          .signature_format = signature_format_.format(),
                          .claims = parse_claims(claims_)},
                .batch = {policy_.policy(scheme),
                          parse_name<BatchMethod>(kBatchMethodNames, method_.value_or("auto"), "method")},
                .at = keys_.at(),
                .root = root_,
                .fold = fold_,
                .table = search_.table(scheme),
                .shard = shard,
                .threads = threads_.threads(),
                .answer_each_record = json_};
    }

    Text list_, root_, method_, shard_;
    Number max_bits_, size_;
    Texts claims_;
    bool any_key_ = false;
    bool json_ = false;
    bool fold_ = false;
    KeyringOptions keys_;
    SignatureFormatOption signature_format_;
    ShapeOptions shape_;
    SearchOptions search_;
    ThreadsOption threads_;
    PolicyOption policy_;
    DomainOptions domain_;
};

}  // namespace

std::unique_ptr<Command> make_batch_verify() { return std::make_unique<BatchVerify>(); }

}  // namespace edhs::cli
