// Where a call takes a Keyring, it takes one key or several too.
#pragma once

#include "edhs/keyring.hpp"
#include "python/arguments.hpp"

namespace edhs::python {

Keyring keyring_of(nb::handle keys);

/// The same, but that a key of another protocol among several is an `Error`, and is not passed over.
Keyring bare_keyring_of(nb::handle keys);

LoadedPublicKey loaded(const TrustedKey& key);

/// Of a datetime; nothing for None.
std::optional<Time> time_of(nb::handle at);

}  // namespace edhs::python
