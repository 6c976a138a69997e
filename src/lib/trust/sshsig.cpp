// OpenSSH's signatures (PROTOCOL.sshsig in its sources). In their armour, and in what they sign, are:
//
//     "SSHSIG", version, and the strings signer, namespace, reserved, hash name, signature
//     "SSHSIG", and the strings namespace, reserved, hash name, the message's hash
//
// OpenSSH ignores the first `reserved`, and takes the second to be empty. A security key adds its flags and a
// counter to its signature, and signs them between the hashes of its application and of those bytes
// (PROTOCOL.u2f). Like ssh-keygen, edhs asks for no flag, not even that the key was touched.
#include "base/text.hpp"
#include "format/armor.hpp"
#include "format/fields.hpp"
#include "format/key_formats.hpp"
#include "format/ssh_blob.hpp"
#include "hash/sha2.hpp"
#include "trust/container.hpp"

namespace edhs {
namespace {

constexpr Scheme kSshsigSchemes[] = {Scheme::ed25519, Scheme::p256};
constexpr Feature kSshsigFeatures[] = {Feature::name_space};
constexpr std::string_view kSshsigMagic = "SSHSIG";
constexpr std::string_view kSshsigLabel = "SSH SIGNATURE";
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

    [[nodiscard]] SignatureClaim claim() const override {
        SignatureClaim claim{.name_space = wanted_namespace_, .ssh_blob = signer_};
        if (certificate_) claim.ssh_authority = certificate_->authority;
        if (key_) claim.key = &key_->key;
        if (key_ && key_->application) claim.application = *key_->application;
        return claim;
    }

    [[nodiscard]] bool suits(Scheme scheme) const override { return key_ && key_->key.scheme() == scheme; }

    [[nodiscard]] std::string signer() const override {
        if (!certificate_) return "another key, " + ssh_fingerprint(signer_);
        return "a certificate, from no trusted authority, for the key " + ssh_fingerprint(certificate_->key);
    }

    [[nodiscard]] std::string refusal() const override {
        if (name_space_ == wanted_namespace_) return {};
        return "its namespace is " + quoted_text(name_space_) + ", not " + quoted_text(wanted_namespace_);
    }

    [[nodiscard]] ByteView signature(Scheme) const override { return signature_; }

    [[nodiscard]] std::optional<Bytes> digest(Message message) const override {
        Bytes usual = sshsig_signed_bytes(wanted_namespace_, hash_, message);
        if (!key_ || !key_->application) return usual;
        return joined<Bytes>(
            {Sha256::of(bytes_of(*key_->application)), flags_and_counter_, Sha256::of(usual)});
    }

private:
    void read_key_and_signature(FieldReader fields) {
        certificate_ = read_ssh_certificate(signer_);
        try {
            key_ = read_ssh_blob(signer_);
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::unsupported) throw;
            return;  // A keyring has at most passed such a key over.
        }
        const std::string_view type = fields.take_text();
        if (type.starts_with("webauthn-")) {
            throw Error(ErrorKind::unsupported,
                        "the signature was made through WebAuthn, which edhs cannot check",
                        "verify it with 'ssh-keygen -Y verify'");
        }
        fields.require(type == ssh_type_of(signer_), "the signature is not of its key's type");
        const ByteView blob = fields.take_string();
        signature_ = suits(Scheme::p256) ? from_ssh_ecdsa(blob) : Bytes(blob.begin(), blob.end());
        fields.require(signature_.size() == 64, "the signature has the wrong length");
        if (key_->application) flags_and_counter_ = fields.take(5);
        fields.finish();
    }

    std::string wanted_namespace_;
    Bytes bytes_;  // The next four are views of it.
    ByteView signer_, flags_and_counter_;
    std::string_view name_space_, hash_;
    std::optional<SshKey> key_;  // It proves nothing, and only picks the keyring's entries.
    std::optional<SshCertificate> certificate_;
    Bytes signature_;
};

Bytes seal_sshsig(const KeyFile& key, Message message, std::string_view, const SigningOptions& options) {
    const std::string name_space = namespace_or_default(options.name_space);
    const std::string_view hash = "sha512";
    Bytes signature = sign(key.secret_key.value(), sshsig_signed_bytes(name_space, hash, message));
    if (key.public_key.scheme() == Scheme::p256) signature = to_ssh_ecdsa(signature);
    const Bytes signer = write_ssh_blob({key.public_key});
    const ByteView type = bytes_of(ssh_type_of(signer));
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
