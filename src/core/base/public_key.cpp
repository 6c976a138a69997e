#include <algorithm>
#include <string>

#include "edhs/error.hpp"
#include "edhs/types.hpp"

namespace edhs {

PublicKey::PublicKey(Scheme scheme, ByteView bytes) : scheme_(scheme) {
    const std::size_t size = bytes.size();
    const auto require = [&](bool fits, const char* rule) {
        if (!fits)
            throw Error(ErrorKind::malformed, std::string(rule) + " bytes, not " + std::to_string(size));
    };
    switch (scheme) {
        case Scheme::ed25519: require(size == 32, "an Ed25519 public key has 32"); break;
        case Scheme::ed448: require(size == 57, "an Ed448 public key has 57"); break;
        case Scheme::p256: require(size == 33 || size == 65, "a P-256 public key has 33 or 65"); break;
        default: throw Error(ErrorKind::bad_argument, "unknown scheme");
    }
    std::copy(bytes.begin(), bytes.end(), bytes_.begin());
    size_ = static_cast<std::uint8_t>(size);
}

}  // namespace edhs
