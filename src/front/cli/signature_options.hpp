// The options by which commands take and write signatures.
#pragma once

#include "cli/command.hpp"
#include "format/protocol.hpp"

namespace edhs::cli {

/// Which signature formats a command knows.
enum class Formats : std::uint8_t { text, bare, all };

/// The text of a signature's file.
Bytes read_signature_text(const std::string& path);

/// --format or --sig-format.
class SignatureFormatOption {
public:
    void describe_output(Usage& usage, Formats formats = Formats::bare);  ///< --format
    void describe_input(Usage& usage, Formats formats = Formats::bare);   ///< --sig-format
    void describe_for_payload(Usage& usage);  ///< --sig-format raw, which only lets a key cross over.

    [[nodiscard]] bool given() const { return name_.has_value(); }
    [[nodiscard]] std::optional<SignatureFormat> format() const;

    /// A bare signature as a whole file; one line of hex by default.
    [[nodiscard]] Bytes encode(ByteView signature, Scheme scheme) const;

private:
    Text name_;
};

/// -s, -S and --sig-format.
class SignatureOptions {
public:
    void describe(Usage& usage, Formats formats = Formats::bare);

    [[nodiscard]] bool given() const { return file_ || text_; }
    [[nodiscard]] bool is_inline() const { return text_.has_value(); }
    [[nodiscard]] const SignatureFormatOption& format() const { return format_; }
    /// The file, if one was named, for `refuse_shared_stdin` and `refuse_to_overwrite`.
    [[nodiscard]] Texts paths() const { return file_ ? Texts{*file_} : Texts{}; }
    /// What to call it in messages.
    [[nodiscard]] std::string name() const { return !file_ ? "-S" : *file_ == "-" ? "stdin" : *file_; }

    /// Takes the signature from a file that was named in another way.
    void name_file(const std::string& path) { file_ = path; }

    /// Throws unless exactly one of -s and -S was given.
    void require_one() const;
    /// The text as it was given.
    [[nodiscard]] Bytes text() const;

private:
    Text file_, text_;
    SignatureFormatOption format_;
};

}  // namespace edhs::cli
