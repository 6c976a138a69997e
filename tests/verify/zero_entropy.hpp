#pragma once

namespace edhs::test {

/// While one exists, the system's generator gives this program nothing but zeros.
struct ZeroEntropy {
    ZeroEntropy();
    ZeroEntropy(const ZeroEntropy&) = delete;
    ZeroEntropy& operator=(const ZeroEntropy&) = delete;
    ~ZeroEntropy();
};

}  // namespace edhs::test
