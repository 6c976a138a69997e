// Payloads, their QR codes, and the gate.
#include "base/names.hpp"
#include "edhs/gate.hpp"
#include "edhs/qr.hpp"
#include "python/keyring.hpp"
#include "python/search.hpp"
#include "ticket/unpacking.hpp"

namespace edhs::python {
namespace {

nb::object pack_one(const LoadedSecretKey& key, nb::handle message, std::int64_t bits, const Name& encoding,
                    const Name& url, bool fold, nb::handle context, const Name& variant) {
    Arguments arguments;
    const ByteView given = arguments.bytes(message, "the message");
    const Domain domain = arguments.domain(context, variant);
    const auto form =
        parse_name<PayloadEncoding>(kPayloadEncodingNames, encoding.value_or("base10"), "encoding");
    if (url && form != PayloadEncoding::base10) throw Error(ErrorKind::bad_argument, "a link holds base10");
    const SecretKey& secret = *bare(key).secret_key;
    const std::string text = without_gil([&] {
        const Bytes payload =
            pack(secret.scheme(), sign(secret, given, domain), given, count_of(bits, "bits"), fold);
        return url ? payload_link(*url, payload) : encode_payload(payload, form);
    });
    if (form == PayloadEncoding::binary) return to_python(bytes_of(text));
    return to_python(text);
}

/// A `str` is text in any encoding, and anything else is binary.
std::optional<PayloadEncoding> encoding_of(nb::handle payload) {
    return nb::isinstance<nb::str>(payload) ? std::nullopt : std::optional(PayloadEncoding::binary);
}

nb::bytes draw_code(nb::handle payload, const std::string& format, const std::string& level,
                    std::int64_t scale) {
    Arguments arguments;
    const QrCode code = QrCode::of_text(text_of(arguments.text(payload, "the payload")), encoding_of(payload),
                                        parse_name<QrLevel>(kQrLevelNames, level, "level"));
    return to_python(draw(code, parse_name<ImageFormat>(kImageFormatNames, format, "image format"),
                          count_of(scale, "scale")));
}

ScanAnswer scan_one(Arguments& arguments, const Search& search, nb::handle keys, nb::handle payload) {
    GateOptions options = options_for_unpacking(search.options);
    options.rules.max_bits = search.max_bits;
    Gate gate(bare_keyring_of(keys), options);
    const std::string_view text = text_of(arguments.text(payload, "the payload"));
    ScanAnswer answer = without_gil([&] { return gate.scan(text); });
    if (answer.status == ScanStatus::malformed) throw Error(*answer.reason);
    if (answer.status != ScanStatus::valid) throw InvalidSignature(advised(*answer.reason));
    return answer;
}

nb::bytes unpack_one(Arguments& arguments, const Search& search, nb::handle keys, nb::handle payload) {
    return to_python(scan_one(arguments, search, keys, payload).message);
}

GateRules gate_rules(nb::handle accept, nb::handle cancelled, std::optional<std::int64_t> max_bits, bool fold,
                     nb::handle context) {
    Arguments arguments;
    GateRules rules = options_for_unpacking({.fold = fold, .domain = arguments.domain(context, {})}).rules;
    rules.max_bits = depth_of(max_bits);
    for (const nb::handle prefix : texts_of(accept))
        rules.accept.emplace_back(text_of(arguments.text(prefix, "an accepted prefix")));
    for (const nb::handle message : texts_of(cancelled))
        rules.cancel(arguments.text(message, "a cancelled message"));
    return rules;
}

void make_gate(Gate* self, nb::handle keys, nb::handle seen, bool create, const std::string& name,
               nb::handle accept, nb::handle cancelled, std::optional<std::int64_t> max_bits, bool fold,
               nb::handle context) {
    Keyring keyring = bare_keyring_of(keys);
    const GateOptions options{.rules = gate_rules(accept, cancelled, max_bits, fold, context),
                              .seen = path_of(seen),
                              .create = create,
                              .name = name,
                              .progress = check_signals};
    new (self) Gate(without_gil([&] { return Gate(std::move(keyring), options); }));
}

void update_gate(Gate& gate, nb::handle keys, nb::handle accept, nb::handle cancelled,
                 std::optional<std::int64_t> max_bits, bool fold, nb::handle context) {
    Keyring keyring = bare_keyring_of(keys);
    GateRules rules = gate_rules(accept, cancelled, max_bits, fold, context);
    without_gil([&] { gate.update(std::move(keyring), std::move(rules)); });
}

ScanAnswer admit(Gate& gate, nb::handle payload) {
    Arguments arguments;
    const std::string_view text = text_of(arguments.text(payload, "the payload"));
    return without_gil([&] { return gate.scan(text); });
}

bool undo(Gate& gate, nb::handle message) {
    Arguments arguments;
    const ByteView given = arguments.text(message, "the message");
    return without_gil(
        [&] { return gate.admissions().undo({.message = Bytes(given.begin(), given.end())}); });
}

void add_scan(nb::module_& module) {
    const auto text = [](std::string ScanAnswer::*member) {
        return [member](const ScanAnswer& scan) { return to_python(scan.*member); };
    };
    nb::class_<ScanAnswer>(module, "Scan", "The answer to a payload. It is true only if that is valid.",
                           nb::is_final())
        .def("__bool__", [](const ScanAnswer& scan) { return scan.status == ScanStatus::valid; })
        .def_prop_ro("status",
                     [](const ScanAnswer& scan) {
                         return to_python(kScanStatusNames[static_cast<std::size_t>(scan.status)]);
                     })
        .def_prop_ro(
            "message", [](const ScanAnswer& scan) { return to_python(scan.message); },
            "Empty unless a key signed it.")
        .def_ro("key", &ScanAnswer::place, "The place of its key among those given.")
        .def_prop_ro("signer", text(&ScanAnswer::signer), "The key's principals, else its kid or comment.")
        .def_ro("bits", &ScanAnswer::bits, "How many were dropped.")
        .def_prop_ro("first_seen", text(&ScanAnswer::first_seen), "When a duplicate was admitted.")
        .def_prop_ro("gate", text(&ScanAnswer::gate), "Where a duplicate was admitted.")
        .def_prop_ro(
            "reason",
            [](const ScanAnswer& scan) { return to_python(scan.reason ? advised(*scan.reason) : ""); },
            "Why it is refused, invalid or malformed.");
}

void add_gate(nb::module_& module) {
    const auto with_rules = [](auto define) {
        define("accept"_a = nb::none(), "cancelled"_a = nb::none(), "max_bits"_a = nb::none(),
               "fold"_a = false, "context"_a = nb::none());
    };
    nb::class_<Gate> gate(module, "Gate", "Admits each message once, by a database that gates may share.",
                          nb::is_final());
    with_rules([&](auto... rules) {
        gate.def("__init__", make_gate, "public_keys"_a, "seen"_a, nb::kw_only(), "create"_a = false,
                 "name"_a = "", rules...);
        gate.def("update", update_gate, "public_keys"_a, nb::kw_only(), rules...,
                 "Replaces the keys and all the rules.");
    });
    gate.def("scan", admit, "payload"_a, "A valid message is on disk when this returns.")
        .def("undo", undo, "message"_a, "Lets the message in again, and tells whether it was in.")
        .def(
            "count",
            [](const Gate& self) { return without_gil([&] { return self.admissions().count().admitted; }); },
            "How many are in, at all gates together.");
}

}  // namespace

void add_tickets(nb::module_& module) {
    add_scan(module);
    add_gate(module);
    module.def("pack", pack_one, "secret_key"_a, "message"_a, "bits"_a = kTicketBits, nb::kw_only(),
               "encoding"_a = nb::none(), "url"_a = nb::none(), "fold"_a = false, "context"_a = nb::none(),
               "variant"_a = nb::none(),
               "A truncated signature and the message, as base10 unless told otherwise.");
    module.def("qr_code", draw_code, "payload"_a, "format"_a = "png", nb::kw_only(), "level"_a = "L",
               "scale"_a = QrCode::kDefaultScale, "The contents of an image file, for what pack gave.");
    add_search(module, "unpack",
               "The message of a payload, which is str or binary; or raises InvalidSignature.", unpack_one,
               "public_keys"_a, "payload"_a);
    add_search(module, "scan", "As unpack, with the key, its signer and the depth as well.", scan_one,
               "public_keys"_a, "payload"_a);
}

}  // namespace edhs::python
