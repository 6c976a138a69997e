#pragma once

#include "edhs/codec.hpp"  // IWYU pragma: export
