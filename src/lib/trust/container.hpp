// What a format of signature files must provide. A new one is a file that defines a `Container`, a line in
// container.cpp, and a name in `SignatureFormat`.
#pragma once

#include "edhs/signature_file.hpp"
#include "trust/rule.hpp"

namespace edhs {

/// A signature file that has been parsed. Nothing in it is trusted.
class Envelope {
public:
    Envelope() = default;
    Envelope(const Envelope&) = delete;
    Envelope& operator=(const Envelope&) = delete;
    virtual ~Envelope() = default;

    /// What it says of its key. The views last as long as the envelope.
    [[nodiscard]] virtual SignatureClaim claim() const { return {}; }
    /// Whether a key of `scheme` can have made it.
    [[nodiscard]] virtual bool suits(Scheme scheme) const = 0;
    [[nodiscard]] virtual bool names_signer() const { return true; }
    /// Who it claims to be by, for when that is none of the keys: "another key, ID".
    [[nodiscard]] virtual std::string signer() const { return "another key"; }
    /// Why it is invalid under any key; empty if it may be valid.
    [[nodiscard]] virtual std::string refusal() const { return {}; }

    /// The signature proper, for a candidate's `scheme`.
    [[nodiscard]] virtual ByteView signature(Scheme scheme) const = 0;
    /// What is signed in the message's place. Empty, with `message` unread, if that is signed itself.
    [[nodiscard]] virtual std::optional<Bytes> digest(Message) const { return std::nullopt; }

    /// Something more that the same key must have signed.
    struct Attachment {
        ByteView signature;
        Message message;
        const char* otherwise;  ///< The reason if it has not.
    };
    [[nodiscard]] virtual std::optional<Attachment> attachment() const { return std::nullopt; }

    /// Adds to a valid result what the format has to say.
    virtual void complete(CheckResult&) const {}
};

/// The options that only some formats have a use for.
enum class Feature : std::uint8_t { domain, truncation, name_space, trusted_comment, legacy, embedding };

struct Container {
    SignatureFormat format;
    std::span<const Scheme> schemes;
    std::span<const Feature> features;
    /// Whether UTF-8 `text` declares itself to be in this format. No text is recognised by two.
    bool (*recognises)(std::string_view text);
    /// Options have been checked against `features`.
    std::unique_ptr<Envelope> (*parse)(std::string_view text, const CheckOptions& options);
    /// Throws for the value of an option that the format cannot hold.
    void (*check)(Scheme scheme, const SigningOptions& options);
    Bytes (*seal)(const KeyFile& key, Message message, std::string_view path, const SigningOptions& options);
};

template <class Parsed>
std::unique_ptr<Envelope> parse_as(std::string_view text, const CheckOptions& options) {
    return std::make_unique<Parsed>(text, options);
}

const Container& container_of(SignatureFormat format);
/// Null for a bare signature, which declares nothing.
const Container* recognise_container(std::string_view text);

/// These throw an `Error` unless `format` has it.
void require_feature(SignatureFormat format, Feature feature);
void require_scheme(SignatureFormat format, Scheme scheme);

Error malformed_signature(SignatureFormat format, const std::string& cause);

}  // namespace edhs
