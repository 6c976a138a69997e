#pragma once

#include "edhs/backend.hpp"
#include "support/catch.hpp"

namespace edhs::test {

/// Runs `body` on each back end that this CPU has.
template <class Body>
void for_each_backend(Body&& body) {
    const Backend before = active_backend();
    for (const Backend backend : {Backend::portable, Backend::adx, Backend::avx2, Backend::ifma}) {
        if (!is_supported(backend)) continue;
        INFO("back end " << name(backend));
        use_backend(backend);
        body();
    }
    use_backend(before);
}

}  // namespace edhs::test
