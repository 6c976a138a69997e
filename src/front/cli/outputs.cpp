#include "cli/outputs.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "cli/key_options.hpp"
#include "cli/options.hpp"
#include "edhs/text.hpp"
#include "system/descriptors.hpp"
#include "trust/signer.hpp"

namespace edhs::cli {

void check_paths(const Texts& inputs, const std::string& output) {
    refuse_shared_stdin(inputs);
    refuse_to_overwrite(output, inputs);
    refuse_to_replace_key(output, "choose another name");
}

void check_signature_paths(const Texts& inputs, const std::string& output) {
    check_paths(inputs, output);
    hinting(ErrorKind::exists, "choose another name, or remove it",
            [&] { return check_replaceable_by(nullptr, output); });
}

void commit_records(OutputFile& file, std::uint64_t count, bool complete) {
    if (count == 0) return;
    if (complete) return file.commit();
    if (const std::optional<std::string> path = file.commit_partial())
        note("the run was not complete, so the older output is kept; the new records are in " + *path);
}

MessageOutput::MessageOutput(const std::string& path) : file_(path) {}

void MessageOutput::write(ByteView piece) {
    if (!file_.is_terminal()) return file_.write(piece);
    constexpr std::size_t kLongestHeld = 1 << 20;
    pending_ += text_of(piece);
    show(pending_.size() > kLongestHeld ? pending_.size() : pending_.rfind('\n') + 1);
}

void MessageOutput::commit() {
    show(pending_.size());
    file_.commit();
}

void MessageOutput::show(std::size_t size) {
    std::string lines;
    for (std::string_view text = std::string_view(pending_).substr(0, size); !text.empty();) {
        const std::string_view line = text.substr(0, text.find('\n'));
        lines.append(printable(line)) += '\n';
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    file_.write(bytes_of(lines));
    pending_.erase(0, size);
}

}  // namespace edhs::cli
