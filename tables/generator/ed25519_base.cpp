#include "tables/generator/edwards.hpp"
#include "tables/generator/generator.hpp"
#include "tables/tables.hpp"

namespace edhs::generator {
namespace {

/// Appends `count` points: first, first + step, and so on.
void append_progression(Words& words, model::Point point, const model::Point& step, unsigned count) {
    const model::Curve& curve = model::ed25519();
    for (; count > 0; --count, point = curve.add(point, step)) {
        const mpz_class t2d = 2 * curve.d * point.x * point.y;
        const mpz_class values[] = {point.y - point.x, point.y + point.x, t2d, -t2d};
        for (mp_size_t row = 0; row < 4; ++row) {
            for (const mpz_class& value : values)
                words.push_back(mpz_getlimbn(curve.reduce(value).get_mpz_t(), row));
        }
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
    for (unsigned position = 0; position <= 253; position += tables::kCombWindow) {
        const model::Point point = curve.multiply(model::power_of_two(position), curve.base);
        append_progression(words, point, point, 1U << (tables::kCombWindow - 1));
    }
    return words;
}

}  // namespace edhs::generator
