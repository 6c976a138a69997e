#pragma once

#include <cstdio>
#include <vector>

#include "edhs/backend.hpp"

namespace edhs::test {

/// The back ends that this CPU can run. The first call reports each of the others as skipped.
inline const std::vector<Backend>& supported_backends() {
    static const std::vector<Backend> supported = [] {
        std::vector<Backend> backends;
        for (const Backend backend : {Backend::portable, Backend::adx, Backend::avx2, Backend::ifma}) {
            if (is_supported(backend)) {
                backends.push_back(backend);
            } else {
                static_cast<void>(std::fprintf(
                    stderr, "SKIPPED: the back end %s, which this CPU cannot run\n", name(backend).data()));
            }
        }
        return backends;
    }();
    return supported;
}

}  // namespace edhs::test
