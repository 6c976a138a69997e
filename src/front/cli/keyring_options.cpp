#include "cli/keyring_options.hpp"

#include <unistd.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/file_watch.hpp"
#include "cli/options.hpp"
#include "trust/rule.hpp"

namespace edhs::cli {

void RevokedOption::describe(Usage& usage) {
    usage.add({"-r,--revoked", "FILE", "Revoked keys, in any format or as OpenSSH's KRL; repeat it for more",
               &files_});
}

void RevokedOption::apply(Keyring& keyring, const KeyReadingOptions& reading) const {
    for (const std::string& path : files_) {
        refuse_inline_key(path, "put the revoked key in a file");
        keyring.revoke_file(path, {reading.format(), reading.scheme()});
    }
}

void KeyringOptions::describe(Usage& usage) {
    usage.add({"-p,--public-key", "FILE", "Public key, or a file of many; repeat it for more", &files_});
    usage.add({"-P,--public-key-text", "TEXT", "The same, given inline", &texts_});
    revoked_.describe(usage);
    usage.add({"--signer", "NAME", "Keep only the keys with this principal, kid or comment", &signer_});
    usage.add({"--at", "TIME", "Judge the keys' dates at this time (RFC 3339), not now", &at_});
    reading_.describe(usage);
}

Texts KeyringOptions::paths() const {
    Texts paths = files_;
    paths.insert(paths.end(), revoked_.paths().begin(), revoked_.paths().end());
    return paths;
}

std::optional<Time> KeyringOptions::at() const {
    if (!at_) return std::nullopt;
    return naming("--at", [&] { return parse_time(*at_); });
}

Keyring KeyringOptions::load_revoked() const {
    refuse_shared_stdin(paths());
    Keyring keyring;
    revoked_.apply(keyring, reading_);
    return keyring;
}

Keyring KeyringOptions::load() const {
    if (files_.empty() && texts_.empty()) {
        throw Error(ErrorKind::bad_argument, "no public key was given", "pass -p FILE or -P TEXT");
    }
    static_cast<void>(at());
    Keyring keyring = load_revoked();
    const KeyReadOptions options{reading_.format(), reading_.scheme()};
    for (const std::string& path : files_) {
        refuse_inline_key(path, "give a public key inline with -P");
        warn_of_unfinished_keygen(path);
        note_passed_over(keyring, path == "-" ? "stdin" : path, keyring.add_file(path, options));
    }
    for (std::size_t i = 0; i < texts_.size(); ++i) {
        const std::string name = texts_.size() == 1 ? "-P" : "-P #" + std::to_string(i + 1);
        try {
            note_passed_over(keyring, name,
                             naming(name, [&] { return keyring.add(bytes_of(texts_[i]), name, options); }));
        } catch (const Error&) {
            if (access(texts_[i].c_str(), F_OK) != 0) throw;
            throw Error(ErrorKind::malformed, name + ": this is a file's name or path, not its content")
                .with(Remedy::give_inline);
        }
    }
    if (signer_) keyring.keep_signer(*signer_);
    return keyring;
}

Keyring KeyringOptions::load_bare(std::optional<SignatureFormat> named, std::string_view flag) const {
    Keyring keyring = load();
    const auto is_foreign = [&](const TrustedKey& key) {
        return !TrustRule::takes(key, Protocol::bare, named);
    };
    const auto foreign = static_cast<std::size_t>(std::ranges::count_if(keyring.keys(), is_foreign));
    try {
        if (foreign == keyring.keys().size())
            require_key_takes(keyring.keys().front().format, SignatureFormat::hex, named);
    } catch (const Error& error) {
        throw Error(error.kind(), keyring.keys().front().origin + ": " + error.what(),
                    "to use it for those all the same, pass " + std::string(flag) +
                        ", or convert it with 'edhs key convert KEY --format pem'");
    }
    if (foreign != 0 && named) {
        note("passed over " + counted(foreign, "security key") + ", for SSH signatures alone");
    } else if (foreign != 0) {
        note("passed over " + counted(foreign, "key") + " of SSH, minisign or signify; " + std::string(flag) +
             " lets such keys take bare signatures");
    }
    return keyring;
}

void KeyringOptions::withdraw_from(Keyring& earlier) const {
    const KeyReadOptions options{reading_.format(), reading_.scheme()};
    read_each_file(revoked_.paths(), [&](const std::string& path) { earlier.revoke_file(path, options); });
    read_each_file(files_, [&](const std::string& path) {
        Keyring present;  // All that the file holds, as revocations, which are found in any encoding.
        try {
            const Keyring file = load_keyring(path, options);
            for (const TrustedKey& key : file.keys()) {
                if (!key.revoked) present.revoke(key.public_key);
            }
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::unsupported) throw;  // That is a sound file, with no key left.
        }
        for (const TrustedKey& key : earlier.keys()) {
            if (key.origin == path && !present.is_revoked(key.public_key)) earlier.revoke(key.public_key);
        }
    });
}

std::string signer_phrase(const TrustedKey& key) {
    return "the key " + key.origin + (key.signer().empty() ? "" : " (" + key.signer() + ")");
}

}  // namespace edhs::cli
