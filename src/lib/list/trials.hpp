// The signatures of a block of records, verified together. Which keys are tried, and whether the one that
// signed may vouch, is for the trust rule to say.
#pragma once

#include <map>

#include "list/record.hpp"
#include "list/root.hpp"
#include "trust/rule.hpp"

namespace edhs::list {

/// A larger block falls out of the cache. Only the batch equation gains more than that costs.
inline constexpr std::size_t kMostBlockRows = 2048;

void set_malformed(RecordAnswer& answer, const Error& error);

/// A signature on its way through the keys of one scheme. A record may have one for each scheme.
struct Trial {
    std::size_t answer;
    Candidates keys{};  ///< None if any key will do.
    Time at{};
    std::optional<std::string_view> kid{};
    std::string_view objection{};  ///< Why the record is invalid even if a key vouches for it.

    // These are for `Trials` to set.
    std::uint32_t first = 0, tried = 0;  ///< The place in `keys` to begin at, and how many have failed.
    bool has_leading_space = false;
};

/// For one thread.
class Trials {
public:
    /// There is no `rule` if any key will do. The first three must outlive the object.
    Trials(const TrustRule* rule, const VerifyListOptions& options, const Root& root,
           std::size_t prepared_memory)
        : rule_(rule), options_(options), root_(root), verifier_(options.batch, prepared_memory) {}

    /// `own_key` is the record's, if it has one. What the arguments point to must last until `settle`.
    void add(const Trial& trial, const PublicKey* own_key, const RecordSignature& signature,
             const RecordMessage& message);

    /// Gives the verdicts. Before anything slow, and at the end, `known` is told how many answers are final.
    void settle(std::span<RecordAnswer> answers, const std::function<void(std::size_t count)>& known);

    /// Makes ready for the next block.
    void clear();

private:
    /// Trials that one call can settle together.
    struct Queue {
        std::vector<BatchEntry> entries;
        std::vector<Trial> trials;
    };

    /// A deep search, or a long file.
    struct SlowTrial {
        BatchEntry entry;  ///< For a file, the message is its path.
        Trial trial;
        unsigned bits;
        bool is_file;
    };

    void settle_all(Queue& queue, unsigned bits, std::span<RecordAnswer> answers);
    void settle_slowly(SlowTrial& slow, RecordAnswer& answer);
    [[nodiscard]] Verdict verdict_of(SlowTrial& slow) const;
    bool take_verdict(Trial& trial, PublicKey& key, Verdict verdict, RecordAnswer& answer);
    bool take_signer(const Trial& trial, const PublicKey& key, RecordAnswer& answer);
    [[nodiscard]] UntruncateOptions search(Scheme scheme, unsigned bits) const;

    const TrustRule* rule_;
    const VerifyListOptions& options_;
    const Root& root_;
    BatchVerifier verifier_;
    /// By scheme. Records tend to come in runs under one key, so the one that signed last is tried first.
    std::array<std::uint32_t, 3> last_signer_{};

    Queue whole_;
    std::map<std::pair<Scheme, unsigned>, Queue> truncated_;
    std::vector<SlowTrial> slow_;
};

}  // namespace edhs::list
