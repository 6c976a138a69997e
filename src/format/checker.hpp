// Verification of signature files of any format, under any of several keys, many at a time.
#pragma once

#include "edhs/verify.hpp"
#include "format/envelope.hpp"

namespace edhs {

struct CheckOptions {
    std::optional<SignatureFormat> format{};  ///< The only way to take a key out of its own protocol.
    std::optional<Domain> domain{};           ///< For bare signatures; an error with any other.
    std::optional<std::string> name_space{};  ///< For SSHSIG, likewise.
    Policy policy = Policy::standard;
    Method method = Method::automatic;
};

struct CheckResult {
    SignatureFormat format = SignatureFormat::hex;  ///< `hex` stands for all that are bare.
    std::optional<std::size_t> key{};               ///< Which key it is valid under, if any.
    std::string reason{};                           ///< Otherwise, why not.
    std::string hint{};
    std::optional<std::string> trusted_comment{};  ///< Only once it has been verified.
};

class Checker {
public:
    /// What `options.domain` refers to must outlive the object.
    Checker(std::vector<KeyFile> keys, CheckOptions options)
        : keys_(std::move(keys)), options_(std::move(options)) {}

    /// A signature that has been parsed, with the keys that may have made it.
    struct Claim {
        Envelope envelope;
        std::vector<std::size_t> keys{};
        std::string refusal{};  ///< Why there are none.
    };

    /// Throws `Error` for a signature that is malformed, or of a protocol that is none of the keys'.
    [[nodiscard]] Claim parse(ByteView signature_text) const;

    /// Reads `message`, once, and queues the check. If that throws, nothing is queued.
    void add(Claim claim, Message message);

    /// The results of all that is queued, in order. Up to 64 KiB are held for each until then.
    [[nodiscard]] std::vector<CheckResult> finish();

private:
    struct Queued {
        Claim claim;
        std::optional<std::string> short_message;
    };

    [[nodiscard]] std::vector<std::size_t> keys_for(SignatureFormat format) const;
    [[nodiscard]] Claim parse_bare(ByteView text) const;
    [[nodiscard]] Claim parse_wrapped(std::string_view text, SignatureFormat format) const;
    [[nodiscard]] std::vector<Verifier> start(const Claim& claim, Message message) const;
    [[nodiscard]] CheckResult judge(const Claim& claim, std::span<const Verdict> verdicts) const;
    [[nodiscard]] std::string line_ending_hint(const Claim& claim, const std::string& message) const;

    std::vector<KeyFile> keys_;
    CheckOptions options_;
    std::vector<Queued> queue_;
    std::vector<Verifier> verifiers_;
};

}  // namespace edhs
