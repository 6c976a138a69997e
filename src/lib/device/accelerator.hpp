// The host's side of the serial protocol in rtl/docs/interfaces.md.
#pragma once

#include "device/frame.hpp"
#include "device/serial_port.hpp"
#include "edhs/device.hpp"

namespace edhs::device {

/// Each command gives the device's last reply, whatever that says. One that meets a timeout is begun again;
/// after `kAttempts` it throws `Error`.
class Accelerator {
public:
    static constexpr unsigned kAttempts = 3;

    /// Opens the port, and checks that an accelerator of this protocol's version answers.
    Accelerator(const std::string& port, const ReplayOptions& options);

    /// `protect` asks for the protected mode, for which the system's generator supplies the entropy.
    Reply keygen(ByteView seed, bool protect);
    Reply sign(ByteView message, bool protect);
    Reply verify(ByteView key, ByteView signature, ByteView message);
    Reply clear();

    /// The core's parameter `Config`.
    [[nodiscard]] unsigned configuration() const { return configuration_; }
    /// How often a command was begun again.
    [[nodiscard]] std::uint64_t repeats() const { return repeats_; }

private:
    /// Sends `passes` copies of `input`, with `flags` on the last frame of each.
    Reply command(std::uint8_t kind, ByteView input, std::uint8_t flags = 0, unsigned passes = 1);
    std::optional<Reply> attempt(std::uint8_t kind, ByteView input, std::uint8_t flags, unsigned passes);
    std::optional<Reply> request(unsigned kind, ByteView payload);
    void log(const std::string& line) const;

    SerialPort port_;
    ReplayOptions options_;
    std::uint8_t tag_ = 0;
    std::uint8_t configuration_ = 0;
    bool heard_noise_ = false;
    std::uint64_t repeats_ = 0;
};

/// What a status means, as a phrase.
std::string describe(Status status);

}  // namespace edhs::device
