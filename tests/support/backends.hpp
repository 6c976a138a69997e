#pragma once

#include "support/catch.hpp"
#include "support/supported_backends.hpp"

namespace edhs::test {

/// Runs `body` on each back end that this CPU has.
template <class Body>
void for_each_backend(Body&& body) {
    const Backend before = active_backend();
    for (const Backend backend : supported_backends()) {
        INFO("back end " << name(backend));
        use_backend(backend);
        body();
    }
    use_backend(before);
}

}  // namespace edhs::test
