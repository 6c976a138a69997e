// Signs a list of any length, in constant memory. See docs/lists.md.
#pragma once

#include <functional>

#include "edhs/list.hpp"
#include "edhs/sign.hpp"
#include "edhs/signature.hpp"

namespace edhs {

struct SignListOptions {
    ListShape shape{};
    Domain domain{};
    SignatureFormat encoding = SignatureFormat::hex;  ///< One that is text.
    unsigned bits = 0;                                ///< How many to drop, as for `truncate`.
    bool fold = false;
    std::optional<std::string> root{};  ///< The folder for `file` records. Without one they are malformed.
    unsigned threads = 1;               ///< The most to use, the calling one included.
};

struct MalformedRecord {
    std::uint64_t line;  ///< Where it begins, from 1.
    std::optional<RecordId> id;
    Error error;
};

/// What became of some records that follow each other.
struct SignedRecords {
    std::string json_lines;  ///< A line for each that was signed, as `verify_list` reads it.
    std::size_t count = 0;   ///< Of those lines.
    std::vector<MalformedRecord> malformed;
};

/// Told the next records, and how much of the list is done: from 0 to 1, and always 0 for a pipe. It may be
/// called on any thread, but calls never overlap. It may throw to stop the run.
using SignedCallback = std::function<void(const SignedRecords& records, double fraction)>;

/// Signs each record's message, in input order. Of its other fields only `id` is read. Throws `Error` for
/// what ends the whole run, such as an empty list or a header without a message.
ListSummary sign_list(const ListInput& input, const SecretKey& key, const SignListOptions& options,
                      const SignedCallback& take);

}  // namespace edhs
