// Test vectors for the FPGA accelerator, and their replay through its serial port. See rtl/docs/testing.md.
#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "edhs/list.hpp"
#include "edhs/types.hpp"

namespace edhs::device {

using Bytes32 = std::array<std::uint8_t, 32>;

struct Vector {
    std::string id;
    Bytes32 key{};
    std::array<std::uint8_t, 64> signature{};
    Bytes message;
    bool valid = false;  ///< Under policy `default`.
    /// If there is one, it gives `key`, and signing `message` with it gives `signature`.
    std::optional<Bytes32> seed;
};

/// The first vectors of a series cover every kind and every message length.
inline constexpr std::uint64_t kFullVectorCount = 90;

/// Vector `index` of the series `seed`: the same on every machine. It is made with libsodium, and its verdict
/// follows from the way that it is made, so it is independent of this library's verifiers.
Vector make_vector(std::uint64_t seed, std::uint64_t index);

/// A line of JSON, which a list may hold.
std::string to_json(const Vector& vector);

/// Bytes for Verilog's $readmemh, after a comment with the id. `kReadmemhEnd` follows the last vector. Throws
/// `Error` for a message of 65,536 bytes or more.
std::string to_readmemh(const Vector& vector);
inline constexpr std::string_view kReadmemhEnd = "// end\n00\n";

/// Passes each record of a list to `consume`, with its line. One without `valid` gets this library's verdict.
/// Throws `Error` at the first that is malformed, or is no whole, pure Ed25519 signature.
void read_vectors(const ListInput& input,
                  const std::function<void(std::uint64_t line, const Vector&)>& consume);

/// The device's own counts for one operation; all zero while there are none.
struct Cycles {
    std::uint64_t count = 0, total = 0;
    std::uint32_t least = 0, most = 0;

    void add(std::uint32_t cycles);
    [[nodiscard]] std::uint64_t mean() const { return count == 0 ? 0 : (total + count / 2) / count; }
};

struct ReplayOptions {
    std::uint32_t baud = 115'200;
    /// How long to wait for a reply, in each of three attempts.
    std::chrono::milliseconds timeout{2000};
    /// Derive keys and sign in the protected mode, with entropy from the system.
    bool protect = false;
    /// Gets a line of text for each frame that is sent or received, and for each wait that ends without one.
    std::function<void(const std::string&)> log{};
};

struct ReplayTotals {
    Cycles keygen, sign, verify;
    std::uint64_t timeouts = 0;  ///< Commands that were begun again for want of a reply.
    std::uint64_t resets = 0;    ///< Steps that were made again because the device had lost its state.
};

class Accelerator;

/// Runs vectors on a device. Each call throws `Error` if the device is gone or does not answer.
class Replay {
public:
    /// Opens the port, and checks that an accelerator of this protocol's version answers.
    explicit Replay(const std::string& port, const ReplayOptions& options = {});
    Replay(const Replay&) = delete;
    Replay& operator=(const Replay&) = delete;
    ~Replay();

    /// How the device differs from `vector`; empty if it does not.
    std::string check(const Vector& vector);
    /// Erases the key that the last vector with a seed left in the device.
    void erase_key();

    /// "small", "medium" or "fast", or the number of another.
    [[nodiscard]] std::string configuration() const;
    [[nodiscard]] ReplayTotals totals() const;

private:
    struct Finding;
    Finding check_verification(const Vector& vector);
    Finding check_signing(const Vector& vector);

    std::unique_ptr<Accelerator> device_;
    bool protect_;
    ReplayTotals totals_;
};

}  // namespace edhs::device
