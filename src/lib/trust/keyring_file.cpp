#include "trust/keyring_file.hpp"

#include <sodium.h>

#include <algorithm>
#include <utility>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "edhs/verify.hpp"
#include "format/armor.hpp"
#include "format/key_formats.hpp"
#include "format/openssh_line.hpp"
#include "format/ssh_blob.hpp"
#include "trust/joined_revocations.hpp"
#include "trust/lines.hpp"

namespace edhs {
namespace {

constexpr std::size_t kMinisignKeyDigits = 56, kFewestKeyDigits = 43;

bool is_remark(std::string_view line) { return trimmed_start(line).starts_with('#'); }

bool is_minisign_key_line(std::string_view line) {
    take_revoked_marker(line);
    line = trimmed(line);
    return line.size() == kMinisignKeyDigits && line.starts_with("RW");
}

/// What follows the remarks at the start. A raw key may begin with #, but is as good as never UTF-8.
std::string_view after_remarks(std::string_view text) {
    if (!is_remark(text) || !is_utf8(text)) return text;
    while (is_remark(text)) take_line(text);
    return trimmed_start(without_byte_order_mark(trimmed_start(text)));
}

/// A file that was cut short or zeroed may have just the length of a key without a frame, and would then
/// revoke nothing. Few such bytes are a point that a signer could have.
void refuse_stump(const TrustedKey& key) {
    constexpr KeyFormat kUnframed[] = {KeyFormat::raw, KeyFormat::hex, KeyFormat::base64, KeyFormat::base58};
    if (std::ranges::count(kUnframed, key.format) == 0) return;
    const PublicKey& point = key.public_key;
    if (point.scheme() == Scheme::ed25519) {
        if (crypto_core_ed25519_is_valid_point(point.bytes().data()) == 1) return;
    } else {
        Bytes signature(signature_size(point.scheme()));
        signature[0] = signature[32] = 1;
        const Verdict verdict = verify(point, signature, {});
        if (verdict != Verdict::key_not_on_curve && verdict != Verdict::key_not_canonical &&
            verdict != Verdict::key_small_order)
            return;
    }
    throw Error(ErrorKind::malformed, "it has the length of a key, but no signer has such a key",
                "check that the file is whole; to revoke these very bytes, give them as PEM");
}

/// Reads one file.
class KeyringReader {
public:
    KeyringReader(KeyReadOptions options, ReadTo purpose) : options_(std::move(options)), purpose_(purpose) {}

    KeySet read(ByteView saved) && {
        const bool binary = options_.format == KeyFormat::der || options_.format == KeyFormat::raw;
        const std::string text = binary ? std::string() : decode_text(saved);
        const std::string_view body = after_remarks(text);
        if (body.size() != text.size()) saved = bytes_of(body);
        if (!read_many(text, body)) add_or_pass_over([&] { return one_key(saved, body); });
        std::ranges::move(joined_, std::back_inserter(set_.keys));
        if (!set_.keys.empty() || purpose_ == ReadTo::revoke) return std::move(set_);

        if (set_.passed_over.empty())
            throw Error(ErrorKind::malformed, "the file holds no key", "check its name");
        const Error& first = set_.passed_over.front().reason;
        if (set_.passed_over.size() == 1) throw Error(first);
        throw Error(ErrorKind::unsupported,
                    "none of its " + std::to_string(set_.passed_over.size()) +
                        " keys can be used; of the first: " + first.what(),
                    first.hint());
    }

private:
    /// False unless `text` is in a format that can hold many keys. `body` lacks its first remarks.
    bool read_many(std::string_view text, std::string_view body) {
        std::size_t remarks = 0, minisign_keys = 0;
        bool has_marked_key = false;
        for_each_line(text, [&](std::string_view line) {
            if (is_remark(line)) ++remarks;
            if (is_remark(line)) revoke_joined(line);
            if (!is_minisign_key_line(line)) return;
            ++minisign_keys;
            has_marked_key |= take_revoked_marker(line);
        });
        if (remarks > 0 && body.empty()) return true;

        const std::string_view start = trimmed_start(body);
        const bool is_commented = start.starts_with(kUntrustedComment);
        if (!is_commented && find_armor(text) != std::string_view::npos) return read_blocks(text);
        if (minisign_keys > 1 || has_marked_key || (minisign_keys == 1 && remarks > 0)) {
            read_minisign_lines(text);
        } else if (start.starts_with('{') && (has_marker(start, "\"keys\"") || looks_like_jwk(start))) {
            read_jwks(start);
        } else if (!is_commented && looks_like_openssh_line(text)) {
            for_each_line(text, [&](std::string_view line) {
                if (!is_remark(line)) add_ssh_line(parse_ssh_line(line));
            });
        } else {
            return false;
        }
        return true;
    }

    void revoke_joined(std::string_view comment) {
        if (is_within_comment_) return;
        for (const std::string_view tail : joined_revocations(trimmed(comment), purpose_)) {
            try {
                KeyringReader reader({}, ReadTo::revoke);
                reader.is_within_comment_ = true;
                for (TrustedKey& key : std::move(reader).read(bytes_of(tail)).keys)
                    joined_.emplace_back(std::move(key)).revoked = true;
            } catch (const Error&) {
                continue;  // It is no key, but the comment's own end.
            }
        }
    }

    [[nodiscard]] TrustedKey one_key(ByteView saved, std::string_view text) const {
        TrustedKey key = trusted_key(read_public_key(saved, options_));
        if (purpose_ == ReadTo::revoke) refuse_stump(key);
        key.says_minisign = key.format == KeyFormat::minisign &&
                            (options_.format || trimmed_start(text).starts_with(kUntrustedComment));
        return key;
    }

    /// `read` gives a key, or throws. Returns false if the key is of an algorithm that edhs lacks.
    template <class Reader>
    bool add_or_pass_over(Reader read) {
        try {
            set_.keys.push_back(read());
            return true;
        } catch (const Error& error) {
            if (purpose_ == ReadTo::revoke ? !is_other_algorithm(error)
                                           : error.kind() != ErrorKind::unsupported)
                throw;
            set_.passed_over.push_back({error});
            return false;
        }
    }

    void add_ssh_line(const SshLine& line) {
        // As in OpenSSH, to revoke a certificate by its line is to revoke its key.
        const bool revokes = line.is_revoked || purpose_ == ReadTo::revoke;
        revoke_joined(line.comment);
        const std::optional<SshCertificate> certificate =
            revokes ? read_ssh_certificate(line.blob) : std::nullopt;
        const Bytes& blob = certificate ? certificate->key : line.blob;
        const auto read = [&] {
            if (line.is_authority && !revokes) {
                throw Error(ErrorKind::unsupported,
                            "this key is a cert-authority, and edhs does not check SSH certificates",
                            "list the signers' own keys, or verify with ssh-keygen");
            }
            const SshKey found = read_ssh_blob(blob);
            check_as_named({.public_key = found.key, .format = KeyFormat::openssh}, options_);
            TrustedKey key{.public_key = found.key,
                           .format = KeyFormat::openssh,
                           .principals = std::string(line.principals),
                           .label = std::string(line.comment),
                           .namespaces = line.namespaces,
                           .application = found.application,
                           .valid_after = line.valid_after,
                           .valid_before = line.valid_before,
                           .revoked = revokes};
            if (line.expiry)
                key.valid_before = std::min(*line.expiry, line.valid_before.value_or(Time::max()));
            return key;
        };
        if (add_or_pass_over(read)) return;
        PassedOverKey& key = set_.passed_over.back();
        key.principals = line.principals;
        key.label = line.comment;
        key.ssh_blob = blob;
        key.is_authority = line.is_authority;
        key.revoked = revokes;
    }

    /// Each key is a line of base64, which its comment may stand before.
    void read_minisign_lines(std::string_view text) {
        std::string_view comment;
        const auto lacks_key = [] {
            return Error(ErrorKind::malformed, "a comment has no key after it", "copy the file again");
        };
        for_each_line(text, [&](std::string_view line) {
            line = trimmed(line);
            if (is_remark(line)) return;
            if (line.starts_with(kUntrustedComment)) {
                if (!std::exchange(comment, line).empty()) throw lacks_key();
                return;
            }
            if (!is_minisign_key_line(line)) {
                throw Error(ErrorKind::malformed,
                            "this is not a public key of minisign or signify, as the others are",
                            "give each kind a file of its own");
            }
            const bool revoked = take_revoked_marker(line);
            const std::string file = std::string(comment) + "\n" + std::string(line);
            TrustedKey& key = set_.keys.emplace_back(one_key(bytes_of(file), file));
            key.revoked = revoked;
            take_prefix(comment, kUntrustedComment);
            key.label = trimmed(std::exchange(comment, {}));
        });
        if (!comment.empty()) throw lacks_key();
    }

    /// Text around PEM blocks is not read, so it must not seem to say anything about keys.
    void check_between_blocks(std::string_view text) const {
        while (!text.empty()) {
            std::string_view line = trimmed(take_line(text));
            if (is_remark(line)) continue;
            const auto refuse = [](const std::string& what) {
                return Error(ErrorKind::ambiguous, what + " stands among PEM blocks",
                             "give each kind a file of its own");
            };
            if (looks_like_openssh_line(line)) throw refuse("an SSH key");
            if (is_minisign_key_line(line)) throw refuse("a minisign or signify key");
            if (take_revoked_marker(line)) throw refuse("@revoked, which is for keys of one line,");
            const bool is_digits = line.size() >= kFewestKeyDigits && line.find_first_of(" :") == line.npos;
            if (purpose_ == ReadTo::revoke &&
                (is_digits || !is_utf8(line) || has_marker(line, "-----") || has_marker(line, "\"kty\"")))
                throw refuse("a damaged block, or another kind of key,");
        }
    }

    /// To trust, a certificate after the first block belongs to a chain: it vouches for the first key, not
    /// for messages.
    bool read_blocks(std::string_view text) {
        std::vector<std::string_view> blocks;
        for (std::size_t begin = 0; (begin = find_armor(text)) != std::string_view::npos;) {
            check_between_blocks(text.substr(0, begin));
            const std::string_view from_begin = text = text.substr(begin);
            const std::string_view label = take_armored(text).value().label;
            const bool counts = purpose_ == ReadTo::revoke ? label != "EC PARAMETERS"
                                                           : label.ends_with("PUBLIC KEY") ||
                                                                 (label == "CERTIFICATE" && blocks.empty());
            if (counts) {
                blocks.push_back(from_begin.substr(0, from_begin.size() - text.size()));
            } else if (label == "CERTIFICATE") {
                const char* cause = "a certificate after the first block is taken for part of a chain";
                set_.passed_over.push_back({Error(ErrorKind::ambiguous, cause)});
            }
        }
        check_between_blocks(text);
        if (blocks.size() < 2) return false;
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            in_file("key " + std::to_string(i + 1),
                    [&] { return add_or_pass_over([&] { return one_key(bytes_of(blocks[i]), {}); }); });
        }
        return true;
    }

    void read_jwks(std::string_view text) {
        if (!find_jwk_secret(text).empty()) throw secret_for_public();
        set_ = read_jwk_set(text, purpose_);
        for (const TrustedKey& key : set_.keys) {
            if (!key.revoked) check_as_named({.public_key = key.public_key, .format = key.format}, options_);
        }
    }

    KeyReadOptions options_;
    ReadTo purpose_;
    bool is_within_comment_ = false;
    KeySet set_;
    std::vector<TrustedKey> joined_;
};

}  // namespace

void check_keyring_size(ByteView saved) {
    if (saved.size() <= kKeyringTextLimit) return;
    throw Error(ErrorKind::limit,
                "the limit for a file of keys is " + std::to_string(kKeyringTextLimit) + " bytes");
}

KeySet read_keyring_file(ByteView saved, const KeyReadOptions& options, ReadTo purpose) {
    check_keyring_size(saved);
    return KeyringReader(options, purpose).read(saved);
}

}  // namespace edhs
