// Verifies a list of any length, in constant memory. See docs/lists.md.
#pragma once

#include <functional>

#include "edhs/batch.hpp"
#include "edhs/keyring.hpp"
#include "edhs/list.hpp"
#include "edhs/truncate.hpp"

namespace edhs {

/// A token's claim `name` must equal `value`, or be a list that holds it. A number or a truth value is
/// compared as it is written.
struct RequiredClaim {
    std::string name;
    std::string value;
};

/// What a record must be. One that leaves out a key, scheme, variant or context takes the one given here, and
/// one that differs is invalid.
struct RecordRules {
    /// Any one of them may have signed. Those of SSH, minisign and signify count only with a
    /// `signature_format`.
    const Keyring* keys = nullptr;
    /// In place of trusted keys: each record is checked under its own, which anyone can make. `keys` may then
    /// hold revocations, and nothing else.
    bool any_key = false;
    std::optional<Scheme> scheme{};
    std::optional<Variant> variant{};
    std::optional<Bytes> context{};  ///< Without a `variant`, it means `ctx`.

    unsigned max_bits = 0;  ///< A signature that lacks more is malformed.
    /// Detected if empty. Beside `keys`, records may have theirs in other formats too.
    std::optional<KeyFormat> key_format{};
    /// Detected if empty. Naming it also lets a record's key of another protocol take a bare signature.
    std::optional<SignatureFormat> signature_format{};
    std::vector<RequiredClaim> claims{};  ///< With any, only a token can be valid.
};

struct VerifyListOptions {
    ListShape shape{};
    RecordRules rules{};
    BatchOptions batch{};
    std::optional<Time> at{};           ///< For keys' and tokens' dates; by default, the present.
    std::optional<std::string> root{};  ///< The folder for `file` records. Without one they are malformed.
    bool fold = false;                  ///< For truncated Ed25519 signatures.
    SearchTable table{};
    Shard shard{};
    unsigned threads = 1;  ///< The most to use, the calling one included.
    /// Whether a fault of the whole list, such as a column that the header lacks, makes each record malformed
    /// and is given in the summary. Otherwise it is thrown.
    bool answer_each_record = false;
};

enum class RecordStatus : std::uint8_t { invalid, valid, malformed };

std::string_view name(RecordStatus status) noexcept;

struct RecordAnswer {
    std::uint64_t line = 0;  ///< Where the record begins, from 1.
    std::optional<RecordId> id{};
    RecordStatus status = RecordStatus::invalid;
    const TrustedKey* key = nullptr;       ///< If it is valid under a keyring, in which this lives.
    std::string reason{};                  ///< If it is invalid; for people.
    std::shared_ptr<const Error> error{};  ///< If it is malformed, or cannot be checked.

    std::string payload{};    ///< A valid token's.
    bool has_claims = false;  ///< Whether that is a JSON object.
};

/// Told the next answers, and how much of the list is done: from 0 to 1, and always 0 for a pipe. It may be
/// called on any thread, but calls never overlap. It may throw to stop the run.
using AnswerCallback = std::function<void(std::span<const RecordAnswer> answers, double fraction)>;

/// Answers each record in input order, with the verdict that `verify` or `untruncate` would give, and without
/// waiting for records that have not come. Throws `Error` for what ends the whole run, such as an empty list
/// or one that cannot be read; the records before that have been answered.
ListSummary verify_list(const ListInput& input, const VerifyListOptions& options,
                        const AnswerCallback& answer);

}  // namespace edhs
