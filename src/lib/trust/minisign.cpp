// minisign's signatures, and signify's, which are their first two lines:
//
//     untrusted comment: TEXT
//     base64 of "ED" or "Ed", id(8), signature(64)
//     trusted comment: TEXT
//     base64 of a signature over the first signature and that text
//
// "ED" signs the message's BLAKE2b-512. signify has only "Ed".
#include <sodium.h>

#include "edhs/codec.hpp"
#include "edhs/text.hpp"
#include "format/encoding.hpp"
#include "format/key_formats.hpp"
#include "system/sodium.hpp"
#include "trust/container.hpp"
#include "trust/saved_signature.hpp"

namespace edhs {
namespace {

constexpr Scheme kMinisignSchemes[] = {Scheme::ed25519};
constexpr Feature kMinisignFeatures[] = {Feature::trusted_comment, Feature::legacy};
constexpr Feature kSignifyFeatures[] = {Feature::embedding};
constexpr std::size_t kLongestTrustedComment = 8000;  // minisign reads a line of 8,192 bytes.

Bytes blake2b_512(Message message) {
    require_sodium();
    crypto_generichash_state state;
    Bytes digest(64);
    crypto_generichash_init(&state, nullptr, 0, digest.size());
    message.feed([&](ByteView piece) { crypto_generichash_update(&state, piece.data(), piece.size()); });
    crypto_generichash_final(&state, digest.data(), digest.size());
    return digest;
}

/// Removes `size` bytes' worth of base64, from as many lines as it was wrapped over.
Bytes take_base64_lines(std::string_view& text, std::size_t size, SignatureFormat format) {
    std::string digits;
    while (3 * digits.size() < 4 * size && !text.empty()) digits += trimmed(take_line(text));
    std::optional<Bytes> bytes = decode_base64<Bytes>(digits);
    if (bytes && bytes->size() == size) return std::move(*bytes);
    if (bytes && bytes->size() == 42) {
        throw Error(ErrorKind::malformed, "this is a public key, not a signature", "check the file's name");
    }
    throw malformed_signature(format, "a line is not " + std::to_string(size) + " bytes in base64");
}

/// The first two lines.
class CommentedEnvelope : public Envelope {
public:
    [[nodiscard]] SignatureClaim claim() const override { return {.id = id_}; }
    [[nodiscard]] bool suits(Scheme scheme) const override { return scheme == Scheme::ed25519; }

    [[nodiscard]] std::string refusal() const override {
        return refuse_legacy_ && !prehashed_ ? "it is a legacy signature, not a prehashed one" : "";
    }

    [[nodiscard]] ByteView signature(Scheme) const override { return signature_; }

    [[nodiscard]] std::optional<Bytes> digest(Message message) const override {
        return prehashed_ ? std::optional(blake2b_512(message)) : std::nullopt;
    }

protected:
    /// Removes the lines from `text`.
    CommentedEnvelope(std::string_view& text, SignatureFormat format, const CheckOptions& options)
        : refuse_legacy_(options.refuse_legacy) {
        take_line(text);
        const Bytes bytes = take_base64_lines(text, 74, format);
        const std::string_view algorithm = text_of(bytes).substr(0, 2);
        if (algorithm != "Ed" && algorithm != "ED")
            throw malformed_signature(format, "its algorithm is unknown");
        prehashed_ = algorithm == "ED";
        id_ = key_id_from(ByteView(bytes).subspan(2));
        signature_.assign(bytes.begin() + 10, bytes.end());
    }

    KeyId id_{};
    Bytes signature_;
    bool prehashed_ = false;
    bool refuse_legacy_;
};

Error no_trusted_comment() {
    return malformed_signature(SignatureFormat::minisign, "the trusted comment is missing");
}

class MinisignEnvelope final : public CommentedEnvelope {
public:
    MinisignEnvelope(std::string_view text, const CheckOptions& options)
        : CommentedEnvelope(text, SignatureFormat::minisign, options) {
        std::string_view comment = take_line(text);
        if (!take_prefix(comment, kTrustedComment)) throw no_trusted_comment();
        take_prefix(comment, " ");
        signed_comment_ = joined<Bytes>({signature_, bytes_of(comment)});
        comment_signature_ = take_base64_lines(text, 64, SignatureFormat::minisign);
        if (trimmed(text).empty()) return;
        throw malformed_signature(SignatureFormat::minisign, "there is text after its end");
    }

    [[nodiscard]] std::string signer() const override { return "another key, " + id_text(id_); }

    [[nodiscard]] std::optional<Attachment> attachment() const override {
        return Attachment{comment_signature_, signed_comment_,
                          "the trusted comment is not the one that was signed"};
    }

    void complete(CheckResult& result) const override {
        result.trusted_comment = text_of(signed_comment_).substr(signature_.size());
    }

private:
    Bytes signed_comment_, comment_signature_;
};

class SignifyEnvelope final : public CommentedEnvelope {
public:
    SignifyEnvelope(std::string_view text, const CheckOptions& options)
        : CommentedEnvelope(text, SignatureFormat::signify, options) {
        if (prehashed_) throw no_trusted_comment();
        if (trimmed(text).empty()) return;
        throw malformed_signature(SignatureFormat::signify, "there is text after its end");
    }

    [[nodiscard]] std::string signer() const override {
        return "another key, " + id_text(id_) + " (" + to_hex(id_) + " as usign writes it)";
    }
};

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string first_lines(const std::string& comment, const char* algorithm, const KeyFile& key,
                        ByteView signature) {
    return std::string(kUntrustedComment) + " " + comment + "\n" +
           to_base64(joined<Bytes>({bytes_of(algorithm), id_of(key), signature})) + "\n";
}

std::string comment_with_id(const KeyFile& key) { return "signature from key " + id_text(id_of(key)); }

void check_minisign(Scheme, const SigningOptions& options) {
    const std::string comment = options.trusted_comment.value_or("");
    const bool one_line = comment.find_first_of(std::string_view("\r\n\0", 3)) == std::string::npos;
    if (one_line && comment.size() <= kLongestTrustedComment) return;
    throw Error(
        ErrorKind::bad_argument,
        "a trusted comment is one line of at most " + std::to_string(kLongestTrustedComment) + " bytes",
        "shorten it");
}

Bytes seal_minisign(const KeyFile& key, Message message, std::string_view path,
                    const SigningOptions& options) {
    const SecretKey& secret = key.secret_key.value();
    const std::string comment = options.trusted_comment.value_or(
        "timestamp:" + std::to_string(current_time().time_since_epoch().count()) +
        "\tfile:" + printable(file_name_of(path)) + (options.legacy ? "" : "\thashed"));
    const Bytes signature = options.legacy ? sign(secret, message) : sign(secret, blake2b_512(message));
    const Bytes comment_signature = sign(secret, joined<Bytes>({signature, bytes_of(comment)}));
    const std::string text = first_lines(comment_with_id(key), options.legacy ? "Ed" : "ED", key, signature) +
                             std::string(kTrustedComment) + " " + comment + "\n" +
                             to_base64(comment_signature) + "\n";
    return {text.begin(), text.end()};
}

/// Without a key on its command line, signify looks in /etc/signify for the one that this comment names.
std::string signify_comment(const KeyFile& key, std::string_view key_path) {
    std::string_view stem = file_name_of(key_path);
    if (stem.ends_with(".sec") || stem.ends_with(".key")) stem.remove_suffix(4);
    if (stem.empty() || printable(stem) != stem) return comment_with_id(key);
    return "verify with " + std::string(stem) + ".pub";
}

Bytes seal_signify(const KeyFile& key, Message message, std::string_view, const SigningOptions& options) {
    const std::string text =
        first_lines(signify_comment(key, options.key_path), "Ed", key, sign(key.secret_key.value(), message));
    return {text.begin(), text.end()};
}

bool has_comment_line(std::string_view text) { return trimmed_start(text).starts_with(kUntrustedComment); }

bool is_minisign(std::string_view text) {
    if (!has_comment_line(text)) return false;
    take_line(text);
    const bool prehashed = take_line(text).starts_with("RU");  // The base64 of "ED".
    return prehashed || has_marker(text, "trusted comment:");
}

bool is_signify(std::string_view text) { return has_comment_line(text) && !is_minisign(text); }

}  // namespace

extern const Container kMinisignContainer{.format = SignatureFormat::minisign,
                                          .schemes = kMinisignSchemes,
                                          .features = kMinisignFeatures,
                                          .recognises = is_minisign,
                                          .parse = parse_as<MinisignEnvelope>,
                                          .check = check_minisign,
                                          .seal = seal_minisign};

extern const Container kSignifyContainer{.format = SignatureFormat::signify,
                                         .schemes = kMinisignSchemes,
                                         .features = kSignifyFeatures,
                                         .recognises = is_signify,
                                         .parse = parse_as<SignifyEnvelope>,
                                         .check = [](Scheme, const SigningOptions&) {},
                                         .seal = seal_signify};

}  // namespace edhs
