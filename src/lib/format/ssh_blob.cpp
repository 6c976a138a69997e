#include "format/ssh_blob.hpp"

#include "edhs/codec.hpp"
#include "format/key_formats.hpp"
#include "hash/sha2.hpp"
#include "sign/schemes.hpp"

namespace edhs {
namespace {

constexpr const char* kSshKeyName = "OpenSSH key";
constexpr std::string_view kSshP256Curve = "nistp256";
constexpr std::string_view kCertificateSuffix = "-cert-v01@openssh.com";

/// OpenSSH has no Ed448. RFC 8709's name serves for its fingerprint.
std::string ssh_type(Scheme scheme, bool is_security_key) {
    const std::string plain = scheme == Scheme::p256    ? "ecdsa-sha2-nistp256"
                              : scheme == Scheme::ed448 ? "ssh-ed448"
                                                        : "ssh-ed25519";
    return is_security_key ? "sk-" + plain + "@openssh.com" : plain;
}

Scheme ssh_scheme(std::string_view type) {
    for (const Scheme scheme : {Scheme::ed25519, Scheme::p256}) {
        if (type == ssh_type(scheme, type.starts_with("sk-"))) return scheme;
    }
    if (type.ends_with(kCertificateSuffix)) throw unsupported_key("an SSH certificate");
    if (type == "ssh-rsa") throw unsupported_key("an RSA key");
    if (type == "ssh-dss") throw unsupported_key("a DSA key");
    if (type.starts_with("ecdsa-")) throw unsupported_key("an ECDSA key on another curve than P-256");
    throw unknown_key("an SSH key of an unknown type");
}

}  // namespace

SshKey take_ssh_key(FieldReader& fields) {
    const std::string_view type = fields.take_text();
    const Scheme scheme = ssh_scheme(type);
    if (scheme == Scheme::p256) fields.require(fields.take_text() == kSshP256Curve, "it names two curves");
    SshKey found{public_key_file(scheme, fields.take_string(), KeyFormat::openssh).public_key};
    fields.require(scheme != Scheme::p256 || found.key.bytes().size() == 65, "its point is compressed");
    if (type.starts_with("sk-")) found.application = fields.take_text();
    return found;
}

SshKey read_ssh_blob(ByteView blob) {
    FieldReader fields(blob, kSshKeyName);
    SshKey key = take_ssh_key(fields);
    fields.finish();
    return key;
}

PublicKey plain_key(const SshKey& key) {
    if (!key.application) return key.key;
    throw Error(ErrorKind::unsupported,
                "this is a hardware-backed SSH key (FIDO), which edhs uses only to verify SSH signatures",
                "sign with it by 'ssh-keygen -Y sign'");
}

Bytes write_ssh_blob(const SshKey& key) {
    const Scheme scheme = key.key.scheme();
    const std::string type = ssh_type(scheme, key.application.has_value());
    Bytes blob =
        scheme == Scheme::p256
            ? ssh_strings<Bytes>({bytes_of(type), bytes_of(kSshP256Curve), uncompressed(key.key).bytes()})
            : ssh_strings<Bytes>({bytes_of(type), key.key.bytes()});
    if (key.application) append(blob, ssh_strings<Bytes>({bytes_of(*key.application)}));
    return blob;
}

std::string_view ssh_type_of(ByteView blob) { return FieldReader(blob, kSshKeyName).take_text(); }

std::string ssh_fingerprint(ByteView blob) {
    const std::string digits = to_base64(Sha256::of(blob));
    return "SHA256:" + digits.substr(0, digits.find('='));
}

std::string fingerprint(const PublicKey& key) { return ssh_fingerprint(write_ssh_blob({key})); }

std::optional<SshCertificate> read_ssh_certificate(ByteView blob) {
    FieldReader fields(blob, "SSH certificate");
    std::string type(fields.take_text());
    if (!type.ends_with(kCertificateSuffix)) return std::nullopt;
    type.resize(type.size() - kCertificateSuffix.size());
    const bool is_security_key = type.starts_with("sk-");
    const int key_fields = type == "ssh-dss" ? 4 : type.ends_with("ssh-ed25519") ? 1 : 2;
    const auto skip_strings = [&](int count) {
        for (int i = 0; i < count; ++i) fields.take_string();
    };

    Bytes key = ssh_strings<Bytes>({bytes_of(is_security_key ? type + "@openssh.com" : type)});
    skip_strings(1);  // A nonce.
    for (int i = 0; i < key_fields + (is_security_key ? 1 : 0); ++i) {
        append(key, ssh_strings<Bytes>({fields.take_string()}));
    }
    fields.take(12);  // The serial number and the kind.
    skip_strings(2);  // The names.
    fields.take(16);  // The dates.
    skip_strings(3);  // Options, extensions, and one that is reserved.
    return SshCertificate{std::move(key), joined<Bytes>({fields.take_string()})};
}

}  // namespace edhs
