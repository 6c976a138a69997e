// What the commands that read lists have in common.
#pragma once

#include "cli/command.hpp"
#include "edhs/list.hpp"

namespace edhs::cli {

/// --field and --template.
class ShapeOptions {
public:
    void describe(Usage& usage);

    [[nodiscard]] ListShape shape() const;

private:
    Texts fields_;
    Text template_;
};

/// An error's cause and its hint, as one phrase.
std::string reason_of(const Error& error);

/// A printable line without its ending, such as "line 3 (id a): invalid: REASON".
std::string describe_record(std::uint64_t line, const std::optional<RecordId>& id, std::string_view status,
                            std::string_view reason);

/// Names a malformed record on stderr.
void note_malformed(std::uint64_t line, const std::optional<RecordId>& id, const Error& error);

/// Tells on stderr what was skipped, and what was wrong with the list as a whole.
void note_summary(const ListSummary& summary);

}  // namespace edhs::cli
