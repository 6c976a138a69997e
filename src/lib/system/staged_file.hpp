// How an `OutputFile` appears whole or not at all.
#pragma once

#include "system/destination.hpp"
#include "system/signal_hold.hpp"

namespace edhs {

/// Content that waits in its destination's folder: without a name where the system allows that, and otherwise
/// under a temporary one. A stream cannot wait, so it is written directly, and has nothing to flush or name.
class StagedFile {
public:
    StagedFile(const std::string& path, OutputOptions options);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    [[nodiscard]] const Destination& destination() const { return destination_; }
    [[nodiscard]] const OutputOptions& options() const { return options_; }
    [[nodiscard]] bool is_terminal() const noexcept;

    void write(ByteView bytes);
    void flush();
    /// Moves the content to its destination.
    void give_name();
    /// Moves it to `path` instead, on the same file system, unless something is there.
    [[nodiscard]] bool give_free_name(const std::string& path);

private:
    void open_staged(unsigned mode);
    [[nodiscard]] bool link_as(const std::string& path) const;
    [[nodiscard]] bool move_to(const std::string& path, bool replace);
    void hold_signals();

    Destination destination_;
    OutputOptions options_;
    Descriptor file_;
    std::string temporary_;  // The file's name, while it has a temporary one.
    std::optional<SignalHold> hold_;
};

}  // namespace edhs
