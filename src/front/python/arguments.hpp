// From Python's arguments to the library's, and its results back.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <forward_list>

#include "edhs/keys.hpp"
#include "edhs/verify.hpp"

namespace edhs::python {

namespace nb = nanobind;
using namespace nb::literals;

using Name = std::optional<std::string>;

/// Python's `PublicKey` and `SecretKey`. Each keeps the format that it was read in, which decides its
/// protocol.
struct LoadedPublicKey : KeyFile {
    bool says_minisign = false;  ///< As in `TrustedKey`.
};
struct LoadedSecretKey : KeyFile {};

/// Python's `PreparedKey`, which keeps the dates of the key that it was made from.
struct DatedPreparedKey : PreparedKey {
    KeyFile origin;
};

/// Becomes Python's `InvalidSignature`.
struct InvalidSignature : std::runtime_error {
    using std::runtime_error::runtime_error;
};

void require_valid(Verdict verdict);

/// The bytes of a call's arguments, which stay in place while this lives, with or without the GIL.
class Arguments {
public:
    Arguments() = default;
    Arguments(const Arguments&) = delete;
    Arguments& operator=(const Arguments&) = delete;
    ~Arguments();

    /// Of any buffer that the caller keeps alive. Anything else is a TypeError that speaks of `what`.
    ByteView bytes(nb::handle buffer, const char* what);
    /// The same, or a `str` as UTF-8.
    ByteView text(nb::handle text, const char* what);

    /// Of a buffer, a path object, or a binary stream.
    Message message(nb::handle message);

    /// A context alone means the variant `ctx`.
    Domain domain(nb::handle context, const Name& variant);

    /// A loaded or prepared key, if it is one for bare signatures and in date; or bytes, whose length gives
    /// the scheme.
    PublicKey key(nb::handle key);

private:
    std::forward_list<Py_buffer> views_;
    std::forward_list<Bytes> copies_;
    std::forward_list<std::unique_ptr<Source>> sources_;
};

/// Null unless `key` is one.
const DatedPreparedKey* as_prepared(nb::handle key);

/// The key, if it is one for bare signatures.
const KeyFile& bare(const KeyFile& key);

/// The items of an iterable, where no other thread can drop them.
nb::tuple items_of(nb::handle iterable, const char* what);
/// The same for keys, but that one key alone stands for `count` of itself.
nb::tuple keys_of(nb::handle keys, std::size_t count);

/// The same for texts or paths, but that one alone stands for itself, and None for none.
nb::tuple texts_of(nb::handle texts);

/// Of a `str`, `bytes` or a path object.
std::string path_of(nb::handle path);
/// Of a path object alone, where a `str` or `bytes` would be a file's contents.
Name path_in(nb::handle value);

/// The error's cause and hint, and the argument that would mend it.
std::string advised(const Error& error);

/// A ValueError where nanobind's own conversion would give a TypeError.
unsigned count_of(std::int64_t value, const char* what);

inline nb::bytes to_python(ByteView bytes) { return nb::bytes(bytes.data(), bytes.size()); }
/// Bytes that are not UTF-8 become U+FFFD.
nb::str to_python(std::string_view text);

template <class Step>
auto without_gil(Step step) {
    const nb::gil_scoped_release released;
    return step();
}

// Each adds the part of the module that is in the file of its name.
void add_keys(nb::module_& module);
void add_signatures(nb::module_& module);
void add_truncation(nb::module_& module);
void add_keyring(nb::module_& module);
void add_signature_files(nb::module_& module);
void add_tickets(nb::module_& module);
void add_tokens(nb::module_& module);

}  // namespace edhs::python
