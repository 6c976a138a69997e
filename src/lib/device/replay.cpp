// Runs vectors on an accelerator, and compares.
#include <algorithm>

#include "device/accelerator.hpp"
#include "edhs/codec.hpp"
#include "edhs/verify.hpp"

namespace edhs::device {
namespace {

bool verifies(const Vector& vector, ByteView signature) {
    return signature.size() == vector.signature.size() &&
           edhs::verify({Scheme::ed25519, vector.key}, signature, vector.message) == Verdict::valid;
}

std::string output_text(const Reply& reply) {
    if (reply.status != Status::ok) return "says " + describe(reply.status);
    return "gives " + (reply.output.empty() ? "nothing" : to_hex(reply.output));
}

}  // namespace

void Cycles::add(std::uint32_t cycles) {
    least = count++ == 0 ? cycles : std::min(least, cycles);
    most = std::max(most, cycles);
    total += cycles;
}

/// A difference, if there is one, and the status of the reply that showed it.
struct Replay::Finding {
    std::string difference;
    Status status = Status::ok;

    /// A device that was reset has lost its key, its entropy and its running command. So has a faulty one,
    /// but that will do so again.
    [[nodiscard]] bool may_be_reset() const {
        return status == Status::no_key || status == Status::no_entropy || status == Status::no_command;
    }
};

Replay::Replay(const std::string& port, const ReplayOptions& options)
    : device_(std::make_unique<Accelerator>(port, options)), protect_(options.protect) {}

Replay::~Replay() = default;

std::string Replay::check(const Vector& vector) {
    const auto despite_resets = [&](Finding (Replay::*step)(const Vector&)) {
        for (unsigned resets = 0;; ++resets) {
            const Finding finding = (this->*step)(vector);
            if (!finding.may_be_reset()) totals_.resets += resets;
            if (!finding.may_be_reset() || resets + 1 == Accelerator::kAttempts) return finding.difference;
        }
    };
    const std::string verifying = despite_resets(&Replay::check_verification);
    const std::string signing = vector.seed ? despite_resets(&Replay::check_signing) : "";
    return verifying + (verifying.empty() || signing.empty() ? "" : "; ") + signing;
}

void Replay::erase_key() {
    if (totals_.keygen.count > 0) device_->clear();
}

std::string Replay::configuration() const {
    constexpr std::array kNames{"small", "fast", "medium"};
    const unsigned number = device_->configuration();
    return number < kNames.size() ? kNames.at(number) : std::to_string(number);
}

ReplayTotals Replay::totals() const {
    ReplayTotals totals = totals_;
    totals.timeouts = device_->repeats();
    return totals;
}

Replay::Finding Replay::check_verification(const Vector& vector) {
    const Reply reply = device_->verify(vector.key, vector.signature, vector.message);
    if (reply.status <= Status::invalid) totals_.verify.add(reply.cycles);
    const Status expected = vector.valid ? Status::ok : Status::invalid;
    if (reply.status == expected) return {};
    return {"verify: expected " + describe(expected) + ", and the device says " + describe(reply.status),
            reply.status};
}

Replay::Finding Replay::check_signing(const Vector& vector) {
    const Reply key = device_->keygen(vector.seed.value(), protect_);
    if (key.status == Status::ok) totals_.keygen.add(key.cycles);
    if (key.status != Status::ok || !std::ranges::equal(key.output, vector.key)) {
        return {"keygen: expected " + to_hex(vector.key) + ", and the device " + output_text(key),
                key.status};
    }
    const Reply signature = device_->sign(vector.message, protect_);
    if (signature.status == Status::ok) {
        totals_.sign.add(signature.cycles);
        // The protected mode's nonce is random, so there any valid signature will do.
        if (protect_ ? verifies(vector, signature.output)
                     : std::ranges::equal(signature.output, vector.signature))
            return {};
    }
    return {"sign: expected " + (protect_ ? "a valid signature" : to_hex(vector.signature)) +
                ", and the device " + output_text(signature),
            signature.status};
}

}  // namespace edhs::device
