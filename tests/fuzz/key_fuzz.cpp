// The key readers, with the format detected and with each one declared.
#include <algorithm>
#include <cstdlib>

#include "edhs/keys.hpp"

using namespace edhs;

namespace {

template <class Step>
std::optional<KeyFile> unless_refused(Step step) {
    try {
        return step();
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// What was read survives being written in its own format and read again.
void check_round_trip(const KeyFile& key) {
    const KeyReadOptions options{key.format, key.public_key.scheme()};
    const KeyFile again = key.secret_key ? parse_secret_key(encode_secret_key(key, key.format), options)
                                         : parse_public_key(encode_public_key(key, key.format), options);
    if (again.public_key != key.public_key || again.id != key.id) std::abort();
    if (key.secret_key && !std::ranges::equal(again.secret_key->seed(), key.secret_key->seed())) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ByteView input(data, std::min<std::size_t>(size, 4096));
    // There is no passphrase, since a key may ask for many seconds of work.
    const auto open = unless_refused([&] { return parse_public_key(input); });
    const auto secret = unless_refused([&] { return parse_secret_key(input); });
    if ((open && open->secret_key) || (secret && !secret->secret_key)) std::abort();
    if (open) check_round_trip(*open);
    if (secret) check_round_trip(*secret);

    const auto format = static_cast<KeyFormat>(size % std::size(kKeyFormatNames));
    const auto declared = unless_refused([&] { return parse_key(input, KeyType::secret_key, {format}); });
    if (declared && declared->format != format) std::abort();
    if (declared) check_round_trip(*declared);
    return 0;
}
