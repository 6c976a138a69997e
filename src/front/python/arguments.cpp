#include "python/arguments.hpp"

#include "base/domain.hpp"
#include "edhs/keyring.hpp"
#include "format/protocol.hpp"

namespace edhs::python {
namespace {

[[noreturn]] void refuse_type(nb::handle value, const char* what, const char* wanted) {
    PyErr_Format(PyExc_TypeError, "%s must be %s, not %U", what, wanted, nb::inst_name(value).ptr());
    throw nb::python_error();
}

PublicKey key_from_bytes(ByteView bytes) {
    if (bytes.size() == 32) return {Scheme::ed25519, bytes};  // What the reader gives, without its cost.
    try {
        return parse_public_key(bytes, {KeyFormat::raw}).public_key;
    } catch (const Error& error) {
        throw Error(error.kind(), error.what(), "PublicKey.load reads a key's file");
    }
}

/// As against a collection of them, which a buffer of two dimensions is.
bool is_one_key(nb::handle value) {
    if (nb::isinstance<LoadedPublicKey>(value) || as_prepared(value) != nullptr) return true;
    Py_buffer view;
    if (PyObject_GetBuffer(value.ptr(), &view, PyBUF_FULL_RO) != 0) {
        PyErr_Clear();
        return false;
    }
    const bool flat = view.ndim == 1 && view.itemsize == 1;
    PyBuffer_Release(&view);
    return flat;
}

}  // namespace

void require_valid(Verdict verdict) {
    if (verdict != Verdict::valid) throw InvalidSignature(std::string(describe(verdict)));
}

Arguments::~Arguments() {
    for (Py_buffer& view : views_) PyBuffer_Release(&view);
}

ByteView Arguments::bytes(nb::handle buffer, const char* what) {
    PyObject* object = buffer.ptr();
    if (PyBytes_CheckExact(object))
        return bytes_of({PyBytes_AsString(object), static_cast<std::size_t>(PyBytes_Size(object))});
    if (PyObject_CheckBuffer(object) == 0) refuse_type(buffer, what, "bytes or another buffer");

    Py_buffer& view = views_.emplace_front();
    if (PyObject_GetBuffer(object, &view, PyBUF_FULL_RO) != 0) throw nb::python_error();
    const auto size = static_cast<std::size_t>(view.len);
    if (PyBuffer_IsContiguous(&view, 'C') != 0) return {static_cast<const std::uint8_t*>(view.buf), size};
    Bytes& copy = copies_.emplace_front(size);
    if (PyBuffer_ToContiguous(copy.data(), &view, view.len, 'C') != 0) throw nb::python_error();
    return copy;
}

ByteView Arguments::text(nb::handle text, const char* what) {
    if (!nb::isinstance<nb::str>(text)) {
        if (PyObject_CheckBuffer(text.ptr()) == 0) refuse_type(text, what, "str, bytes or another buffer");
        return bytes(text, what);
    }
    Py_ssize_t size = 0;
    const char* utf8 = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
    if (utf8 == nullptr) throw nb::python_error();
    return bytes_of({utf8, static_cast<std::size_t>(size)});
}

Domain Arguments::domain(nb::handle context, const Name& variant) {
    const ByteView given = context.is_none() ? ByteView() : bytes(context, "the context");
    const Domain domain = domain_of(variant ? std::optional(parse_variant(*variant)) : std::nullopt, given);
    check_domain(Scheme::ed448, domain);  // What no scheme takes is no one item's fault.
    return domain;
}

PublicKey Arguments::key(nb::handle key) {
    if (PyObject_CheckBuffer(key.ptr()) != 0) return key_from_bytes(bytes(key, "a public key"));
    const DatedPreparedKey* prepared = as_prepared(key);
    if (prepared == nullptr && !nb::isinstance<LoadedPublicKey>(key))
        refuse_type(key, "a public key", "bytes or a PublicKey");
    const KeyFile& file =
        prepared != nullptr ? prepared->origin : bare(nb::cast<const LoadedPublicKey&>(key));
    require_in_date(file);
    return file.public_key;
}

const DatedPreparedKey* as_prepared(nb::handle key) {
    return !PyBytes_CheckExact(key.ptr()) && nb::isinstance<DatedPreparedKey>(key)
               ? nb::cast<const DatedPreparedKey*>(key)
               : nullptr;
}

const KeyFile& bare(const KeyFile& key) {
    require_key_takes(key.format, SignatureFormat::raw);
    return key;
}

nb::tuple items_of(nb::handle iterable, const char* what) {
    if (nb::isinstance<nb::str>(iterable) || nb::isinstance<nb::bytes>(iterable))
        refuse_type(iterable, what, "a collection");
    return nb::tuple(iterable);
}

nb::tuple keys_of(nb::handle keys, std::size_t count) {
    if (nb::isinstance<Keyring>(keys))
        throw nb::type_error("a batch takes each signature's key, as from Keyring.bare_keys()");
    if (!is_one_key(keys)) return items_of(keys, "the public keys");
    return nb::tuple(nb::make_tuple(keys) * nb::int_(count));
}

nb::tuple texts_of(nb::handle texts) {
    if (texts.is_none()) return nb::tuple();
    const bool is_one =
        nb::isinstance<nb::str>(texts) || PyObject_CheckBuffer(texts.ptr()) != 0 || path_in(texts);
    return is_one ? nb::make_tuple(texts) : nb::tuple(texts);
}

std::string path_of(nb::handle path) {
    PyObject* encoded = nullptr;
    if (PyUnicode_FSConverter(path.ptr(), &encoded) == 0) throw nb::python_error();
    const std::string name = nb::steal<nb::bytes>(encoded).c_str();
    return name == "-" ? "./-" : name;  // To the library, that alone is stdin.
}

Name path_in(nb::handle value) {
    return nb::hasattr(value, "__fspath__") ? Name(path_of(value)) : std::nullopt;
}

unsigned count_of(std::int64_t value, const char* what) {
    if (!std::in_range<unsigned>(value))
        throw Error(ErrorKind::bad_argument, std::string(what) + " cannot be " + std::to_string(value));
    return static_cast<unsigned>(value);
}

nb::str to_python(std::string_view text) {
    PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
    if (decoded == nullptr) throw nb::python_error();
    return nb::steal<nb::str>(decoded);
}

}  // namespace edhs::python
