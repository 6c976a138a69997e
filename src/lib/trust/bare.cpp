#include "trust/bare.hpp"

#include <map>

#include "edhs/truncate.hpp"

namespace edhs {

namespace {

constexpr Scheme kBareSchemes[] = {Scheme::ed25519, Scheme::ed448, Scheme::p256};
constexpr Feature kBareFeatures[] = {Feature::domain, Feature::truncation};

class BareEnvelope final : public Envelope {
public:
    explicit BareEnvelope(std::map<Scheme, Bytes> readings) : readings_(std::move(readings)) {}

    [[nodiscard]] bool suits(Scheme scheme) const override { return readings_.contains(scheme); }

    [[nodiscard]] bool names_signer() const override { return false; }

    [[nodiscard]] ByteView signature(Scheme scheme) const override { return readings_.at(scheme); }

private:
    std::map<Scheme, Bytes> readings_;
};

void check_bare(Scheme scheme, const SigningOptions& options) {
    check_domain(scheme, options.domain.value_or(Domain{}));
    if (options.dropped_bits != 0) {
        check_writable_truncation(scheme, options.dropped_bits, options.fold);
    } else if (options.fold) {
        throw Error(ErrorKind::bad_argument, "only a truncated signature can be folded");
    }
    // The encoder knows which schemes and lengths each encoding holds.
    static_cast<void>(encode_signature(Bytes(signature_size(scheme) - options.dropped_bits / 8), scheme,
                                       options.format.value()));
}

Bytes seal_bare(const KeyFile& key, Message message, std::string_view, const SigningOptions& options) {
    const Scheme scheme = key.public_key.scheme();
    Bytes signature = sign(key.secret_key.value(), message, options.domain.value_or(Domain{}));
    if (options.dropped_bits != 0)
        signature = truncate(scheme, signature, options.dropped_bits, options.fold);
    return encode_signature(signature, scheme, options.format.value());
}

}  // namespace

extern const Container kBareContainer{.format = SignatureFormat::hex,
                                      .schemes = kBareSchemes,
                                      .features = kBareFeatures,
                                      .recognises = [](std::string_view) { return false; },
                                      .parse = nullptr,
                                      .check = check_bare,
                                      .seal = seal_bare};

std::unique_ptr<Envelope> parse_bare(ByteView saved, std::span<const Scheme> schemes,
                                     const CheckOptions& options) {
    const SignatureReadOptions reading{options.format};
    std::map<Scheme, Bytes> readings;
    std::optional<Error> problem;
    for (const Scheme scheme : schemes) {
        try {
            check_domain(scheme, options.domain.value_or(Domain{}));
            readings.emplace(scheme, parse_signature(saved, scheme, reading));
        } catch (const Error& error) {
            if (!problem) problem = error;
        }
    }
    if (readings.empty()) throw Error(problem.value());
    return std::make_unique<BareEnvelope>(std::move(readings));
}

bool is_bare_signature(ByteView saved) {
    for (const Scheme scheme : kBareSchemes) {
        try {
            return !parse_signature(saved, scheme, {.allow_truncated = true}).empty();
        } catch (const Error&) {
            continue;
        }
    }
    return false;
}

}  // namespace edhs
