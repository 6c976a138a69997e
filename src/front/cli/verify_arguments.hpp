// The command line of `edhs verify`.
#pragma once

#include "cli/keyring_options.hpp"
#include "cli/options.hpp"
#include "cli/signature_options.hpp"
#include "trust/beside.hpp"

namespace edhs::cli {

struct VerifyArguments {
    Texts files;
    KeyringOptions keys;
    SignatureOptions signature;
    Text suffix;

    // What a signature must be like.
    DomainOptions domain;
    PolicyOption policy;
    Text method, name_space;
    bool no_legacy = false;

    bool embedded = false, force = false;
    Text output;

    bool check = false, ignore_missing = false;
    Text folder, list, root;
    ThreadsOption threads;

    bool json = false, quiet = false;

    void describe(Usage& usage);
    /// Throws for flags that do not go together.
    void check_flags() const;
    /// Throws if two inputs are stdin, or if an output is an input.
    void check_paths() const;

    /// Removes the first FILE, which is stdin if there is none.
    std::string take_first_file();
    [[nodiscard]] Suffixes suffixes() const { return suffix ? Suffixes{*suffix} : usual_suffixes(); }
    /// For keys of `scheme`. The context lives in this object.
    [[nodiscard]] CheckOptions check_options_for(Scheme scheme);

    /// Runs `step(Message, path)` on the signature that was given, which may be too long to hold.
    template <class Step>
    auto with_signature(Step step) const {
        std::optional<InputFile> file;
        const Bytes text = signature.is_inline() ? signature.text() : Bytes();
        const Message given = signature.is_inline() ? Message(text) : file.emplace(signature.paths().front());
        return naming_content(signature.name(), [&] { return step(given, signature.name()); });
    }
};

}  // namespace edhs::cli
