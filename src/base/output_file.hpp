#pragma once

#include "edhs/files.hpp"  // IWYU pragma: export
