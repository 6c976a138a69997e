// OpenSSH's public key lines and its secret key files (PROTOCOL.key in its sources).
#include <openssl/evp.h>

#include <algorithm>

#include "base/random.hpp"
#include "base/text.hpp"
#include "format/armor.hpp"
#include "format/bcrypt_pbkdf.hpp"
#include "format/fields.hpp"
#include "format/key_formats.hpp"
#include "format/ssh_blob.hpp"
#include "system/libcrypto.hpp"

namespace edhs {
namespace {

constexpr std::string_view kOpensshMagic{"openssh-key-v1\0", 15};
constexpr std::uint32_t kOpensshRounds = 24;

const EVP_CIPHER* ssh_cipher(std::string_view name) {
    if (name == "aes256-ctr") return EVP_aes_256_ctr();
    if (name == "aes128-ctr") return EVP_aes_128_ctr();
    if (name == "aes256-cbc") return EVP_aes_256_cbc();
    throw Error(ErrorKind::unsupported,
                "the key is encrypted with " + quoted_text(name) + ", which edhs does not read",
                "encrypt it again with 'ssh-keygen -p -Z aes256-ctr -f KEY'");
}

struct SshEncryption {
    const EVP_CIPHER* cipher;
    ByteView salt;
    std::uint32_t rounds;

    /// `input` is a whole number of blocks.
    [[nodiscard]] Secret run(ByteView input, ByteView passphrase, bool encrypt) const {
        const auto key_size = static_cast<std::size_t>(EVP_CIPHER_get_key_length(cipher));
        const Secret key_and_iv = bcrypt_pbkdf(passphrase, salt, rounds, key_size + 16);
        const auto context = owned(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
        Secret output(input.size());
        int size = static_cast<int>(input.size());
        require_libcrypto(EVP_CipherInit_ex(context.get(), cipher, nullptr, key_and_iv.data(),
                                            &key_and_iv[key_size], encrypt ? 1 : 0) == 1 &&
                              EVP_CIPHER_CTX_set_padding(context.get(), 0) == 1 &&
                              EVP_CipherUpdate(context.get(), output.data(), &size, input.data(), size) == 1,
                          "run the key's cipher");
        return output;
    }
};

/// For Ed25519 the seed and the public key; for P-256 the scalar as a signed number, in as few bytes as can
/// be.
KeyFile take_ssh_secret(FieldReader& fields, Scheme scheme) {
    ByteView secret = fields.take_string();
    if (scheme == Scheme::p256) {
        if (secret.size() == 33 && declassified(secret[0]) == 0) secret = secret.subspan(1);
        fields.require(secret.size() <= 32, "the secret has the wrong length");
        return secret_key_file(scheme, joined<Secret>({Bytes(32 - secret.size()), secret}),
                               KeyFormat::openssh);
    }
    fields.require(secret.size() == 64, "the secret has the wrong length");
    KeyFile key = secret_key_file(scheme, secret.first(32), KeyFormat::openssh);
    check_public_half(key, secret.last(32));
    return key;
}

Secret write_ssh_secret(const SecretKey& key) {
    if (key.scheme() != Scheme::p256) return joined<Secret>({key.seed(), key.public_key().bytes()});
    auto number = joined<Secret>({Bytes{0}, key.seed()});
    // The file's length shows how many bytes go in any case.
    while (declassified((number[0] | number[1] >> 7) == 0)) number.erase(number.begin());
    return number;
}

/// A JWK's name serves where there is no comment.
const std::string& ssh_comment(const KeyFile& key) { return key.comment.empty() ? key.kid : key.comment; }

KeyFile read_openssh_private_part(ByteView bytes, bool encrypted) {
    FieldReader fields(bytes, "OpenSSH key");
    const ByteView check = fields.take(4);
    const bool checks_agree = same_bytes(check, fields.take(4));
    if (encrypted && !checks_agree) throw wrong_passphrase();
    fields.require(checks_agree, "its check numbers differ");
    const PublicKey stored = plain_key(take_ssh_key(fields));
    KeyFile key = take_ssh_secret(fields, stored.scheme());
    check_public_half(key, stored.bytes());
    key.encrypted = encrypted;
    key.comment = fields.take_text();
    std::uint8_t expected = 0;
    for (const std::uint8_t pad : declassify(fields.rest())) fields.require(pad == ++expected, "bad padding");
    return key;
}

}  // namespace

KeyFile read_openssh_secret(ByteView bytes, const KeyRequest& request) {
    FieldReader fields(bytes, "OpenSSH key");
    fields.require(fields.take_text(kOpensshMagic.size()) == kOpensshMagic, "its version is unknown");
    const std::string_view cipher = fields.take_text();
    const std::string_view kdf = fields.take_text();
    FieldReader kdf_options(declassify(fields.take_string()), "OpenSSH key");
    fields.require(fields.take_u32() == 1, "it does not hold exactly one key");
    const PublicKey outer_key = plain_key(read_ssh_blob(fields.take_string()));
    request.accept(KeyType::secret_key);
    ByteView private_part = fields.take_string();

    const bool encrypted = cipher != "none";
    fields.require(kdf == (encrypted ? "bcrypt" : "none"), "its key derivation function is unknown");
    Secret plain;
    if (encrypted) {
        const SshEncryption encryption{ssh_cipher(cipher), kdf_options.take_string(), kdf_options.take_u32()};
        fields.require(encryption.rounds != 0 && !private_part.empty() && private_part.size() % 16 == 0,
                       "its encryption is inconsistent");
        check_kdf_cost(encryption.rounds, kMostBcryptRounds, "bcrypt rounds");
        plain = encryption.run(private_part, request.passphrase(), false);
        private_part = plain;
    }
    fields.finish();
    KeyFile key = read_openssh_private_part(private_part, encrypted);
    check_public_half(key, outer_key.bytes());
    return key;
}

Bytes write_openssh_line(const KeyFile& key) {
    const std::string comment = ssh_comment(key).empty() ? "" : " " + printable(ssh_comment(key));
    const Bytes blob = write_ssh_blob({key.public_key});
    return joined<Bytes>({bytes_of(ssh_type_of(blob)), bytes_of(" "), encode_base64<Bytes>(blob),
                          bytes_of(comment), bytes_of("\n")});
}

Secret write_openssh_secret(const KeyFile& key, ByteView passphrase) {
    const bool encrypted = !passphrase.empty();
    std::array<std::uint8_t, 4> check;
    fill_random(check);
    const Bytes blob = write_ssh_blob({key.public_key});
    auto private_part = joined<Secret>(
        {check, check, blob,
         ssh_strings<Secret>({write_ssh_secret(*key.secret_key), bytes_of(ssh_comment(key))})});
    for (std::uint8_t pad = 1; private_part.size() % (encrypted ? 16 : 8) != 0; ++pad)
        private_part.push_back(pad);

    Bytes kdf_options;
    if (encrypted) {
        std::array<std::uint8_t, 16> salt;
        fill_random(salt);
        kdf_options = joined<Bytes>({ssh_strings<Bytes>({salt}), big_endian_u32(kOpensshRounds)});
        private_part =
            SshEncryption{EVP_aes_256_ctr(), salt, kOpensshRounds}.run(private_part, passphrase, true);
    }
    const auto header = ssh_strings<Bytes>(
        {bytes_of(encrypted ? "aes256-ctr" : "none"), bytes_of(encrypted ? "bcrypt" : "none"), kdf_options});
    const auto keys = ssh_strings<Secret>({blob, private_part});
    return armor<Secret>("OPENSSH PRIVATE KEY",
                         joined<Secret>({bytes_of(kOpensshMagic), header, big_endian_u32(1), keys}), 70);
}

}  // namespace edhs
