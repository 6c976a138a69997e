#include "base/names.hpp"
#include "edhs/codec.hpp"
#include "edhs/files.hpp"
#include "edhs/keyring.hpp"
#include "python/arguments.hpp"

namespace edhs::python {
namespace {

KeyFormat key_format_of(std::string_view name) {
    return parse_name<KeyFormat>(kKeyFormatNames, name, "key format");
}

KeyReadOptions reading(const Name& format, const Name& scheme) {
    KeyReadOptions options;
    if (format) options.format = key_format_of(*format);
    if (scheme) options.scheme = parse_scheme(*scheme);
    return options;
}

LoadedSecretKey loaded(const SecretKey& key) { return {{key.public_key(), key, KeyFormat::raw}}; }

/// Whatever may stand for a public key, as a bare one with the dates that it has.
KeyFile with_dates(nb::handle key) {
    KeyFile bare_key{Arguments().key(key), {}, KeyFormat::raw};
    if (const DatedPreparedKey* prepared = as_prepared(key)) return prepared->origin;
    if (nb::isinstance<LoadedPublicKey>(key)) {
        const auto& file = nb::cast<const LoadedPublicKey&>(key);
        bare_key.valid_after = file.valid_after;
        bare_key.valid_before = file.valid_before;
    }
    return bare_key;
}

LoadedPublicKey load_public(nb::handle text, const Name& format, const Name& scheme) {
    Arguments arguments;
    const Name path = path_in(text);
    const Bytes contents = path ? InputFile(*path).read_all(kKeyTextLimit, "key") : Bytes();
    const ByteView saved = path ? contents : arguments.text(text, "the key's text");
    LoadedPublicKey key{parse_public_key(saved, reading(format, scheme))};
    if (key.format == KeyFormat::minisign) {
        Keyring keyring;
        keyring.add(saved, {}, {key.format});
        key.says_minisign = keyring.keys().front().says_minisign;
    }
    return key;
}

/// For pickle and copy: the key in its own format, which keeps its protocol.
nb::tuple saved_state(const LoadedPublicKey& key) {
    return nb::make_tuple(to_python(encode_public_key(key, key.format)), to_python(name(key.format)));
}

void restore_state(LoadedPublicKey* self, const nb::tuple& state) {
    new (self) LoadedPublicKey(load_public(nb::object(state[0]), nb::cast<std::string>(state[1]), {}));
}

LoadedSecretKey load_secret(nb::handle text, nb::handle passphrase, const Name& format, const Name& scheme) {
    Arguments arguments;
    KeyReadOptions options = reading(format, scheme);
    if (!passphrase.is_none()) {
        options.passphrase = [given = arguments.text(passphrase, "the passphrase")] {
            return Secret(given.begin(), given.end());
        };
    }
    if (const Name path = path_in(text))
        return {without_gil([&] { return load_secret_key(*path, options); })};
    const ByteView saved = arguments.text(text, "the key's text");
    return {without_gil([&] { return parse_secret_key(saved, options); })};
}

nb::bytes encode_secret(const LoadedSecretKey& key, const std::string& format, nb::handle passphrase) {
    Arguments arguments;
    const ByteView lock = passphrase.is_none() ? ByteView() : arguments.text(passphrase, "the passphrase");
    if (!passphrase.is_none() && lock.empty())
        throw Error(ErrorKind::bad_argument, "the passphrase is empty",
                    "leave it out for a key in the clear");
    return to_python(without_gil([&] { return encode_secret_key(key, key_format_of(format), lock); }));
}

template <class Key>
nb::class_<Key> key_class(nb::module_& module, const char* class_name, const char* doc) {
    const auto without_protocol = [](Key key) {
        key.format = KeyFormat::raw;
        return key;
    };
    const auto shown = [class_name](const Key& key) {
        return "<edhs." + std::string(class_name) + " " + std::string(name(key.public_key.scheme())) + " " +
               (key.secret_key ? "for " : "") + to_hex(key.public_key.bytes()) + ">";
    };
    nb::class_<Key> type(module, class_name, doc, nb::is_final());
    type.def_prop_ro("scheme", [](const Key& key) { return to_python(name(key.public_key.scheme())); })
        .def_prop_ro(
            "format", [](const Key& key) { return to_python(name(key.format)); },
            "The format that it was read in, which decides its protocol.")
        .def_prop_ro("comment", [](const Key& key) { return to_python(key.comment); })
        .def("bare", without_protocol, "The same key for bare signatures, whatever its format calls for.")
        .def("__repr__", shown);
    return type;
}

void add_public_key(nb::module_& module) {
    key_class<LoadedPublicKey>(module, "PublicKey", "A public key. The length of its bytes gives its scheme.")
        .def(
            "__init__",
            [](LoadedPublicKey* self, nb::handle key) { new (self) LoadedPublicKey{with_dates(key)}; },
            "key"_a)
        .def_static("load", load_public, "text"_a, nb::kw_only(), "format"_a = nb::none(),
                    "scheme"_a = nb::none(),
                    "Reads a key's file, given as a Path or as its contents, in any format.")
        .def(
            "encode",
            [](const LoadedPublicKey& key, const std::string& format) {
                return to_python(encode_public_key(key, key_format_of(format)));
            },
            "format"_a = "pem", "The contents of a file.")
        .def("__getstate__", saved_state)
        .def("__setstate__", restore_state)
        .def("__bytes__", [](const LoadedPublicKey& key) { return to_python(key.public_key.bytes()); })
        .def("__hash__",
             [](const LoadedPublicKey& key) { return nb::hash(to_python(key.public_key.bytes())); })
        .def(
            "__eq__",
            [](const LoadedPublicKey& a, const LoadedPublicKey& b) { return a.public_key == b.public_key; },
            nb::is_operator());
}

void add_secret_key(nb::module_& module) {
    const auto public_half = [](const LoadedSecretKey& key) {
        LoadedPublicKey half{key, key.format == KeyFormat::minisign};
        half.secret_key.reset();
        return half;
    };
    key_class<LoadedSecretKey>(module, "SecretKey", "A secret key, kept in guarded memory.")
        .def(
            "__init__",
            [](LoadedSecretKey* self, nb::handle seed, const std::string& scheme) {
                new (self)
                    LoadedSecretKey(loaded({parse_scheme(scheme), Arguments().bytes(seed, "the seed")}));
            },
            "seed"_a, "scheme"_a = "ed25519")
        .def_static(
            "generate",
            [](const std::string& scheme) { return loaded(SecretKey::generate(parse_scheme(scheme))); },
            "scheme"_a = "ed25519", "A fresh key from the system's generator.")
        .def_static("load", load_secret, "text"_a, nb::kw_only(), "passphrase"_a = nb::none(),
                    "format"_a = nb::none(), "scheme"_a = nb::none(),
                    "Reads a key's file, given as a Path or as its contents, in any format. A bare seed "
                    "needs its format named.")
        .def_prop_ro("public_key", public_half)
        .def("encode", encode_secret, "format"_a = "pem", nb::kw_only(), "passphrase"_a = nb::none(),
             "The contents of a file. Python does not wipe them.");
}

}  // namespace

void add_keys(nb::module_& module) {
    add_public_key(module);
    add_secret_key(module);
    nb::class_<DatedPreparedKey>(
        module, "PreparedKey", "A public key with tables, for many signatures by one issuer.", nb::is_final())
        .def(
            "__init__",
            [](DatedPreparedKey* self, nb::handle key) {
                const KeyFile origin = with_dates(key);
                new (self) DatedPreparedKey{PreparedKey(origin.public_key), origin};
            },
            "key"_a)
        .def("__bytes__", [](const DatedPreparedKey& key) { return to_python(key.key().bytes()); });
}

}  // namespace edhs::python
