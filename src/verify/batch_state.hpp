#pragma once

#include "edhs/batch.hpp"

namespace edhs {

struct BatchVerifier::State {
    BatchOptions options;
};

}  // namespace edhs
