#pragma once

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "edhs/verify_list.hpp"

namespace edhs::cli {

/// Prints the answers of batch-verify, and counts them.
class AnswerPrinter {
public:
    explicit AnswerPrinter(bool json) : json_(json) {}

    void add(std::span<const RecordAnswer> answers, double fraction);

    /// Gives the tally on stderr, with `more` after it.
    Exit finish(const ListSummary& summary, const std::string& more);

private:
    [[nodiscard]] std::uint64_t count(RecordStatus status) const {
        return counts_[static_cast<std::size_t>(status)];
    }
    [[nodiscard]] std::string tally() const;

    bool json_;
    std::string text_;
    std::uint64_t counts_[3] = {};
    Progress progress_;
};

}  // namespace edhs::cli
