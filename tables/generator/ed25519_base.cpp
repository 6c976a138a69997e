#include "tables/generator/edwards.hpp"
#include "tables/generator/generator.hpp"
#include "tables/tables.hpp"

namespace edhs::generator {
namespace {

/// Appends `count` points: first, first + step, and so on.
void append_progression(Words& words, model::Point point, const model::Point& step, unsigned count) {
    const model::Curve& curve = model::ed25519();
    for (; count > 0; --count, point = curve.add(point, step)) {
        const mpz_class values[] = {point.y - point.x, point.y + point.x, 2 * curve.d * point.x * point.y};
        for (unsigned limb = 0; limb < 5; ++limb) {
            for (const mpz_class& value : values) {
                const mpz_class bits = (curve.reduce(value) >> 51 * limb) % model::power_of_two(51);
                words.push_back(mpz_getlimbn(bits.get_mpz_t(), 0));
            }
        }
        words.push_back(0);
    }
}

}  // namespace

Words ed25519_odd() {
    const model::Curve& curve = model::ed25519();
    Words words;
    for (const model::Point& point : {curve.base, curve.multiply(model::power_of_two(128), curve.base)}) {
        append_progression(words, point, curve.add(point, point), tables::kBaseOddMultiples);
    }
    return words;
}

Words ed25519_comb() {
    const model::Curve& curve = model::ed25519();
    Words words;
    constexpr unsigned kWindow = tables::kCombWindow, kRow = 1U << (kWindow - 1);
    for (unsigned position = 0; position < 252; position += kWindow) {
        const model::Point point = curve.multiply(model::power_of_two(position), curve.base);
        append_progression(words, point, point, position + kWindow == 252 ? 2 * kRow : kRow);
    }
    return words;
}

}  // namespace edhs::generator
