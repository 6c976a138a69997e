// From verdicts and exceptions to statuses, kinds and reasons.
#pragma once

#include <vector>

#include "edhs/edhs.h"
#include "edhs/error.hpp"
#include "edhs/types.hpp"

namespace edhs::capi {

// These return a status. If it is not EDHS_OK, they leave its kind and reason with the thread.

int fail(int status, int kind, std::string_view reason) noexcept;
int status_of(Verdict verdict) noexcept;
/// For the exception in hand.
int status_of_exception() noexcept;

template <class Step>
int catching(Step&& step) noexcept {
    try {
        return step();
    } catch (...) {
        return status_of_exception();
    }
}

/// The statuses of a batch's items, as the caller wants them: either pointer may be null.
class Results {
public:
    Results(std::size_t count, int* statuses, edhs_result* results) noexcept
        : count_(count), statuses_(statuses), results_(results) {}

    /// Calls `convert(i)` for each item, `judge(entries)` on what that gives, and `conclude(answer, i)` on
    /// each answer, for its status. An item for which the first or the last throws stops no other.
    template <class Convert, class Judge, class Conclude>
    int fill(const void* items, Convert convert, Judge judge, Conclude conclude) noexcept {
        try {
            if (items == nullptr || count_ == 0) throw Error(ErrorKind::bad_argument, "there are no items");
            std::vector<decltype(convert(0))> entries;
            std::vector<std::size_t> places;
            entries.reserve(count_);
            places.reserve(count_);
            for (std::size_t i = 0; i < count_; ++i) {
                try {
                    entries.push_back(convert(i));
                    places.push_back(i);
                } catch (...) {
                    set(i, status_of_exception());
                }
            }
            const auto answers = judge(entries);
            for (std::size_t i = 0; i < places.size(); ++i)
                set(places[i], catching([&] { return conclude(answers.at(i), places[i]); }));
        } catch (...) {
            return set_all(status_of_exception());
        }
        return worst_.status == EDHS_OK ? EDHS_OK : fail(worst_.status, worst_.kind, worst_.reason);
    }

    /// The same, where the answers are verdicts.
    template <class Convert, class Judge>
    int fill(const void* items, Convert convert, Judge judge) noexcept {
        return fill(items, convert, judge, [](Verdict verdict, std::size_t) { return status_of(verdict); });
    }

private:
    void set(std::size_t place, int status) noexcept;
    int set_all(int status) noexcept;

    std::size_t count_;
    int* statuses_;
    edhs_result* results_;
    edhs_result worst_{};  // The first of the highest status.
};

}  // namespace edhs::capi
