// The keys of minisign and signify: a comment line, and then one of these in base64.
//
//     public           "Ed" id(8) key(32)
//     minisign secret  "Ed" kdf(2) "B2" salt(32) ops(8) memory(8) masked[id(8) seed(32) key(32) checksum(32)]
//     signify secret   "Ed" "BK" rounds(4) salt(16) checksum(8) id(8) masked[seed(32) key(32)]
#include <sodium.h>

#include <algorithm>

#include "base/random.hpp"
#include "base/uint.hpp"
#include "format/bcrypt_pbkdf.hpp"
#include "format/encoding.hpp"
#include "format/fields.hpp"
#include "format/key_formats.hpp"
#include "hash/sha2.hpp"
#include "system/secret_hash.hpp"

namespace edhs {
namespace {

constexpr std::string_view kNoKdf{"\0\0", 2};
// The two tools' own defaults.
constexpr std::uint64_t kScryptOperations = 1 << 25;
constexpr std::uint64_t kScryptMemory = 1 << 30;
constexpr std::uint32_t kSignifyRounds = 42;

void apply_mask(Secret& bytes, const Secret& mask) {
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] ^= mask[i];
}

Secret scrypt_mask(ByteView passphrase, ByteView salt, std::uint64_t operations, std::uint64_t memory) {
    Secret mask(104);
    if (crypto_pwhash_scryptsalsa208sha256(mask.data(), mask.size(),
                                           passphrase.empty() ? "" : text_of(passphrase).data(),
                                           passphrase.size(), salt.data(), operations, memory) != 0) {
        throw Error(ErrorKind::limit,
                    "out of memory: the key's passphrase needs " + std::to_string(memory >> 20) + " MiB",
                    "free that much, or keep the key in another format");
    }
    return mask;
}

Secret minisign_checksum(ByteView id_and_pair) {
    const auto input = joined<Secret>({bytes_of("Ed"), id_and_pair});
    Secret checksum(32);
    crypto_generichash(checksum.data(), checksum.size(), input.data(), input.size(), nullptr, 0);
    return checksum;
}

Secret signify_checksum(ByteView pair) {
    Secret digest(64);
    SecretSha512().update(pair).finish(std::span(digest).first<64>());
    digest.resize(8);
    return digest;
}

KeyFile key_of_pair(ByteView id, ByteView pair, KeyFormat format, bool encrypted) {
    KeyFile key = secret_key_file(Scheme::ed25519, pair.first(32), format);
    check_public_half(key, pair.last(32));
    key.id = key_id_from(declassify(id));
    key.encrypted = encrypted;
    return key;
}

KeyFile read_minisign_secret(FieldReader fields, const KeyRequest& request) {
    const std::string_view kdf = fields.take_text(2);
    const bool encrypted = kdf == "Sc";
    fields.require((encrypted || kdf == kNoKdf) && fields.take_text(2) == "B2", "its algorithms are unknown");
    const ByteView salt = declassify(fields.take(32));
    const auto [operations, memory] = UInt<2>::load(declassify(fields.take(16)).data()).w;
    auto body = joined<Secret>({fields.rest()});
    if (encrypted) {
        check_kdf_cost(operations, 4 * kScryptOperations, "scrypt operations");
        check_kdf_cost(memory, kScryptMemory, "bytes of memory");
        apply_mask(body, scrypt_mask(request.passphrase(), salt, operations, memory));
    }
    const ByteView id_and_pair = ByteView(body).first(72);
    const ByteView checksum = ByteView(body).last(32);
    if (!same_bytes(checksum, minisign_checksum(id_and_pair))) {
        if (encrypted) throw wrong_passphrase();
        fields.require(same_bytes(checksum, Bytes(32)),
                       "its checksum is wrong");  // minisign 0.11 writes none.
    }
    return key_of_pair(id_and_pair.first(8), id_and_pair.last(64), KeyFormat::minisign, encrypted);
}

KeyFile read_signify_secret(FieldReader fields, const KeyRequest& request) {
    fields.require(fields.take_text(2) == "BK", "its algorithms are unknown");
    const std::uint32_t rounds = fields.take_u32();
    const ByteView salt = declassify(fields.take(16));
    const ByteView checksum = fields.take(8);
    const ByteView id = fields.take(8);
    auto pair = joined<Secret>({fields.rest()});
    check_kdf_cost(rounds, kMostBcryptRounds, "bcrypt rounds");
    if (rounds != 0) apply_mask(pair, bcrypt_pbkdf(request.passphrase(), salt, rounds, pair.size()));
    const bool intact = same_bytes(checksum, signify_checksum(pair));
    if (!intact && rounds != 0) throw wrong_passphrase();
    fields.require(intact, "its checksum is wrong");
    return key_of_pair(id, pair, KeyFormat::signify, rounds != 0);
}

template <class Buffer>
Buffer with_comment(const std::string& comment, ByteView bytes) {
    return joined<Buffer>({bytes_of(kUntrustedComment), bytes_of(" " + comment + "\n"),
                           encode_base64<Buffer>(bytes), bytes_of("\n")});
}

}  // namespace

KeyId key_id_from(ByteView bytes) {
    KeyId id;
    std::copy_n(bytes.begin(), id.size(), id.begin());
    return id;
}

KeyId id_of(const KeyFile& key) { return key.id ? *key.id : key_id_from(Sha256::of(key.public_key.bytes())); }

std::string id_text(const KeyId& id) {
    std::string text = to_hex(Bytes(id.rbegin(), id.rend()));
    for (char& c : text) c = c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c;
    return text;
}

KeyFile read_minisign_bytes(ByteView bytes, const KeyRequest& request) {
    FieldReader fields(bytes, "minisign or signify key");
    if (bytes.size() == 74)
        throw Error(ErrorKind::malformed, "this is a signature, not a key", "check the file's name");
    fields.require(fields.take_text(2) == "Ed", "its algorithm is unknown");
    if (bytes.size() == 158 || bytes.size() == 104) {
        request.accept(KeyType::secret_key);
        return bytes.size() == 158 ? read_minisign_secret(fields, request)
                                   : read_signify_secret(fields, request);
    }
    fields.require(bytes.size() == 42, "it has the wrong length");
    request.accept(KeyType::public_key);
    declassify(bytes);
    return {.public_key = PublicKey(Scheme::ed25519, bytes.last(32)),
            .format = request.options.format == KeyFormat::signify ? KeyFormat::signify : KeyFormat::minisign,
            .id = key_id_from(fields.take(8))};
}

template <class Buffer>
KeyFile read_commented_key(std::string_view text, const KeyRequest& request) {
    std::string_view comment = take_line(text);
    if (text.empty()) {  // The line end has become a space, or the two characters \n.
        const std::size_t start = std::min(find_marker(comment, " RW"), find_marker(comment, "\\nRW"));
        text = comment.substr(std::min(start, comment.size()));
        comment = comment.substr(0, start);
    }
    if (has_marker(text, kUntrustedComment))
        throw Error(ErrorKind::ambiguous, "the file holds more than one key", "give one of them");
    if (has_marker(text, "trusted comment:"))
        throw Error(ErrorKind::malformed, "this is a signature, not a key", "check the file's name");
    const std::optional<Buffer> bytes = decode_base64<Buffer>(text);
    if (!bytes)
        throw Error(ErrorKind::malformed, "the line after the comment is not base64", "copy the key again");
    KeyFile key = read_minisign_bytes(*bytes, request);
    if (!key.secret_key && !request.options.format && !has_marker(comment, "minisign")) {
        key.format = KeyFormat::signify;
    }
    return key;
}
template KeyFile read_commented_key<Bytes>(std::string_view, const KeyRequest&);
template KeyFile read_commented_key<Secret>(std::string_view, const KeyRequest&);

Bytes write_commented_public(const KeyFile& key, KeyFormat format) {
    const KeyId id = id_of(key);
    return with_comment<Bytes>(
        format == KeyFormat::minisign ? "minisign public key " + id_text(id) : "signify public key",
        joined<Bytes>({bytes_of("Ed"), id, key.public_key.bytes()}));
}

Secret write_minisign_secret(const KeyFile& key, ByteView passphrase) {
    const bool encrypted = !passphrase.empty();
    const auto id_and_pair = joined<Secret>({id_of(key), key.secret_key->seed(), key.public_key.bytes()});
    auto body = joined<Secret>({id_and_pair, minisign_checksum(id_and_pair)});
    std::array<std::uint8_t, 32> salt{};
    std::array<std::uint8_t, 16> costs{};
    if (encrypted) {
        fill_random(salt);
        UInt<2>{kScryptOperations, kScryptMemory}.store(costs.data());
        apply_mask(body, scrypt_mask(passphrase, salt, kScryptOperations, kScryptMemory));
    }
    return with_comment<Secret>(encrypted ? "minisign encrypted secret key" : "minisign secret key",
                                joined<Secret>({bytes_of("Ed"), bytes_of(encrypted ? "Sc" : kNoKdf),
                                                bytes_of("B2"), salt, costs, body}));
}

Secret write_signify_secret(const KeyFile& key, ByteView passphrase) {
    const std::uint32_t rounds = passphrase.empty() ? 0 : kSignifyRounds;
    auto pair = joined<Secret>({key.secret_key->seed(), key.public_key.bytes()});
    const Secret checksum = signify_checksum(pair);
    std::array<std::uint8_t, 16> salt;
    fill_random(salt);
    if (rounds != 0) apply_mask(pair, bcrypt_pbkdf(passphrase, salt, rounds, pair.size()));
    return with_comment<Secret>(
        "signify secret key",
        joined<Secret>({bytes_of("EdBK"), big_endian_u32(rounds), salt, checksum, id_of(key), pair}));
}

}  // namespace edhs
