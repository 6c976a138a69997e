#include "base/domain.hpp"
#include "base/names.hpp"
#include "format/protocol.hpp"
#include "python/batch.hpp"

namespace edhs::python {
namespace {

nb::bytes sign_one(const LoadedSecretKey& key, nb::handle message, nb::handle context, const Name& variant) {
    Arguments arguments;
    const Message given = arguments.message(message);
    const Domain domain = arguments.domain(context, variant);
    return to_python(without_gil([&] { return sign(*bare(key).secret_key, given, domain); }));
}

void verify_one(nb::handle key, nb::handle signature, nb::handle message, const std::string& policy,
                nb::handle context, const Name& variant) {
    Arguments arguments;
    const PreparedKey* prepared = as_prepared(key);
    const PublicKey public_key = arguments.key(key);
    const ByteView bytes = arguments.bytes(signature, "the signature");
    const Message given = arguments.message(message);
    const VerifyOptions options{arguments.domain(context, variant), parse_policy(policy)};
    check_options(public_key.scheme(), options);
    require_valid(without_gil([&] {
        return prepared != nullptr ? prepared->verify(bytes, given, options)
                                   : verify(public_key, bytes, given, options);
    }));
}

nb::list verify_many(nb::handle keys, nb::handle signatures, nb::handle messages, const std::string& policy,
                     nb::handle context, const Name& variant) {
    const Batch batch(keys, signatures, messages);
    Arguments arguments;
    const Domain domain = arguments.domain(context, variant);
    const Policy rules = parse_policy(policy);

    std::vector<BatchEntry> plain;
    std::vector<PreparedEntry> prepared;
    std::vector<std::size_t> plain_places, prepared_places;
    plain.reserve(batch.size());
    for (std::size_t i = 0; i < batch.size(); ++i) {
        const std::optional<BatchEntry> entry = batch.entry(i, domain, arguments, [](const BatchEntry&) {});
        if (!entry || entry->signature.size() != signature_size(entry->key.scheme())) continue;
        if (const PreparedKey* key = as_prepared(batch.key(i))) {
            prepared.push_back({key, entry->signature, entry->message, domain});
            prepared_places.push_back(i);
        } else {
            plain.push_back(*entry);
            plain_places.push_back(i);
        }
    }

    std::vector<bool> valid(batch.size());
    const auto keep = [&](const std::vector<Verdict>& verdicts, const std::vector<std::size_t>& places) {
        for (std::size_t i = 0; i < places.size(); ++i) valid[places[i]] = verdicts.at(i) == Verdict::valid;
    };
    without_gil([&] {
        keep(verify_batch(plain, {.policy = rules}), plain_places);
        keep(verify_prepared_batch(prepared, rules), prepared_places);
    });
    nb::list answers;
    for (const bool answer : valid) answers.append(answer);
    return answers;
}

nb::bytes read_signature(nb::handle text, const std::string& scheme, const Name& format) {
    SignatureReadOptions options{.allow_truncated = true};
    if (format) options.format = parse_signature_format(*format);
    return to_python(
        parse_signature(Arguments().text(text, "the signature's text"), parse_scheme(scheme), options));
}

nb::bytes write_signature(nb::handle signature, const std::string& format, const std::string& scheme) {
    return to_python(encode_signature(Arguments().bytes(signature, "the signature"), parse_scheme(scheme),
                                      parse_signature_format(format)));
}

}  // namespace

void add_signatures(nb::module_& module) {
    module.def("sign", sign_one, "secret_key"_a, "message"_a, nb::kw_only(), "context"_a = nb::none(),
               "variant"_a = nb::none(), "A bare signature.");
    module.def("verify", verify_one, "public_key"_a, "signature"_a, "message"_a, "policy"_a = "default",
               nb::kw_only(), "context"_a = nb::none(), "variant"_a = nb::none(),
               "Raises InvalidSignature unless the bare signature is valid.");
    module.def("verify_batch", verify_many, "public_keys"_a, "signatures"_a, "messages"_a,
               "policy"_a = "default", nb::kw_only(), "context"_a = nb::none(), "variant"_a = nb::none(),
               "Whether each signature is valid; a malformed one is not. One key may stand for all.");
    module.def("parse_signature", read_signature, "text"_a, nb::kw_only(), "scheme"_a = "ed25519",
               "format"_a = nb::none(), "The bytes of a bare signature that is saved as text or DER.");
    module.def("encode_signature", write_signature, "signature"_a, "format"_a = "hex", nb::kw_only(),
               "scheme"_a = "ed25519", "The contents of a bare signature's file.");
}

}  // namespace edhs::python
