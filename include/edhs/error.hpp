#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace edhs {

/// What went wrong, for a caller that must act on it. Later releases may add kinds at the end.
enum class ErrorKind : std::uint8_t {
    malformed,          ///< The input is not what it should be.
    ambiguous,          ///< The input can be read in more than one way, and the caller must name one.
    unsupported,        ///< The input is well formed, but of a kind that edhs or this CPU cannot use.
    bad_argument,       ///< Options that contradict each other, or that the scheme or format has no use for.
    wrong_protocol,     ///< A signature of another protocol than its key calls for.
    passphrase_needed,  ///< The key is encrypted, and no passphrase was given.
    wrong_passphrase,
    limit,     ///< A size, depth or memory limit would be passed.
    read,      ///< A file or device could not be read.
    write,     ///< A file, device or database could not be written.
    exists,    ///< An output is there already, and may not be replaced.
    changed,   ///< An input changed while it was in use.
    internal,  ///< The system or a library failed.
};

/// A change to the call that would mend an error, for a front end to put in the words of its own flags or
/// arguments. Later releases may add more at the end.
enum class Remedy : std::uint8_t {
    none,
    give_public_key,
    generate_key,
    take_public_half,  ///< A secret key stands where a public key belongs.
    name_key_format,
    detect_key_format,  ///< The format that was named is not the key's.
    name_key_type,
    name_scheme,
    detect_scheme,
    give_inline,  ///< A path stands where text belongs.
    name_signature_format,
    detect_signature_format,
    name_output_format,
    verify_container,  ///< A minisign, signify or SSH signature stands where a bare one belongs.
    name_namespace,
    drop_namespace,
    read_embedded,
    read_detached,
    recover_signature,  ///< The signature may be truncated.
    raise_max_bits,
    drop_fold,
    lower_memory,
    build_table,
    name_root,
    keep_under_root,
    name_field,
    name_payload_encoding,
    unpack_many,
    raise_timeout,
    add_fold,
    verify_token,
    name_signature,  ///< No signature lies beside the file.
    name_accepted,   ///< A gate needs prefixes, or a context.
    create_database,
};

/// Malformed input, a limit, or a failed system call. An invalid signature is a `Verdict`, never an `Error`.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& cause, std::string hint = {})
        : std::runtime_error(cause), hint_(std::move(hint)), kind_(kind) {}

    [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

    /// What to do about it; may be empty.
    [[nodiscard]] const std::string& hint() const noexcept { return hint_; }

    [[nodiscard]] Remedy remedy() const noexcept { return remedy_; }
    /// The value that the remedy suggests, such as a format's name; may be empty.
    [[nodiscard]] const std::string& remedy_value() const noexcept { return remedy_value_; }

    /// This error, with a remedy: `throw Error(...).with(Remedy::raise_max_bits, "56")`.
    [[nodiscard]] Error with(Remedy remedy, std::string value = {}) const {
        Error error = *this;
        error.remedy_ = remedy;
        error.remedy_value_ = std::move(value);
        return error;
    }

    /// This error, with "NAME: " before its cause.
    [[nodiscard]] Error in(const std::string& name) const {
        return Error(kind_, name + ": " + what(), hint_).with(remedy_, remedy_value_);
    }

private:
    std::string hint_;
    std::string remedy_value_;
    ErrorKind kind_;
    Remedy remedy_ = Remedy::none;
};

}  // namespace edhs
