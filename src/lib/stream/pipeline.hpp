// The one pipeline of all batch commands: it spreads rows over threads in blocks, and has their answers given
// in input order.
#pragma once

#include <functional>
#include <memory>

#include "stream/row.hpp"

namespace edhs::stream {

/// A block's place in the order of the answers.
class Turn {
public:
    /// Told how much of the input is done with its block: from 0 to 1, and always 0 for a pipe.
    using Step = std::function<void(double fraction)>;

    /// Has `step` run after all steps of earlier blocks, and this block's earlier ones: at once if it can.
    /// Steps never overlap, so they may print or count freely. One may outlive its rows, and must own its
    /// data. A worker posts what it knows before it begins anything slow.
    virtual void post(Step step) = 0;

protected:
    ~Turn() = default;
};

/// Each thread has one of its own, and keeps it from block to block.
class Worker {
public:
    virtual ~Worker() = default;

    /// Answers `rows`, which are never empty, by posting steps.
    virtual void work(std::span<const Row> rows, Turn& turn) = 0;
};

struct PipelineOptions {
    unsigned threads = 1;  ///< The most to use, the calling one included. They start as they are needed.
    /// Whether one row may take long. Blocks then start small, so that a short list uses every thread too.
    bool slow_rows = false;
    std::size_t most_rows = 4096;  ///< In a block.
};

/// Memory is bounded whatever the list's length, and a row that has arrived never waits long for others.
/// `make_worker` is called on each thread that finds work. If reading fails, the rows before the fault are
/// answered first. If a worker or a step throws, all stop. Either way the exception comes out here.
void run_pipeline(RowSource& rows, const PipelineOptions& options,
                  const std::function<std::unique_ptr<Worker>()>& make_worker);

}  // namespace edhs::stream
