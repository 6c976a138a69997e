// Verifies a list of any length, in constant memory. See docs/lists.md.
#pragma once

#include <functional>

#include "edhs/batch.hpp"
#include "edhs/keyring.hpp"
#include "edhs/list.hpp"
#include "edhs/truncate.hpp"

namespace edhs {

/// How records are read. Where one of the first four is set, a record that leaves that field out takes it,
/// and one that differs is invalid.
struct RecordRules {
    /// Any one of them may have signed. Those of SSH, minisign and signify count only with a
    /// `signature_encoding`.
    const Keyring* keys = nullptr;
    std::optional<Scheme> scheme{};
    std::optional<Variant> variant{};
    std::optional<Bytes> context{};  ///< Without a `variant`, it means `ctx`.

    unsigned max_bits = 0;  ///< A signature that lacks more is malformed.
    /// Detected if empty. Beside `keys`, records may have theirs in other formats too.
    std::optional<KeyFormat> key_format{};
    /// Detected if empty. Naming it also lets a record's key of another protocol take a bare signature.
    std::optional<SignatureFormat> signature_encoding{};
};

struct VerifyListOptions {
    ListShape shape{};
    RecordRules rules{};
    BatchOptions batch{};
    std::optional<Time> at{};           ///< When keys' dates are judged; by default, as each record comes.
    std::optional<std::string> root{};  ///< The folder for `file` records. Without one they are malformed.
    bool fold = false;                  ///< For truncated Ed25519 signatures.
    SearchTable table{};
    /// For the tables of keys that recur, in all threads together.
    std::size_t prepared_memory = std::size_t{64} << 20;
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
    const TrustedKey* key = nullptr;  ///< If it is valid under `RecordRules::keys`. It lasts for the call.
    std::string reason{};             ///< If it is invalid; for people.
    std::shared_ptr<const Error> error{};  ///< If it is malformed.
};

/// Told the next answers, and how much of the list is done: from 0 to 1, and always 0 for a pipe. It may be
/// called on any thread, but calls never overlap. It may throw to stop the run.
using AnswerCallback = std::function<void(std::span<const RecordAnswer> answers, double fraction)>;

/// Answers each record in input order, with the verdict that `verify` or `untruncate` would give, and without
/// waiting for records that have not come. Throws `Error` for what ends the whole run, such as an empty list
/// or one that cannot be read; the records before that have been answered.
ListSummary verify_list(const ListInput& input, VerifyListOptions options, const AnswerCallback& answer);

}  // namespace edhs
