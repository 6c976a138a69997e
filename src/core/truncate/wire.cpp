// The rules of the wire form that writer and reader share.
#include "base/domain.hpp"
#include "edhs/truncate.hpp"
#include "scalar/ed25519_scalar.hpp"
#include "scalar/p256_scalar.hpp"
#include "truncate/fold.hpp"

namespace edhs {
namespace {

void prepare_p256(Bytes& signature) {
    const U256 r = p256::load_big_endian(signature.data());
    U256 s = p256::load_big_endian(signature.data() + 32);
    if (!p256::is_in_range(r) || !p256::is_in_range(s)) {
        throw Error(ErrorKind::malformed, "this is no P-256 signature: r or s is out of range",
                    "check the scheme and the format");
    }
    if (r < p256::kLeastUnambiguousR) {
        throw Error(ErrorKind::unsupported, "this signature cannot be truncated: r is below p - n",
                    "sign the message again");
    }
    if (s.bit_length() == 256) s = p256::kOrder - s;
    s.store(signature.data() + 32);
}

void prepare_ed25519(Bytes& signature, unsigned bits, bool fold) {
    const U256 s = U256::load(signature.data() + 32);
    if (s >= ed25519::kOrder) {
        throw Error(ErrorKind::malformed, "this is no Ed25519 signature: S is out of range",
                    "check the format, and whether it is P-256")
            .with(Remedy::name_scheme, "p256");
    }
    if (!fold || bits == 0) return;
    const auto g = static_cast<unsigned>(s.bits_at(256 - bits) % (1U << ed25519::kFoldedBits));
    ed25519::fold(U256::load(signature.data()), g).store(signature.data());
}

}  // namespace

void check_truncation(Scheme scheme, unsigned bits, bool fold) {
    const unsigned most = max_truncation(scheme);
    if (most == 0) {
        throw Error(ErrorKind::unsupported, std::string(name(scheme)) + " signatures cannot be truncated",
                    "use ed25519 or p256");
    }
    if (bits > most) {
        throw Error(
            ErrorKind::limit,
            std::to_string(bits) + " bits cannot be dropped from a signature of " + std::string(name(scheme)),
            "the most is " + std::to_string(most));
    }
    if (fold && scheme != Scheme::ed25519)
        throw Error(ErrorKind::bad_argument, "only Ed25519 can be folded").with(Remedy::drop_fold);
    if (fold && bits != 0 && bits < 8)
        throw Error(ErrorKind::bad_argument, "folding needs 8 dropped bits or more").with(Remedy::drop_fold);
}

void check_writable_truncation(Scheme scheme, unsigned bits, bool fold) {
    check_truncation(scheme, bits, fold);
    if (bits % 8 != 0) {
        throw Error(ErrorKind::bad_argument, std::to_string(bits) + " bits are not a whole number of bytes",
                    "drop a multiple of 8");
    }
}

unsigned dropped_bits(Scheme scheme, ByteView truncated, const UntruncateOptions& options) {
    check_truncation(scheme, options.bits.value_or(0), options.fold);
    const std::size_t least = 64 - options.bits.value_or(max_truncation(scheme)) / 8;
    if (truncated.size() < least || truncated.size() > 64) {
        const std::string what = options.bits
                                     ? "with " + std::to_string(*options.bits) + " bits dropped it has "
                                     : "a truncated " + std::string(name(scheme)) + " signature has ";
        throw Error(ErrorKind::malformed, "the signature has " + std::to_string(truncated.size()) + " bytes",
                    what + (least < 64 ? std::to_string(least) + " to 64" : "64"));
    }
    const unsigned bits = options.bits.value_or(8 * static_cast<unsigned>(64 - truncated.size()));
    if (bits > options.max_bits) {
        throw Error(ErrorKind::limit, "the signature lacks " + std::to_string(bits) +
                                          " bits, and the search is limited to " +
                                          std::to_string(options.max_bits))
            .with(Remedy::raise_max_bits, std::to_string(bits));
    }
    return bits;
}

bool looks_folded(Scheme scheme, ByteView truncated) {
    if (scheme != Scheme::ed25519 || truncated.size() < 32) return false;
    const ed25519::Unfolded unfolded = ed25519::unfold(U256::load(truncated.data()));
    return unfolded.verdict == Verdict::valid && unfolded.g != 0;
}

void check_looks_like_ed25519(ByteView signature) {
    check_signature_size(Scheme::ed25519, signature);
    if (U256::load(signature.data() + 32) >= ed25519::kOrder) return;  // `truncate` refuses that itself.
    if (ed25519::is_signers_r(U256::load(signature.data()))) return;
    throw Error(ErrorKind::ambiguous, "no Ed25519 signer makes this signature's R; it may be P-256's r")
        .with(Remedy::name_scheme, "p256 or ed25519");
}

Bytes truncate(Scheme scheme, ByteView signature, unsigned bits, bool fold) {
    check_writable_truncation(scheme, bits, fold);
    check_signature_size(scheme, signature);
    Bytes wire(signature.begin(), signature.end());
    if (scheme == Scheme::p256) {
        prepare_p256(wire);
    } else {
        prepare_ed25519(wire, bits, fold);
    }
    wire.resize(64 - bits / 8);
    return wire;
}

}  // namespace edhs
