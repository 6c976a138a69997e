// Test vectors for an Ed25519 device. They are made with libsodium alone, and each verdict follows from the
// way that its vector is made, so they are independent of this project's verifiers.
#pragma once

#include <optional>
#include <string>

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

/// Vector `index` of the series `seed`: the same on every machine.
Vector make_vector(std::uint64_t seed, std::uint64_t index);

/// A line of JSON, which `batch-verify` also reads.
std::string to_json(const Vector& vector);

}  // namespace edhs::device
