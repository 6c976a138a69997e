// The module and its exceptions. edhs/_edhs.pyi has the types of everything in it.
#include "edhs/backend.hpp"
#include "python/arguments.hpp"

namespace edhs::python {
namespace {

constexpr std::string_view kKindNames[] = {
    "malformed",        "ambiguous", "unsupported", "bad_argument", "wrong_protocol", "passphrase_needed",
    "wrong_passphrase", "limit",     "read",        "write",        "exists",         "changed",
    "internal"};
static_assert(std::size(kKindNames) == static_cast<std::size_t>(ErrorKind::internal) + 1);

/// The argument that would mend the error, if there is one.
std::string advice_for(const Error& error) {
    const auto pass = [&](const std::string& argument, const char* quote) {
        return "pass " + argument + "=" +
               (error.remedy_value().empty() ? "" : quote + error.remedy_value() + quote);
    };
    if (error.kind() == ErrorKind::passphrase_needed) return "pass passphrase=";
    if (error.kind() == ErrorKind::wrong_protocol && error.remedy_value() != "signify")
        return "sign_file and verify_file speak the key's protocol, and key.bare() is the key without one";
    switch (error.remedy()) {
        case Remedy::take_public_half: return "use SecretKey.load(text).public_key";
        case Remedy::name_key_format:
        case Remedy::name_output_format:
        case Remedy::name_signature_format: return pass("format", "'");
        case Remedy::name_scheme: return pass("scheme", "'");
        case Remedy::name_namespace: return pass("namespace", "'");
        case Remedy::raise_max_bits: return pass("max_bits", "");
        case Remedy::recover_signature: return "untruncate verifies a truncated signature";
        case Remedy::add_fold: return "if it was made with fold=True, pass that here too";
        case Remedy::name_accepted: return pass("accept", "'");
        case Remedy::create_database: return "pass create=True to make a new one";
        default: return {};
    }
}

void raise_error(const std::exception_ptr& thrown, void* type) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Error& error) {
        const nb::object raised = nb::handle(static_cast<PyObject*>(type))(to_python(advised(error)));
        raised.attr("kind") = to_python(kKindNames[static_cast<std::size_t>(error.kind())]);
        PyErr_SetObject(raised.type().ptr(), raised.ptr());
    }
}

void add_exceptions(nb::module_& module) {
    const nb::exception<InvalidSignature> invalid(module, "InvalidSignature");
    invalid.attr("__doc__") = "A signature is well formed, and not valid.";
    PyObject* error = PyErr_NewExceptionWithDoc(
        "edhs.Error", "Malformed input, a limit or a failed read, as its `kind` says.", PyExc_ValueError,
        nullptr);
    if (error == nullptr) throw nb::python_error();
    nb::handle(error).attr("kind") = to_python(kKindNames[0]);
    module.attr("Error") = nb::handle(error);
    nb::register_exception_translator(raise_error, error);
}

}  // namespace

std::string advised(const Error& error) {
    std::string text = error.what();
    for (const std::string& hint : {error.hint(), advice_for(error)}) {
        if (!hint.empty()) text.append("; ").append(hint);
    }
    return text;
}

}  // namespace edhs::python

NB_MODULE(_edhs, module) {
    using namespace edhs::python;
    nb::set_leak_warnings(false);  // A key that a daemon thread still holds at exit is no fault.
    const nb::object own_name = module.attr("__name__");
    module.attr("__name__") = "edhs";  // What classes and exceptions take for their `__module__`.
    module.attr("__version__") = EDHS_VERSION;
    add_exceptions(module);
    add_keys(module);
    add_signatures(module);
    add_truncation(module);
    add_keyring(module);
    add_signature_files(module);
    add_tickets(module);
    add_tokens(module);
    module.def(
        "backend", [] { return to_python(name(edhs::active_backend())); },
        "The instruction set in use, which EDHS_BACKEND can cap.");
    module.attr("__name__") = own_name;
}
