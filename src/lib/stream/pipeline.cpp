#include "stream/pipeline.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>

#include "edhs/error.hpp"
#include "system/platform.hpp"
#include "system/threads.hpp"

namespace edhs::stream {
namespace {

using std::chrono::milliseconds;

/// Many threads take smaller blocks, to keep to this.
constexpr std::size_t kRowsInAllThreads = 32768;
constexpr std::size_t kLeastBlockRows = 64;
/// Blocks grow past this only once one has shown that its rows are quick.
constexpr std::size_t kMostFirstRows = 2048;
constexpr std::size_t kTextPerRow = 512;
/// No block is begun while so much text is read and not yet answered.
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

/// Runs the blocks' steps in the order of their tickets, and keeps reading from running far ahead of that.
class Order {
public:
    explicit Order(std::size_t most_blocks) : most_blocks_(most_blocks) {}

    void wait_for_room() {
        std::unique_lock lock(mutex_);
        room_.wait(lock,
                   [this] { return failure_ || (open_.size() < most_blocks_ && text_ < kMostPendingText); });
    }

    /// Gives the block's ticket.
    std::uint64_t open(const Block& block) {
        const std::lock_guard lock(mutex_);
        open_.push_back({.text_size = block.text.size(), .fraction = block.fraction});
        text_ += block.text.size();
        return oldest_ + open_.size() - 1;
    }

    void post(std::uint64_t ticket, Turn::Step step) {
        const std::lock_guard lock(mutex_);
        open_[ticket - oldest_].steps.push_back(std::move(step));
        advance();
    }

    void close(std::uint64_t ticket) {
        const std::lock_guard lock(mutex_);
        open_[ticket - oldest_].is_closed = true;
        advance();
    }

    /// Stops everything, for the exception that is being handled.
    void fail() {
        const std::lock_guard lock(mutex_);
        record_failure();
    }

    [[nodiscard]] bool has_failed() const { return has_failed_; }
    /// Once all threads have ended.
    [[nodiscard]] std::exception_ptr failure() const { return failure_; }

private:
    struct Open {
        std::vector<Turn::Step> steps{};
        std::size_t text_size;
        double fraction;
        bool is_closed = false;
    };

    void advance() {
        if (failure_) std::rethrow_exception(failure_);
        try {
            for (; !open_.empty(); open_.pop_front(), ++oldest_) {
                Open& block = open_.front();
                for (const Turn::Step& step : block.steps) step(block.fraction);
                block.steps.clear();
                if (!block.is_closed) break;
                text_ -= block.text_size;
                room_.notify_all();
            }
        } catch (...) {
            record_failure();  // Before the lock is given up, so that no later step runs.
            throw;
        }
    }

    void record_failure() {
        if (!failure_) failure_ = std::current_exception();
        has_failed_ = true;
        room_.notify_all();
    }

    const std::size_t most_blocks_;
    std::mutex mutex_;
    std::condition_variable room_;
    std::deque<Open> open_;
    std::uint64_t oldest_ = 0;
    std::size_t text_ = 0;
    std::exception_ptr failure_;
    std::atomic<bool> has_failed_ = false;
};

class BlockTurn final : public Turn {
public:
    BlockTurn(Order& order, std::uint64_t ticket) : order_(order), ticket_(ticket) {}
    void post(Step step) override { order_.post(ticket_, std::move(step)); }

private:
    Order& order_;
    std::uint64_t ticket_;
};

/// Each thread in turn reads a block, and works on it while the next thread reads.
class Pipeline {
public:
    using MakeWorker = std::function<std::unique_ptr<Worker>()>;

    Pipeline(RowSource& rows, const PipelineOptions& options, const MakeWorker& make_worker)
        : rows_(rows),
          make_worker_(make_worker),
          threads_(affordable_threads(options.threads)),
          most_rows_(std::min(std::max(kRowsInAllThreads / threads_, kLeastBlockRows), options.most_rows)),
          block_rows_(options.slow_rows ? 1 : std::min(kMostFirstRows, most_rows_)),
          order_(2 * threads_) {}

    void run() {
        work();
        std::unique_lock reading(read_mutex_);  // Whoever has it after this starts no helper.
        std::vector<Thread> helpers = std::move(helpers_);
        reading.unlock();
        for (Thread& helper : helpers) helper.join();
        if (order_.failure()) std::rethrow_exception(order_.failure());
        if (read_failure_) std::rethrow_exception(read_failure_);
    }

private:
    void work() {
        try {
            std::unique_ptr<Worker> worker;
            for (Block block; take(block);) {
                if (!worker) worker = make_worker_();
                const Clock::time_point start = Clock::now();
                BlockTurn turn(order_, block.ticket);
                worker->work(block.rows, turn);
                resize_blocks(block.rows.size(), Clock::now() - start);
                order_.close(block.ticket);
                if (block.text.size() > 2 * kTextPerRow * most_rows_) std::string().swap(block.text);
            }
        } catch (...) {
            order_.fail();
        }
    }

    bool take(Block& block) {
        const std::lock_guard reading(read_mutex_);
        if (exhausted_) return false;
        order_.wait_for_room();
        read(block);
        if (order_.has_failed() || block.rows.empty()) return false;
        if (!exhausted_ && helpers_.size() + 1 < threads_) start_helper();
        block.ticket = order_.open(block);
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
        while (!order_.has_failed() && block.rows.size() < most &&
               block.text.size() < kTextPerRow * most_rows_) {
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

    RowSource& rows_;
    const MakeWorker& make_worker_;
    const std::size_t threads_;
    const std::size_t most_rows_;
    std::atomic<std::size_t> block_rows_;
    Order order_;

    std::mutex read_mutex_;  // Guards `rows_` and these three.
    std::vector<Thread> helpers_;
    bool exhausted_ = false;
    std::exception_ptr read_failure_;
};

}  // namespace

void run_pipeline(RowSource& rows, const PipelineOptions& options,
                  const std::function<std::unique_ptr<Worker>()>& make_worker) {
    Pipeline(rows, options, make_worker).run();
}

}  // namespace edhs::stream
