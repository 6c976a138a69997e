// Signatures whose messages have been read, and whose equations are settled as one batch.
#pragma once

#include "trust/reader.hpp"

namespace edhs {

class CheckQueue {
public:
    explicit CheckQueue(const SignatureReader& reader) : reader_(reader), options_(reader.options()) {}

    /// If it throws, nothing is queued.
    void add(Message file, Message message, std::string_view path);
    [[nodiscard]] bool is_full() const;
    std::vector<CheckResult> finish();

private:
    struct Check {
        ReadSignature signature;
        std::string refusal{};                   ///< If it is invalid at sight. Then it has no verifiers.
        const char* attachment_fault = nullptr;  ///< The reason if its attachment fails, if it has one.
        std::size_t verifiers = 0;               ///< One for each key, and as many again for an attachment.
        std::optional<std::string> short_message{};
    };

    [[nodiscard]] std::vector<Verifier> start(const ReadSignature& signature, Message message) const;
    [[nodiscard]] std::vector<Verifier> start(const ReadSignature& signature,
                                              const Envelope::Attachment& attachment) const;
    [[nodiscard]] CheckResult judge(const Check& check, std::span<const Verdict> verdicts, Time at) const;

    const SignatureReader& reader_;
    const CheckOptions& options_;
    std::vector<Check> checks_;
    std::vector<Verifier> verifiers_;
};

}  // namespace edhs
