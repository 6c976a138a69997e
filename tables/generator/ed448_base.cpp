#include "tables/generator/ed448.hpp"
#include "tables/generator/generator.hpp"
#include "tables/tables.hpp"

namespace edhs::generator {

Words ed448_odd() {
    const model::Curve& curve = model::ed448();
    Words words;
    for (model::Point point : {curve.base, curve.multiply(model::power_of_two(224), curve.base)}) {
        const model::Point step = curve.add(point, point);
        for (unsigned i = 0; i < tables::kEd448OddMultiples; ++i, point = curve.add(point, step)) {
            const auto [x, y] = model::ed448_isogeny(point);
            const mpz_class values[] = {y - x, y + x, 2 * (curve.d - 1) * x * y, 2};
            for (unsigned row = 0; row < 8; ++row) {
                for (const mpz_class& value : values) {
                    words.push_back(
                        mpz_class((curve.reduce(value) >> (56 * row)) % model::power_of_two(56)).get_ui());
                }
            }
        }
    }
    return words;
}

}  // namespace edhs::generator
