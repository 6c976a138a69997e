#include "cli/list_options.hpp"

#include "base/text.hpp"
#include "cli/console.hpp"

namespace edhs::cli {

void ShapeOptions::describe(Usage& usage) {
    usage.add({"--field", "NAME=SOURCE",
               "Take a field from another column, member or JSON Pointer; repeatable", &fields_});
    usage.add(
        {"--template", "TEXT", "The message is TEXT, with each {SOURCE} replaced by its value", &template_});
}

ListShape ShapeOptions::shape() const {
    ListShape shape{.message_template = template_};
    for (const std::string& text : fields_) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) {
            throw Error(ErrorKind::bad_argument, "--field takes NAME=SOURCE, not " + quoted_text(text),
                        "--field id=Order takes the id from the column Order");
        }
        shape.fields.push_back({text.substr(0, equals), text.substr(equals + 1)});
    }
    return shape;
}

std::string reason_of(const Error& error) {
    const std::string hint = hint_for(error);
    return error.what() + (hint.empty() ? "" : "; " + hint);
}

std::string describe_record(std::uint64_t line, const std::optional<RecordId>& id, std::string_view status,
                            std::string_view reason) {
    std::string text = "line " + std::to_string(line);
    if (id) text.append(" (id ").append(id->text).append(")");
    return printable(text.append(": ").append(status).append(": ").append(reason));
}

void note_malformed(std::uint64_t line, const std::optional<RecordId>& id, const Error& error) {
    note(describe_record(line, id, "malformed", reason_of(error)));
}

void note_summary(const ListSummary& summary) {
    if (summary.fault) report(*summary.fault);
    if (summary.title_lines > 0) {
        note("lines above the header that were taken for a title: " + std::to_string(summary.title_lines));
    }
}

}  // namespace edhs::cli
