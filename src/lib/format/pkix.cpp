// Keys in DER: SubjectPublicKeyInfo and PKCS#8 (RFC 5958, with RFC 8410's and RFC 5915's keys inside).
// libcrypto 3.0 refuses PKCS#8 version 2, and starting it takes longer than all the rest of a verification.
#include "edhs/codec.hpp"
#include "format/fields.hpp"
#include "format/key_formats.hpp"

namespace edhs {
namespace {

// Object identifiers, in hex. The first table is in the order of `Scheme`.
constexpr std::string_view kAlgorithmOids[] = {"2b6570", "2b6571", "2a8648ce3d0201"};
constexpr std::string_view kP256Oid = "2a8648ce3d030107";
constexpr std::pair<std::string_view, const char*> kForeignOids[] = {
    {"2b656e", "an X25519 key, for key agreement"},
    {"2b656f", "an X448 key, for key agreement"},
    {"2a864886f70d010101", "an RSA key"},
    {"2a864886f70d01010a", "an RSA key"},
    {"2a8648ce380401", "a DSA key"},
    {"2b81040022", "a P-384 key"},
    {"2b81040023", "a P-521 key"},
    {"2b8104000a", "a secp256k1 key"},
};

std::string take_oid(FieldReader& fields) {
    return to_hex(declassify(fields.take(DerTag::object_identifier)));
}

[[noreturn]] void refuse_oid(std::string_view oid, const char* otherwise) {
    for (const auto& [known, what] : kForeignOids) {
        if (oid == known) throw unsupported_key(what);
    }
    throw unknown_key(otherwise);
}

void require_p256(FieldReader parameters) {
    if (!parameters.next_is(DerTag::object_identifier)) throw unknown_key("a key on an unnamed curve");
    const std::string oid = take_oid(parameters);
    if (oid != kP256Oid) refuse_oid(oid, "a key on another curve");
    parameters.finish();
}

Scheme read_algorithm(FieldReader algorithm) {
    const std::string oid = take_oid(algorithm);
    if (oid == kAlgorithmOids[2]) {
        require_p256(algorithm);
        return Scheme::p256;
    }
    if (oid != kAlgorithmOids[0] && oid != kAlgorithmOids[1]) refuse_oid(oid, "a key of another algorithm");
    algorithm.finish();
    return oid == kAlgorithmOids[0] ? Scheme::ed25519 : Scheme::ed448;
}

Bytes write_algorithm(Scheme scheme) {
    const auto oid = [](std::string_view hex) {
        return der_element<Bytes>(DerTag::object_identifier, {from_hex(hex).value()});
    };
    return der_element<Bytes>(DerTag::sequence, {oid(kAlgorithmOids[static_cast<std::size_t>(scheme)]),
                                                 scheme == Scheme::p256 ? oid(kP256Oid) : Bytes()});
}

ByteView whole_bytes(FieldReader bit_string) {
    bit_string.require(declassify(bit_string.take(1))[0] == 0, "the key is not a whole number of bytes");
    return declassify(bit_string.rest());
}

Bytes write_bit_string(ByteView bytes) { return der_element<Bytes>(DerTag::bit_string, {Bytes{0}, bytes}); }

Bytes write_version(std::uint8_t version) { return der_element<Bytes>(DerTag::integer, {Bytes{version}}); }

void take_version(FieldReader& fields) {
    const ByteView version = declassify(fields.take(DerTag::integer));
    fields.require(version.size() == 1 && version[0] <= 1, "its version is unknown");
}

/// Checks the optional public key that ends a secret one. It is tagged [1]: implicitly in PKCS#8, and
/// explicitly in SEC 1 and in the PKCS#8 of ring's older versions.
void finish_secret(FieldReader& fields, const KeyFile& key) {
    if (fields.next_is(DerTag::implicit_1)) {
        check_public_half(key, whole_bytes(fields.enter(DerTag::implicit_1)));
    } else if (fields.next_is(DerTag::explicit_1)) {
        check_public_half(key, whole_bytes(fields.enter(DerTag::explicit_1).enter(DerTag::bit_string)));
    }
    fields.finish();
}

/// SEC 1's ECPrivateKey, after its version. It must name its curve unless PKCS#8 has done so.
KeyFile read_ec_secret(FieldReader fields, bool curve_is_known) {
    const ByteView scalar = fields.take(DerTag::octet_string);
    if (!curve_is_known || fields.next_is(DerTag::explicit_0)) require_p256(fields.enter(DerTag::explicit_0));
    fields.require(scalar.size() <= 32, "the scalar is too long");
    KeyFile key =
        secret_key_file(Scheme::p256, joined<Secret>({Bytes(32 - scalar.size()), scalar}), KeyFormat::der);
    finish_secret(fields, key);
    return key;
}

KeyFile read_inner_secret(Scheme scheme, FieldReader wrapped) {
    FieldReader inner = wrapped.enter(scheme == Scheme::p256 ? DerTag::sequence : DerTag::octet_string);
    wrapped.finish();
    if (scheme != Scheme::p256) return secret_key_file(scheme, inner.rest(), KeyFormat::der);
    take_version(inner);
    return read_ec_secret(inner, true);
}

KeyFile read_plain_secret(FieldReader fields) {
    take_version(fields);
    if (fields.next_is(DerTag::integer)) throw unsupported_key("an RSA or DSA key");
    if (fields.next_is(DerTag::octet_string)) return read_ec_secret(fields, false);
    const Scheme scheme = read_algorithm(fields.enter(DerTag::sequence));
    KeyFile key = read_inner_secret(scheme, fields.enter(DerTag::octet_string));
    if (fields.next_is(DerTag::explicit_0)) fields.take(DerTag::explicit_0);  // Attributes.
    finish_secret(fields, key);
    return key;
}

FieldReader outer_sequence(ByteView der) {
    FieldReader outer(der, "DER key");
    FieldReader fields = outer.enter(DerTag::sequence);
    outer.finish();
    return fields;
}

KeyFile read_spki(FieldReader fields) {
    const Scheme scheme = read_algorithm(fields.enter(DerTag::sequence));
    KeyFile key = public_key_file(scheme, whole_bytes(fields.enter(DerTag::bit_string)), KeyFormat::der);
    fields.finish();
    return key;
}

KeyFile read_certified_key(ByteView der) {
    const Certificate certificate = read_certificate(der);
    KeyFile key = read_spki(outer_sequence(certificate.spki));
    key.valid_after = certificate.not_before;
    key.valid_before = certificate.not_after;
    return key;
}

}  // namespace

KeyFile read_der_key(ByteView der, const KeyRequest& request) {
    const FieldReader fields = outer_sequence(der);
    if (fields.next_is(DerTag::integer)) {
        FieldReader version = fields;
        take_version(version);  // Which tells a key from a PKCS#12 bundle.
        request.accept(KeyType::secret_key);
        return read_plain_secret(fields);
    }
    // The other three start with a sequence, and differ in what follows it.
    FieldReader ahead = fields;
    ahead.take(DerTag::sequence);
    if (ahead.next_is(DerTag::octet_string)) {
        request.accept(KeyType::secret_key);
        KeyFile key = read_plain_secret(outer_sequence(decrypt_pkcs8(declassify(der), request)));
        key.encrypted = true;
        return key;
    }
    KeyFile key = ahead.next_is(DerTag::sequence) ? read_certified_key(declassify(der)) : read_spki(fields);
    request.accept(KeyType::public_key);
    return key;
}

Bytes write_spki(const PublicKey& key) {
    return der_element<Bytes>(DerTag::sequence,
                              {write_algorithm(key.scheme()), write_bit_string(key.bytes())});
}

Secret write_pkcs8(const SecretKey& key) {
    auto inner = der_element<Secret>(DerTag::octet_string, {key.seed()});
    if (key.scheme() == Scheme::p256) {
        const auto point =
            der_element<Bytes>(DerTag::explicit_1, {write_bit_string(key.public_key().bytes())});
        inner = der_element<Secret>(DerTag::sequence, {write_version(1), inner, point});
    }
    return der_element<Secret>(DerTag::sequence, {write_version(0), write_algorithm(key.scheme()),
                                                  der_element<Secret>(DerTag::octet_string, {inner})});
}

}  // namespace edhs
