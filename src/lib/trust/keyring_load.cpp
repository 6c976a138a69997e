// The members of `Keyring` that read files, and so are not built for WebAssembly.
#include "edhs/files.hpp"
#include "format/key_formats.hpp"
#include "format/krl.hpp"
#include "format/ssh_blob.hpp"
#include "trust/keyring_file.hpp"
#include "trust/ssh_revocations.hpp"

namespace edhs {
namespace {

class KrlRevocations final : public Keyring::SshRevocations {
public:
    explicit KrlRevocations(Krl krl) : krl_(std::move(krl)) {}

    [[nodiscard]] bool lists(const TrustedKey& key) const override {
        try {
            return krl_.lists(write_ssh_blob({key.public_key})) ||
                   (key.application && krl_.lists(write_ssh_blob({key.public_key, key.application})));
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::malformed || key.public_key.bytes().size() != 33) throw;
            return false;  // It is no curve point, and so verifies nothing.
        }
    }

    [[nodiscard]] bool lists_blob(ByteView blob) const override { return krl_.lists(blob); }

private:
    Krl krl_;
};

/// The keys that a KRL spells out, of the algorithms that edhs has.
std::vector<TrustedKey> keys_in(const Krl& krl) {
    std::vector<TrustedKey> keys;
    for (const std::string& text : krl.blobs) {
        const ByteView blob = bytes_of(text);
        try {
            keys.push_back({read_ssh_blob(blob).key, KeyFormat::openssh});
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::unsupported) throw;
        }
    }
    return keys;
}

/// `options` describe the trusted keys, and those that are revoked may be of another format or scheme.
KeySet read_revoked_keys(ByteView text, const KeyReadOptions& options) {
    try {
        if (options.format || options.scheme) return read_keyring_file(text, options, ReadTo::revoke);
    } catch (const Error&) {
        return read_keyring_file(text, {}, ReadTo::revoke);
    }
    return read_keyring_file(text, {}, ReadTo::revoke);
}

Bytes read_keys_file(InputFile& file) { return file.read_all(kKeyringTextLimit, "file of keys"); }

}  // namespace

std::size_t Keyring::add(ByteView text, const std::string& origin, const KeyReadOptions& options) {
    if (is_krl(text)) {
        throw Error(ErrorKind::malformed, "this is OpenSSH's list of revoked keys, not of trusted ones",
                    "give it as the revoked keys");
    }
    return add(read_keyring_file(text, options, ReadTo::trust), origin);
}

std::size_t Keyring::add_file(const std::string& path, const KeyReadOptions& options) {
    InputFile file(path);
    const Bytes text = read_keys_file(file);
    return in_file(file.name(), [&] { return add(text, file.name(), options); });
}

void Keyring::revoke(ByteView text, const std::string& origin, const KeyReadOptions& options) {
    check_keyring_size(text);
    if (trimmed(text_of(text)).empty()) {
        throw Error(ErrorKind::malformed, "the list of revoked keys is empty, as after a failed download",
                    "if no key is revoked, write a line such as '# none'");
    }
    Krl krl = is_krl(text) ? read_krl(text) : Krl();
    KeySet set = is_krl(text) ? KeySet{keys_in(krl)} : read_revoked_keys(text, options);
    for (TrustedKey& key : set.keys) {
        key.origin = origin;
        remember_revoked(std::move(key));
    }
    for (PassedOverKey& key : set.passed_over) {
        key.revoked = true;
        passed_over_.push_back(std::move(key));
    }
    if (is_krl(text)) ssh_revocations_.push_back(std::make_shared<KrlRevocations>(std::move(krl)));
    mark_revoked(0);
}

void Keyring::revoke_file(const std::string& path, const KeyReadOptions& options) {
    InputFile file(path);
    const Bytes text = read_keys_file(file);
    in_file(file.name(), [&] { revoke(text, file.name(), options); });
}

Keyring load_keyring(const std::string& path, const KeyReadOptions& options) {
    Keyring keyring;
    keyring.add_file(path, options);
    return keyring;
}

}  // namespace edhs
