#include "list/pipeline.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>

namespace edhs::list {
namespace {

using std::chrono::milliseconds;

/// A larger batch gains little. Many threads take smaller ones, to keep to `kRowsInAllThreads`.
constexpr std::size_t kMostBlockRows = 4096;
constexpr std::size_t kRowsInAllThreads = 32768;
constexpr std::size_t kTextPerRow = 512;
/// No block is begun while so much text is read and not yet reported.
constexpr std::size_t kMostPendingText = std::size_t{16} << 20;

/// Blocks shrink until one takes about this long, so that answers and progress keep coming.
constexpr milliseconds kBlockTime{200};
/// A pipe holds too little for a good batch. So when it has delivered many rows at once, its writer is given
/// a moment for more. One who writes a row and waits for the answer is not kept waiting at all.
constexpr std::size_t kRowsOfBusyPipe = 16;
constexpr milliseconds kGatheringTime{20};
/// How often a thread that waits for input looks whether another has failed.
constexpr milliseconds kIdleTime{50};

struct Block {
    std::string text;
    std::vector<Row> rows;
    std::uint64_t ticket = 0;
    double fraction = 0;
};

/// Each thread in turn reads a block, and checks it while the next thread reads. Whoever finishes the oldest
/// block reports it, with those after it that are ready.
class Pipeline {
public:
    Pipeline(RowReader& rows, const PipelineOptions& options, const CheckRows& check, const Report& report)
        : rows_(rows),
          check_(check),
          report_(report),
          threads_(std::max(options.threads, 1U)),
          most_rows_(std::clamp<std::size_t>(kRowsInAllThreads / threads_, 64, kMostBlockRows)),
          block_rows_(options.slow_rows ? 1 : most_rows_) {}

    void run() {
        work();
        std::unique_lock reading(read_mutex_);  // Whoever has it after this starts no helper.
        std::vector<std::thread> helpers = std::move(helpers_);
        reading.unlock();
        for (std::thread& helper : helpers) helper.join();
        if (failure_) std::rethrow_exception(failure_);
        if (read_failure_) std::rethrow_exception(read_failure_);
    }

private:
    struct Finished {
        Outcomes outcomes;
        std::size_t text_size;
        double fraction;
    };

    void work() {
        try {
            for (Block block; take(block);) {
                const Clock::time_point start = Clock::now();
                Outcomes outcomes = check_(block.rows);
                resize_blocks(block.rows.size(), Clock::now() - start);
                finish(block, std::move(outcomes));
                if (block.text.size() > 2 * kTextPerRow * most_rows_) std::string().swap(block.text);
            }
        } catch (...) {
            const std::lock_guard lock(order_mutex_);
            if (!failure_) failure_ = std::current_exception();
            stopped_ = true;
            room_.notify_all();
        }
    }

    bool take(Block& block) {
        const std::lock_guard reading(read_mutex_);
        if (exhausted_) return false;
        std::unique_lock order(order_mutex_);
        room_.wait(order, [this] {
            return stopped_ || (taken_ - reported_ < 2 * threads_ && pending_text_ < kMostPendingText);
        });
        order.unlock();

        read(block);
        if (stopped_ || block.rows.empty()) return false;
        if (!exhausted_ && helpers_.size() + 1 < threads_) start_helper();
        order.lock();
        block.ticket = taken_++;
        pending_text_ += block.text.size();
        return true;
    }

    void start_helper() {
        try {
            helpers_.emplace_back([this] { work(); });
        } catch (const std::system_error&) {
            return;  // Fewer threads do the same work.
        }
    }

    void read(Block& block) {
        block.text.clear();
        block.rows.clear();
        try {
            gather(block);
        } catch (const Error&) {
            read_failure_ = std::current_exception();
            exhausted_ = true;
        }
        block.fraction = rows_.fraction();
        const char* text = block.text.data();  // Now that it has stopped growing, point the rows at it.
        for (Row& row : block.rows) {
            row.text = {text, row.text.size()};
            text += row.text.size();
        }
    }

    void gather(Block& block) {
        const std::size_t most = block_rows_;
        Clock::time_point deadline;
        while (!stopped_ && block.rows.size() < most && block.text.size() < kTextPerRow * most_rows_) {
            if (block.rows.empty()) deadline = Clock::now() + kIdleTime;
            Row row;
            const Got got = rows_.next(row, deadline);
            exhausted_ = got == Got::end;
            if (exhausted_ || (got == Got::nothing_yet && !block.rows.empty())) return;
            if (got != Got::one) continue;
            block.text += row.text;
            block.rows.push_back(row);
            if (block.rows.size() == 1) deadline = {};
            if (block.rows.size() == kRowsOfBusyPipe) deadline = Clock::now() + kGatheringTime;
        }
    }

    void resize_blocks(std::size_t rows, Clock::duration spent) {
        const auto fitting =
            static_cast<std::size_t>(kBlockTime * rows / std::max(spent, Clock::duration(1)));
        block_rows_ = std::clamp<std::size_t>(fitting, 1, std::min(4 * block_rows_, most_rows_));
    }

    void finish(const Block& block, Outcomes outcomes) {
        const std::lock_guard lock(order_mutex_);
        finished_.emplace(block.ticket, Finished{std::move(outcomes), block.text.size(), block.fraction});
        // If `report_` throws, its block is gone and `reported_` stays, so no later block is reported.
        while (const auto oldest = finished_.extract(reported_)) {
            report_(oldest.mapped().outcomes, oldest.mapped().fraction);
            pending_text_ -= oldest.mapped().text_size;
            ++reported_;
        }
        room_.notify_all();
    }

    RowReader& rows_;
    const CheckRows& check_;
    const Report& report_;
    const std::size_t threads_;
    const std::size_t most_rows_;
    std::atomic<std::size_t> block_rows_;
    std::atomic<bool> stopped_ = false;

    std::mutex read_mutex_;  // Guards `rows_` and these three.
    std::vector<std::thread> helpers_;
    bool exhausted_ = false;
    std::exception_ptr read_failure_;

    std::mutex order_mutex_;  // Guards `report_` and the rest.
    std::condition_variable room_;
    std::map<std::uint64_t, Finished> finished_;
    std::uint64_t taken_ = 0;
    std::uint64_t reported_ = 0;
    std::size_t pending_text_ = 0;
    std::exception_ptr failure_;
};

}  // namespace

void run_pipeline(RowReader& rows, const PipelineOptions& options, const CheckRows& check,
                  const Report& report) {
    Pipeline(rows, options, check, report).run();
}

}  // namespace edhs::list
