// Our own hashes, against libcrypto's.
#include <openssl/evp.h>

#include <set>

#include "backend/sha2_constants.hpp"
#include "hash/randomisers.hpp"
#include "hash/sha2_many.hpp"
#include "hash/shake.hpp"
#include "support/backends.hpp"
#include "support/numbers.hpp"

namespace edhs::test {
namespace {

template <std::size_t Size>
std::array<std::uint8_t, Size> libcrypto_digest(ByteView input, const EVP_MD* hash = Size == 64
                                                                                         ? EVP_sha512()
                                                                                         : EVP_sha256()) {
    std::array<std::uint8_t, Size> digest{};
    REQUIRE(EVP_Digest(input.data(), input.size(), digest.data(), nullptr, hash, nullptr) == 1);
    return digest;
}

std::array<ByteView, 3> cut_in_three(ByteView input, Random& random) {
    const std::size_t first = random.below(input.size() + 1), second = random.below(input.size() - first + 1);
    return {input.first(first), input.subspan(first, second), input.subspan(first + second)};
}

/// The library's `Sha2` compresses with libcrypto, so this calls the kernel that the core uses in its place.
template <std::size_t Size>
auto kernel_digest(Bytes input) {
    using Hash = Sha2<Size>;
    using W = typename Hash::Word;
    const std::size_t size = input.size(), blocks = Hash::padded_blocks(size);
    input.resize(blocks * Hash::kBlockSize);
    Hash::pad(std::span(input).subspan(size), size);
    auto state = sha2::kInitialState<W>;
    sha2_functions<W>().compress(state.words, input.data(), blocks);
    for (W& word : state.words) word = swap_bytes(word);
    return std::bit_cast<typename Hash::Digest>(state.words);
}

template <std::size_t Size>
void check_sha2() {
    Random random(Size);
    const Bytes text = random.bytes(3000);
    std::vector<ByteView> inputs;
    for (std::size_t size = 0; size <= 9 * Sha2<Size>::kBlockSize; ++size)
        inputs.push_back(ByteView(text).subspan(size, size));
    std::shuffle(inputs.begin(), inputs.end(), std::mt19937_64(random.word()));

    std::vector<typename Sha2<Size>::Digest> in_lanes(inputs.size());
    auto queue = sha2_queue<Size>([&](std::size_t i, const auto& digest) { in_lanes.at(i) = digest; });
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        queue.add(i, cut_in_three(inputs[i], random));
        if (random.below(100) == 0) queue.flush();
    }
    queue.flush();

    for (std::size_t i = 0; i < inputs.size(); ++i) {
        INFO(inputs[i].size() << " bytes");
        const auto expected = libcrypto_digest<Size>(inputs[i]);
        const auto [a, b, c] = cut_in_three(inputs[i], random);
        REQUIRE(Sha2<Size>().update(a).update(b).update(c).finish() == expected);
        REQUIRE(kernel_digest<Size>({inputs[i].begin(), inputs[i].end()}) == expected);
        REQUIRE(in_lanes[i] == expected);
    }
}

}  // namespace

TEST_CASE("SHA-256 is right at every length: in pieces, on the kernel, and in lanes") {
    for_each_backend(check_sha2<32>);
}

TEST_CASE("SHA-512 is right at every length: in pieces, on the kernel, and in lanes") {
    for_each_backend(check_sha2<64>);
}

TEST_CASE("SHAKE256 is right at every length, in pieces") {
    for_each_backend([] {
        Random random(256);
        for (std::size_t size = 0; size <= 3 * Shake256::kRate; ++size) {
            const Bytes input = random.bytes(size);
            const auto [a, b, c] = cut_in_three(input, random);
            std::array<std::uint8_t, 32> digest;
            Shake256().update(a).update(b).update(c).finish(digest);
            REQUIRE(digest == libcrypto_digest<32>(input, EVP_shake256()));
        }
    });
}

TEST_CASE("randomisers fill all that is asked and no more, and never repeat") {
    std::set<Word> seen;
    for_each_backend([&] {
        for (const std::size_t count : {1U, 32U, 33U, 63U, 64U, 65U, 129U, 2047U}) {
            for (int again = 0; again < 2; ++again) {
                Bytes bytes(8 * count + 8);
                draw_randomisers(Bytes(count), std::span(bytes).first(8 * count));
                for (std::size_t i = 0; i <= count; ++i) {
                    const Word word = UInt<1>::load(&bytes[8 * i]).w[0];
                    REQUIRE((word == 0) == (i == count));
                    REQUIRE((i == count || seen.insert(word).second));
                }
            }
        }
    });
}

}  // namespace edhs::test
