#include "edhs/payload.hpp"

namespace edhs {

Bytes pack(Scheme scheme, ByteView signature, ByteView message, unsigned bits, bool fold) {
    if (message.size() > kMaxPackedMessage)
        throw Error(ErrorKind::limit, "a packed message has at most 1 MiB");
    Bytes payload = truncate(scheme, signature, bits, fold);
    payload.insert(payload.end(), message.begin(), message.end());
    return payload;
}

}  // namespace edhs
