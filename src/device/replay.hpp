// Runs vectors on an accelerator, and compares.
#pragma once

#include <functional>

#include "device/accelerator.hpp"
#include "device/vectors.hpp"
#include "edhs/list.hpp"

namespace edhs::device {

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

class Replay {
public:
    Replay(Accelerator& device, bool protect) : device_(device), protect_(protect) {}

    /// How the device differs from `vector`; empty if it does not.
    std::string check(const Vector& vector);

    Cycles keygen, sign, verify;

private:
    std::string check_verification(const Vector& vector);
    std::string check_signing(const Vector& vector);

    Accelerator& device_;
    bool protect_;
};

}  // namespace edhs::device
