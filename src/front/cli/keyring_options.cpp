#include "cli/keyring_options.hpp"

#include <unistd.h>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "edhs/files.hpp"

namespace edhs::cli {

void KeyringOptions::describe(Usage& usage) {
    usage.add({"-p,--public-key", "FILE", "Public key, or a file of many; repeat it for more", &files_});
    usage.add({"-P,--public-key-text", "TEXT", "The same, given inline", &texts_});
    usage.add({"--signer", "NAME", "Keep only the keys with this principal, kid or comment", &signer_});
    usage.add({"--at", "TIME", "Judge the keys' dates at this time (RFC 3339), not now", &at_});
    reading_.describe(usage);
}

std::optional<Time> KeyringOptions::at() const {
    if (!at_) return std::nullopt;
    return naming("--at", [&] { return parse_time(*at_); });
}

Keyring KeyringOptions::load() const {
    if (files_.empty() && texts_.empty()) {
        throw Error(ErrorKind::bad_argument, "no public key was given", "pass -p FILE or -P TEXT");
    }
    refuse_shared_stdin(files_);
    static_cast<void>(at());
    Keyring keyring;
    const auto add = [&](const std::string& name, ByteView text) {
        const KeyReadOptions options{reading_.format(), reading_.scheme()};
        const std::size_t unusable = naming(name, [&] { return keyring.add(text, name, options); });
        if (unusable != 0) note(name + ": passed over " + counted(unusable, "key") + " that edhs cannot use");
    };
    for (const std::string& path : files_) {
        refuse_inline_key(path, "give a public key inline with -P");
        warn_of_unfinished_keygen(path);
        InputFile file(path);
        add(file.name(), file.read_all(kKeyringTextLimit, "file of keys"));
    }
    for (std::size_t i = 0; i < texts_.size(); ++i) {
        const std::string name = texts_.size() == 1 ? "-P" : "-P #" + std::to_string(i + 1);
        try {
            add(name, bytes_of(texts_[i]));
        } catch (const Error&) {
            if (access(texts_[i].c_str(), F_OK) != 0) throw;
            throw Error(ErrorKind::malformed, name + ": this is a file's name or path, not its content")
                .with(Remedy::give_inline);
        }
    }
    if (signer_) keyring.keep_signer(*signer_);
    return keyring;
}

Keyring KeyringOptions::load_bare(bool crossed_over, std::string_view flag) const {
    Keyring keyring = load();
    std::size_t foreign = 0;
    try {
        foreign = keyring.keep_bare(crossed_over);
    } catch (const Error& error) {
        throw Error(error.kind(), keyring.keys().front().origin + ": " + error.what(),
                    "to use it for those all the same, pass " + std::string(flag) +
                        ", or convert it with 'edhs key convert KEY --format pem'");
    }
    if (foreign != 0) {
        note("passed over " + counted(foreign, "key") + " of SSH, minisign or signify; " + std::string(flag) +
             " lets such keys take bare signatures");
    }
    return keyring;
}

std::string signer_phrase(const TrustedKey& key) {
    return "the key " + key.origin + (key.signer().empty() ? "" : " (" + key.signer() + ")");
}

std::string counted(std::size_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace edhs::cli
