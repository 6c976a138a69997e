#pragma once

#include "cli/command.hpp"
#include "edhs/error.hpp"
#include "edhs/secret.hpp"

namespace edhs::cli {

/// Keeps the whole process out of core dumps, even those piped to a collector, and away from debuggers.
void protect_process();

/// A whole file or stdin, read straight into locked memory. It may have `limit` bytes, as a `what`.
Secret read_secret_file(const std::string& path, std::size_t limit, std::string_view what);

/// The value of the environment variable `name`, which `flag` named.
Secret read_secret_variable(const std::string& name, std::string_view flag);

/// --passphrase-file and --passphrase-env. Without either, the terminal is asked, if there is one.
class PassphraseOptions {
public:
    void describe(Usage& usage);

    /// The file, if one was named.
    [[nodiscard]] Texts paths() const { return file_ ? Texts{*file_} : Texts{}; }

    /// Runs `read(ask)`, where `ask` gives the passphrase of the key `name`. OpenSSL takes a file's first
    /// line byte for byte, with the CR of a CRLF; so if the passphrase is wrong and that line is another, it
    /// is tried too.
    template <class Reader>
    auto open(const std::string& name, Reader read) {
        try {
            return read([&] { return existing(name); });
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::wrong_passphrase || !exact_line_) throw;
            return read([&] { return *exact_line_; });
        }
    }
    /// One to encrypt a key with: never empty, and typed twice.
    Secret fresh();

    /// Throws if a flag was given and its passphrase was never needed; `why` says why not.
    void refuse_if_unused(const std::string& why, const std::string& hint) const;

private:
    const std::optional<Secret>& from_flags();
    Secret existing(const std::string& name);

    Text file_, variable_;
    std::optional<Secret> value_;
    std::optional<Secret> exact_line_;  // Where it differs from the value.
};

}  // namespace edhs::cli
