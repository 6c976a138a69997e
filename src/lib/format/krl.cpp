#include "format/krl.hpp"

#include <openssl/sha.h>

#include <optional>

#include "format/fields.hpp"
#include "hash/sha2.hpp"
#include "system/libcrypto.hpp"

namespace edhs {
namespace {

constexpr std::string_view kKrlMagic{"SSHKRL\n\0", 8};
constexpr const char* kKrlName = "revocation list";

enum class KrlSection : std::uint8_t {
    certificates = 1,
    keys = 2,
    sha1 = 3,
    signature = 4,
    sha256 = 5,
    extension = 255,
};

/// Strings up to the end, each of `size` bytes if that is given.
void take_krl_strings(FieldReader section, std::optional<std::size_t> size, std::set<std::string>& out) {
    while (!section.rest().empty()) {
        const ByteView string = section.take_string();
        section.require(string.size() == size.value_or(string.size()), "a fingerprint has the wrong length");
        out.emplace(text_of(string));
    }
}

void skip_krl_certificates(FieldReader section) {
    section.take_string();  // The authority.
    section.take_string();
    while (!section.rest().empty()) {
        section.take(1);
        section.take_string();
    }
}

}  // namespace

bool Krl::lists(ByteView blob) const {
    if (blobs.contains(std::string(text_of(blob)))) return true;
    if (!sha256.empty() && sha256.contains(std::string(text_of(Sha256::of(blob))))) return true;
    if (sha1.empty()) return false;
    Bytes digest(SHA_DIGEST_LENGTH);
    require_libcrypto(SHA1(blob.data(), blob.size(), digest.data()) != nullptr, "compute SHA-1");
    return sha1.contains(std::string(text_of(digest)));
}

bool is_krl(ByteView saved) { return text_of(saved).starts_with(kKrlMagic.substr(0, 6)); }

Krl read_krl(ByteView saved) {
    FieldReader fields(saved, kKrlName);
    fields.require(fields.take_text(kKrlMagic.size()) == kKrlMagic, "it was changed as if it were text");
    fields.require(fields.take_u32() == 1, "its version is unknown");
    fields.take(24);       // Its own number, its date and its flags.
    fields.take_string();  // Reserved.
    fields.take_string();  // A comment.

    Krl krl;
    while (!fields.rest().empty()) {
        const auto type = static_cast<KrlSection>(fields.take(1).front());
        FieldReader section(fields.take_string(), kKrlName);
        switch (type) {
            case KrlSection::certificates: skip_krl_certificates(section); break;
            case KrlSection::keys: take_krl_strings(section, std::nullopt, krl.blobs); break;
            case KrlSection::sha1: take_krl_strings(section, SHA_DIGEST_LENGTH, krl.sha1); break;
            case KrlSection::sha256: take_krl_strings(section, 32, krl.sha256); break;
            case KrlSection::signature: fields.take_string(); break;  // ssh-keygen never writes one.
            case KrlSection::extension:
                section.take_string();
                section.require(section.take(1).front() == 0, "it has a critical extension");
                break;
            default: fields.require(false, "it has a section of an unknown type");
        }
    }
    return krl;
}

}  // namespace edhs
