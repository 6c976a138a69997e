#include "python/keyring.hpp"

#include "trust/rule.hpp"

namespace edhs::python {
namespace {

Keyring read_keyring(nb::handle text, const Name& signer, nb::handle revoked) {
    Keyring keyring;
    for (const nb::handle each : texts_of(text)) {
        if (const Name path = path_in(each)) {
            keyring.add_file(*path);
        } else {
            keyring.add(Arguments().text(each, "the keys' text"));
        }
    }
    for (const nb::handle each : texts_of(revoked)) {
        if (const Name path = path_in(each)) {
            keyring.revoke_file(*path);
        } else {
            keyring.revoke(Arguments().text(each, "the revoked keys' text"), "the revoked keys");
        }
    }
    if (signer) keyring.keep_signer(*signer);
    return keyring;
}

nb::list bare_keys(const Keyring& keyring, nb::handle at) {
    const Time time = time_of(at).value_or(current_time());
    const TrustRule rule(keyring, Protocol::bare, std::nullopt);
    nb::list keys;
    for (const TrustedKey* key : rule.entries()) {
        if (rule.permit(key->public_key, time).key == key) keys.append(loaded(*key));
    }
    return keys;
}

}  // namespace

Keyring keyring_of(nb::handle keys) {
    if (nb::isinstance<Keyring>(keys)) return nb::cast<const Keyring&>(keys);
    Keyring keyring;
    for (const nb::handle key : keys_of(keys, 1)) {
        if (nb::isinstance<LoadedPublicKey>(key)) {
            const auto& file = nb::cast<const LoadedPublicKey&>(key);
            TrustedKey trusted = trusted_key(file);
            trusted.says_minisign = file.says_minisign;
            keyring.add(std::move(trusted));
        } else if (const DatedPreparedKey* prepared = as_prepared(key)) {
            keyring.add(trusted_key(prepared->origin));
        } else {
            keyring.add({Arguments().key(key), KeyFormat::raw});
        }
    }
    return keyring;
}

Keyring bare_keyring_of(nb::handle keys) {
    Keyring keyring = keyring_of(keys);
    if (nb::isinstance<Keyring>(keys)) return keyring;
    for (const TrustedKey& key : keyring.keys()) bare(loaded(key));
    return keyring;
}

LoadedPublicKey loaded(const TrustedKey& key) {
    return {{key.public_key, {}, key.format, false, key.id, {}, key.kid, key.valid_after, key.valid_before},
            key.says_minisign};
}

std::optional<Time> time_of(nb::handle at) {
    if (at.is_none()) return std::nullopt;
    if (!nb::hasattr(at, "timestamp")) throw nb::type_error("at must be a datetime");
    const std::chrono::duration<double> seconds(nb::cast<double>(at.attr("timestamp")()));
    return Time(std::chrono::floor<std::chrono::seconds>(seconds));
}

void add_keyring(nb::module_& module) {
    nb::class_<Keyring>(module, "Keyring",
                        "Public keys, with their names, namespaces, dates and revocations.", nb::is_final())
        .def_static("load", read_keyring, "text"_a, nb::kw_only(), "signer"_a = nb::none(),
                    "revoked"_a = nb::none(),
                    "Reads allowed signers, authorized_keys, a JWK Set, keys in a row, or any one key.")
        .def("bare_keys", bare_keys, "at"_a = nb::none(),
             "Those that may make bare signatures now, or at that time.")
        .def("__len__", [](const Keyring& keyring) { return keyring.keys().size(); });
}

}  // namespace edhs::python
