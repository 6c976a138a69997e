#pragma once

#include "edhs/text.hpp"  // IWYU pragma: export
