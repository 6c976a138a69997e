// Spreads a list's rows over threads in blocks, and hands back the outcomes in input order.
#pragma once

#include <functional>

#include "list/rows.hpp"

namespace edhs::list {

enum class Status : std::uint8_t { invalid, valid, malformed };

struct Outcome {
    std::uint64_t line = 0;
    Status status = Status::invalid;
    bool id_is_number = false;
    std::optional<std::string> id;
    std::string reason;  ///< Unless it is valid.
};

using Outcomes = std::vector<Outcome>;

/// Gives an outcome for each row. It is called from several threads at once.
using CheckRows = std::function<Outcomes(std::span<const Row>)>;
/// Told the outcomes in input order, and the fraction of the input that is done. Calls never overlap.
using Report = std::function<void(const Outcomes&, double fraction)>;

struct PipelineOptions {
    unsigned threads = 1;  ///< The calling one included.
    /// Whether one row may take long. Blocks then start small, so that a short list uses every thread too.
    bool slow_rows = false;
};

/// Memory is bounded whatever the list's length, and a row that has arrived never waits long for others.
/// If reading fails, the rows before the fault are reported first. If `check` or `report` throws, all stop.
void run_pipeline(RowReader& rows, const PipelineOptions& options, const CheckRows& check,
                  const Report& report);

}  // namespace edhs::list
