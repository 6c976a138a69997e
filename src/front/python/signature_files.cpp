#include "edhs/signature_file.hpp"
#include "edhs/text.hpp"
#include "python/keyring.hpp"

namespace edhs::python {
namespace {

/// What Python learns of a valid signature.
struct Verified {
    TrustedKey key;
    std::optional<std::string> trusted_comment;
};

std::optional<SignatureFormat> signature_format_of(const Name& name) {
    return name ? std::optional(parse_signature_format(*name)) : std::nullopt;
}

/// Nothing unless one was asked for, since a container can enforce none.
std::optional<Domain> asked_domain(Arguments& arguments, nb::handle context, const Name& variant) {
    const Domain domain = arguments.domain(context, variant);
    return variant || !domain.context.empty() ? std::optional(domain) : std::nullopt;
}

Verified verified(const CheckResult& result) {
    if (!result.valid()) throw InvalidSignature(printable(result.reason));
    return {*result.key, result.trusted_comment};
}

nb::bytes sign_file(const LoadedSecretKey& key, nb::handle message, const Name& format,
                    const Name& name_space, const Name& trusted_comment, bool embedded, nb::handle context,
                    const Name& variant) {
    Arguments arguments;
    const Message given = arguments.message(message);
    const FileSigner signer(key, {.format = signature_format_of(format),
                                  .domain = asked_domain(arguments, context, variant),
                                  .name_space = name_space,
                                  .trusted_comment = trusted_comment,
                                  .embedded = embedded});
    const std::string path = path_in(message).value_or("");
    return to_python(without_gil([&] { return signer.sign(given, path); }));
}

Verified verify_file(nb::handle keys, nb::handle signature, nb::handle message, const std::string& policy,
                     const Name& format, const Name& name_space, bool legacy, nb::handle at,
                     nb::handle context, const Name& variant) {
    Arguments arguments;
    const Name path = path_in(signature);
    const Message saved =
        path ? arguments.message(signature) : arguments.text(signature, "the signature's text");
    const Message given = arguments.message(message);
    const SignatureChecker checker(keyring_of(keys), {.format = signature_format_of(format),
                                                      .domain = asked_domain(arguments, context, variant),
                                                      .name_space = name_space,
                                                      .refuse_legacy = !legacy,
                                                      .policy = parse_policy(policy),
                                                      .at = time_of(at)});
    return verified(without_gil([&] { return checker.check(saved, given, path.value_or("")); }));
}

nb::bytes open_embedded(nb::handle keys, nb::handle signature, const std::string& policy) {
    Arguments arguments;
    const ByteView saved = arguments.text(signature, "the signature's text");
    const SignatureChecker checker(keyring_of(keys), {.policy = parse_policy(policy)});
    Bytes message;
    const auto keep = [&](ByteView piece) { message.insert(message.end(), piece.begin(), piece.end()); };
    verified(without_gil([&] { return checker.open_embedded(saved, keep); }));
    return to_python(message);
}

}  // namespace

void add_signature_files(nb::module_& module) {
    nb::class_<Verified>(module, "Verified", "A valid signature file.", nb::is_final())
        .def_prop_ro("key", [](const Verified& result) { return loaded(result.key); })
        .def_prop_ro(
            "signer", [](const Verified& result) { return to_python(result.key.signer()); },
            "The key's principals, else its kid or comment.")
        .def_prop_ro("trusted_comment", [](const Verified& result) -> nb::object {
            if (!result.trusted_comment) return nb::none();
            return to_python(*result.trusted_comment);
        });

    module.def("sign_file", sign_file, "secret_key"_a, "message"_a, nb::kw_only(), "format"_a = nb::none(),
               "namespace"_a = nb::none(), "trusted_comment"_a = nb::none(), "embedded"_a = false,
               "context"_a = nb::none(), "variant"_a = nb::none(),
               "The contents of a signature file, in the key's own protocol unless a format is named.");
    module.def(
        "verify_file", verify_file, "public_keys"_a, "signature"_a, "message"_a, "policy"_a = "default",
        nb::kw_only(), "format"_a = nb::none(), "namespace"_a = nb::none(), "legacy"_a = true,
        "at"_a = nb::none(), "context"_a = nb::none(), "variant"_a = nb::none(),
        "Verifies the contents of a signature file under any of the keys, or raises InvalidSignature.");
    module.def("open_embedded", open_embedded, "public_keys"_a, "signature"_a, "policy"_a = "default",
               "The message that a signify signature holds, or raises InvalidSignature.");
}

}  // namespace edhs::python
