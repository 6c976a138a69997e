#pragma once

#include "edhs/names.hpp"  // IWYU pragma: export
