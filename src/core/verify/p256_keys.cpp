#include "verify/p256_keys.hpp"

#include "scalar/p256_scalar.hpp"

namespace edhs::p256 {

std::vector<std::optional<Affine>> decode_keys(const P256Kernels& kernels, std::span<const ByteView> keys) {
    const auto is_compressed = [](ByteView key) { return key.size() == 33 && (key[0] == 2 || key[0] == 3); };
    std::vector<AffinePoint> lifted;
    for (const ByteView key : keys) {
        if (is_compressed(key)) lifted.push_back({load_big_endian(&key[1]), {{key[0]}}});
    }
    kernels.lift(lifted.data(), lifted.size());

    std::vector<std::optional<Affine>> points(keys.size());
    for (std::size_t i = 0, next = 0; i < keys.size(); ++i) {
        const ByteView key = keys[i];
        if (!is_compressed(key) && (key.size() != 65 || key[0] != 4)) continue;
        const AffinePoint integers = is_compressed(key)
                                         ? lifted[next++]
                                         : AffinePoint{load_big_endian(&key[1]), load_big_endian(&key[33])};
        if (Affine point; kernels.to_affine(integers, point)) points[i] = point;
    }
    return points;
}

const Comb& generator_comb() {
    static const struct Made {
        Comb comb;
        Made() {
            const auto& kernels = active_kernels<P256Kernels>();
            Affine generator;
            kernels.to_affine(kGenerator, generator);
            kernels.make_comb(generator, comb);
        }
    } made;
    return made.comb;
}

}  // namespace edhs::p256
