// OpenSSH's signatures (PROTOCOL.sshsig in its sources). In their armour, and in what they sign, are:
//
//     "SSHSIG", version, and the strings signer, namespace, reserved, hash name, signature
//     "SSHSIG", and the strings namespace, reserved, hash name, the message's hash
//
// OpenSSH ignores the first `reserved`, and takes the second to be empty.
#include "base/text.hpp"
#include "format/armor.hpp"
#include "format/fields.hpp"
#include "format/key_formats.hpp"
#include "hash/sha2.hpp"
#include "trust/container.hpp"

namespace edhs {
namespace {

constexpr Scheme kSshsigSchemes[] = {Scheme::ed25519, Scheme::p256};
constexpr Feature kSshsigFeatures[] = {Feature::name_space};
constexpr std::string_view kSshsigMagic = "SSHSIG";
constexpr std::string_view kSshsigLabel = "SSH SIGNATURE";
constexpr std::string_view kCertificateSuffix = "-cert-v01@openssh.com";
constexpr const char* kSshsigName = "sshsig signature";
constexpr std::size_t kLongestNamespace = 4096;

std::string namespace_or_default(const std::optional<std::string>& name_space) {
    if (!name_space) return "file";
    if (!name_space->empty() && name_space->size() <= kLongestNamespace) return *name_space;
    throw Error(ErrorKind::bad_argument, "a namespace has from 1 to " + std::to_string(kLongestNamespace) +
                                             " bytes, and is 'file' by default")
        .with(Remedy::drop_namespace);
}

Bytes sshsig_tail(std::string_view name_space, std::string_view hash, ByteView last) {
    return ssh_strings<Bytes>({bytes_of(name_space), {}, bytes_of(hash), last});
}

Bytes sshsig_signed_bytes(std::string_view name_space, std::string_view hash, Message message) {
    return joined<Bytes>({bytes_of(kSshsigMagic), hash == "sha256"
                                                      ? sshsig_tail(name_space, hash, Sha256::of(message))
                                                      : sshsig_tail(name_space, hash, Sha512::of(message))});
}

/// RFC 5656 writes r and s as signed numbers, each in a string.
Bytes from_ssh_ecdsa(ByteView blob) {
    FieldReader fields(blob, kSshsigName);
    Bytes signature;
    for (int i = 0; i < 2; ++i) {
        ByteView number = fields.take_string();
        fields.require(number.empty() || number.front() < 0x80, "a number is negative");
        while (!number.empty() && number.front() == 0) number = number.subspan(1);
        fields.require(number.size() <= 32, "a number is too long for P-256");
        signature.resize(signature.size() + 32 - number.size());
        append(signature, number);
    }
    fields.finish();
    return signature;
}

Bytes to_ssh_ecdsa(ByteView signature) {
    const auto signed_number = [](ByteView number) {
        while (!number.empty() && number.front() == 0) number = number.subspan(1);
        return joined<Bytes>({Bytes(!number.empty() && number.front() >= 0x80 ? 1 : 0), number});
    };
    return ssh_strings<Bytes>({signed_number(signature.first(32)), signed_number(signature.last(32))});
}

/// The blob of the key that a certificate is for, by whose fingerprint ssh-keygen shows the certificate.
/// After its type and a nonce, a certificate has the fields of that blob (PROTOCOL.certkeys).
Bytes certified_blob(ByteView certificate) {
    FieldReader fields(certificate, kSshsigName);
    std::string type(fields.take_text());
    type.resize(type.size() - kCertificateSuffix.size());
    const bool on_token = type.starts_with("sk-");
    const int key_fields = type == "ssh-dss" ? 4 : type.ends_with("ssh-ed25519") ? 1 : 2;
    Bytes blob = ssh_strings<Bytes>({bytes_of(on_token ? type + "@openssh.com" : type)});
    fields.take_string();
    for (int i = 0; i < key_fields + (on_token ? 1 : 0); ++i) {
        append(blob, ssh_strings<Bytes>({fields.take_string()}));
    }
    return blob;
}

class SshsigEnvelope final : public Envelope {
public:
    SshsigEnvelope(std::string_view text, const CheckOptions& options)
        : wanted_namespace_(namespace_or_default(options.name_space)) {
        const std::optional<Armored> block = take_armored(text);
        if (!block || block->label != kSshsigLabel || has_marker(text, kArmorBegin)) {
            throw malformed_signature(SignatureFormat::sshsig, "the file holds more than one signature");
        }
        bytes_ = block->decode<Bytes>();
        FieldReader fields(bytes_, kSshsigName);
        fields.require(fields.take_text(kSshsigMagic.size()) == kSshsigMagic && fields.take_u32() == 1,
                       "its version is unknown");
        signer_ = fields.take_string();
        name_space_ = fields.take_text();
        fields.take_string();
        hash_ = fields.take_text();
        fields.require(hash_ == "sha512" || hash_ == "sha256", "its hash is unknown");
        const ByteView signature = fields.take_string();
        fields.finish();
        read_key_and_signature(FieldReader(signature, kSshsigName));
    }

    [[nodiscard]] std::vector<const TrustedKey*> candidates(const Keyring& keyring) const override {
        return key_ ? keyring.find(*key_) : std::vector<const TrustedKey*>();
    }

    [[nodiscard]] std::string signer() const override {
        if (certified_.empty()) return "another key, " + ssh_fingerprint(signer_);
        return "a certificate, which edhs does not check, for the key " + ssh_fingerprint(certified_);
    }

    [[nodiscard]] std::string refusal() const override {
        if (name_space_ == wanted_namespace_) return {};
        return "its namespace is " + quoted_text(name_space_) + ", not " + quoted_text(wanted_namespace_);
    }

    [[nodiscard]] std::optional<std::string_view> name_space() const override { return wanted_namespace_; }

    [[nodiscard]] ByteView signature(Scheme) const override { return signature_; }

    [[nodiscard]] std::optional<Bytes> digest(Message message) const override {
        return sshsig_signed_bytes(wanted_namespace_, hash_, message);
    }

private:
    void read_key_and_signature(FieldReader fields) {
        const std::string_view type = FieldReader(signer_, kSshsigName).take_text();
        if (type.ends_with(kCertificateSuffix)) certified_ = certified_blob(signer_);
        try {
            key_ = read_ssh_blob(signer_);
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::unsupported) throw;
            return;  // No keyring holds such a key.
        }
        fields.require(fields.take_text() == type, "the signature is not of its key's type");
        const ByteView blob = fields.take_string();
        signature_ = key_->scheme() == Scheme::p256 ? from_ssh_ecdsa(blob) : Bytes(blob.begin(), blob.end());
        fields.require(signature_.size() == 64, "the signature has the wrong length");
        fields.finish();
    }

    std::string wanted_namespace_;
    Bytes bytes_;  // The next three are views of it.
    ByteView signer_;
    std::string_view name_space_, hash_;
    std::optional<PublicKey> key_;  // It proves nothing, and only picks the keyring's entries.
    Bytes certified_, signature_;
};

Bytes seal_sshsig(const KeyFile& key, Message message, std::string_view, const SigningOptions& options) {
    const std::string name_space = namespace_or_default(options.name_space);
    const std::string_view hash = "sha512";
    Bytes signature = sign(key.secret_key.value(), sshsig_signed_bytes(name_space, hash, message));
    if (key.public_key.scheme() == Scheme::p256) signature = to_ssh_ecdsa(signature);
    const Bytes signer = write_ssh_blob(key.public_key);
    const ByteView type = FieldReader(signer, kSshsigName).take_string();
    const auto bytes = joined<Bytes>({bytes_of(kSshsigMagic), big_endian_u32(1), ssh_strings<Bytes>({signer}),
                                      sshsig_tail(name_space, hash, ssh_strings<Bytes>({type, signature}))});
    return armor<Bytes>(kSshsigLabel, bytes, 70);
}

/// One that follows signify's comment line is only an embedded message.
bool is_sshsig(std::string_view text) {
    return has_marker(text, std::string(kArmorBegin).append(kSshsigLabel)) &&
           !trimmed_start(text).starts_with(kUntrustedComment);
}

}  // namespace

extern const Container kSshsigContainer{
    .format = SignatureFormat::sshsig,
    .schemes = kSshsigSchemes,
    .features = kSshsigFeatures,
    .recognises = is_sshsig,
    .parse = parse_as<SshsigEnvelope>,
    .check = [](Scheme, const SigningOptions& options) { namespace_or_default(options.name_space); },
    .seal = seal_sshsig};

}  // namespace edhs
