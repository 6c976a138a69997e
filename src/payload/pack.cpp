#include <algorithm>

#include "edhs/payload.hpp"
#include "truncate/wire.hpp"

namespace edhs {

Bytes pack(Scheme scheme, ByteView signature, ByteView message, unsigned bits, bool fold) {
    if (message.size() > kMaxPackedMessage) throw Error("a packed message has at most 1 MiB");
    Bytes payload = truncate(scheme, signature, bits, fold);
    payload.insert(payload.end(), message.begin(), message.end());
    return payload;
}

Unpacked unpack(const PublicKey& key, ByteView payload, const UntruncateOptions& options) {
    const std::size_t whole = signature_size(key.scheme());
    check_truncation(key.scheme(), options.bits.value_or(0), options.fold);
    const std::size_t shortest = whole - max_truncation(key.scheme()) / 8;
    if (payload.size() < shortest) {
        throw Error("the payload has " + std::to_string(payload.size()) + " bytes, and a signature needs " +
                        std::to_string(shortest) + " or more",
                    "check that it is complete, and its encoding");
    }

    const SearchTable shared_table;  // What one depth builds, the next goes on from.
    UntruncateOptions attempt = options;
    if (attempt.table == nullptr) attempt.table = &shared_table;
    const unsigned deepest =
        options.bits.value_or(std::min(options.max_bits, max_truncation(key.scheme())) / 8 * 8);

    Unpacked result{.bits = deepest};
    for (unsigned bits = options.bits.value_or(0); bits <= deepest; bits += 8) {
        const std::size_t size = whole - bits / 8;
        if (payload.size() < size) continue;
        attempt.bits = bits;
        const ByteView message = payload.subspan(size);
        result.verdict = untruncate(key, payload.first(size), message, attempt).verdict;
        if (result.verdict == Verdict::valid)
            return {Verdict::valid, bits, Bytes(message.begin(), message.end())};
    }
    // At the wrong depth the end of S is message, so its range says nothing.
    if (result.verdict == Verdict::scalar_out_of_range) result.verdict = Verdict::mismatch;
    return result;
}

}  // namespace edhs
