// What a new signature may replace.
#pragma once

#include "edhs/keys.hpp"

namespace edhs {

/// As `FileSigner::check_replaceable`. Without a `key`, every signature that names one is kept.
bool check_replaceable_by(const KeyFile* key, const std::string& path);

}  // namespace edhs
