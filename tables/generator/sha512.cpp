#include <gmpxx.h>

#include "tables/generator/generator.hpp"

namespace edhs::generator {

Words sha512() {
    Words words;
    // The first 64 bits of the fractional parts of the `degree`-th roots of the first `count` primes.
    const auto append_roots = [&](unsigned degree, unsigned count) {
        for (mpz_class prime = 2; count > 0; --count, mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t())) {
            mpz_class root = prime << (64 * degree);
            mpz_root(root.get_mpz_t(), root.get_mpz_t(), degree);
            words.push_back(mpz_getlimbn(root.get_mpz_t(), 0));
        }
    };
    append_roots(2, 8);
    append_roots(3, 80);
    return words;
}

}  // namespace edhs::generator
