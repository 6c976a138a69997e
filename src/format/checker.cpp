#include "format/checker.hpp"

#include <algorithm>

#include "base/domain.hpp"
#include "edhs/batch.hpp"
#include "format/key_formats.hpp"

namespace edhs {
namespace {

constexpr std::size_t kLongestHinted = 65536;

/// Passes a stream on, and keeps a copy while it is short.
class Recorder final : public Source {
public:
    explicit Recorder(Source& source) : source_(source) {}

    std::size_t read(std::span<std::uint8_t> buffer) override {
        const std::size_t size = source_.read(buffer);
        if (copy && copy->size() + size > kLongestHinted) copy.reset();
        if (copy) copy->append(text_of(buffer.first(size)));
        return size;
    }

    std::optional<std::string> copy{std::in_place};

private:
    Source& source_;
};

std::string with_line_ends(std::string_view text, std::string_view ending) {
    std::string changed;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with("\r\n")) continue;
        changed += text[i] == '\n' ? ending : text.substr(i, 1);
    }
    return changed;
}

std::string described(SignatureFormat format) {
    return protocol_of(format) == Protocol::bare ? "bare" : std::string(name(format));
}

bool is_bare_signature(ByteView text) {
    for (const Scheme scheme : {Scheme::ed25519, Scheme::ed448, Scheme::p256}) {
        try {
            return !parse_signature(text, scheme, {.allow_truncated = true}).empty();
        } catch (const Error&) {
            continue;
        }
    }
    return false;
}

/// A minisign signature has two parts to verify for each key.
std::size_t parts_of(const Envelope& envelope) {
    return envelope.format == SignatureFormat::minisign ? 2 : 1;
}

}  // namespace

std::vector<std::size_t> Checker::keys_for(SignatureFormat format) const {
    const Protocol protocol = protocol_of(format);
    if (options_.format && options_.format != format) {
        throw Error("the signature is " + described(format) + ", not " + std::string(name(*options_.format)),
                    "leave out --sig-format");
    }
    std::vector<std::size_t> keys;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
        if (options_.format || protocol_of(keys_[i].format) == protocol) keys.push_back(i);
    }
    if (keys.empty()) {
        throw Error("the signature is " + described(format) + ", but the key is for " +
                        described(usual_signature_format(keys_.front().format)) + " signatures",
                    "use the signer's key in its own format, or, if that is what you mean, cross over with "
                    "--sig-format " +
                        std::string(name(format)));
    }
    if (options_.domain && protocol != Protocol::bare) {
        throw Error(described(format) + " signatures have no variant or context", "leave them out");
    }
    if (options_.name_space && protocol != Protocol::sshsig) {
        throw Error(described(format) + " signatures have no namespace", "leave out --namespace");
    }
    return keys;
}

Checker::Claim Checker::parse_bare(ByteView text) const {
    const bool told = options_.format && protocol_of(*options_.format) == Protocol::bare;
    const SignatureFormat format = told ? *options_.format : SignatureFormat::hex;
    const SignatureReadOptions reading{told ? std::optional(static_cast<SignatureEncoding>(format))
                                            : std::nullopt};

    // Where the keys are of several schemes, those for which the signature has the right form remain. Only
    // DER, which is P-256's alone, reads as anything but its own bytes, so they all agree on it.
    Claim claim{{SignatureFormat::hex}};
    std::optional<Error> problem;
    for (const std::size_t key : keys_for(format)) {
        try {
            const Scheme scheme = keys_[key].public_key.scheme();
            check_domain(scheme, options_.domain.value_or(Domain{}));
            claim.envelope.signature = parse_signature(text, scheme, reading);
            claim.keys.push_back(key);
        } catch (const Error& error) {
            if (!problem) problem = error;
        }
    }
    if (claim.keys.empty()) throw Error(*problem);
    return claim;
}

Checker::Claim Checker::parse_wrapped(std::string_view text, SignatureFormat format) const {
    std::vector<std::size_t> keys = keys_for(format);
    const auto is_foreign = [&](std::size_t key) {
        return keys_[key].public_key.scheme() != Scheme::ed25519;
    };
    if (std::all_of(keys.begin(), keys.end(), is_foreign)) {
        check_envelope_scheme(format, keys_[keys.front()].public_key.scheme());
    }
    const std::string name_space = options_.name_space.value_or(std::string(kDefaultNamespace));
    check_namespace(name_space);

    Claim claim{parse_envelope(text, format)};
    const Envelope& envelope = claim.envelope;
    const bool ssh = format == SignatureFormat::sshsig;
    std::erase_if(keys, [&](std::size_t index) {
        const KeyFile& key = keys_[index];
        if (is_foreign(index)) return true;
        return ssh ? write_ssh_blob(key.public_key) != envelope.signer : key.id && key.id != envelope.key_id;
    });
    if (keys.empty()) {
        claim.refusal = "it was made by another key, " +
                        (ssh ? ssh_fingerprint(envelope.signer) : id_text(envelope.key_id));
    } else if (ssh && envelope.name_space != name_space) {
        claim.refusal =
            "its namespace is " + quoted_text(envelope.name_space) + ", not " + quoted_text(name_space);
    } else {
        claim.keys = std::move(keys);
    }
    return claim;
}

Checker::Claim Checker::parse(ByteView signature_text) const {
    const auto utf8 = as_utf8<Bytes>(signature_text);
    const std::optional<SignatureFormat> wrapped = wrapped_signature_format(text_of(utf8));
    if (wrapped) return parse_wrapped(text_of(utf8), *wrapped);
    // What is no signature at all should not be called one of the wrong protocol.
    const SignatureFormat expected = options_.format.value_or(usual_signature_format(keys_.front().format));
    if (protocol_of(expected) != Protocol::bare && !is_bare_signature(signature_text)) {
        throw Error("this is not a signature in " + std::string(name(expected)) + " format",
                    "check that it is the right file, whole and unedited");
    }
    return parse_bare(signature_text);
}

std::vector<Verifier> Checker::start(const Claim& claim, Message message) const {
    std::vector<Verifier> verifiers;
    if (claim.keys.empty()) return verifiers;
    const Envelope& envelope = claim.envelope;
    for (const std::size_t index : claim.keys) {
        const PublicKey& key = keys_[index].public_key;
        VerifyOptions options{options_.domain.value_or(Domain{})};
        if (key.scheme() == Scheme::ed25519) options = {options.domain, options_.policy, options_.method};
        verifiers.emplace_back(key, envelope.signature, options);
        if (parts_of(envelope) == 1) continue;
        verifiers.emplace_back(key, envelope.comment_signature, options).update(signed_comment(envelope));
    }
    const auto update = [&](ByteView piece) {
        for (std::size_t i = 0; i < verifiers.size(); i += parts_of(envelope)) verifiers[i].update(piece);
    };
    if (envelope.prehash == Prehash::none) {
        message.feed(update);
    } else {
        update(signed_bytes(envelope, message));
    }
    return verifiers;
}

void Checker::add(Claim claim, Message message) {
    std::optional<Recorder> recorder;
    if (message.source() != nullptr) message = recorder.emplace(*message.source());
    for (Verifier& verifier : start(claim, message)) verifiers_.push_back(std::move(verifier));
    queue_.push_back({std::move(claim), recorder ? std::move(recorder->copy) : std::nullopt});
}

CheckResult Checker::judge(const Claim& claim, std::span<const Verdict> verdicts) const {
    const Envelope& envelope = claim.envelope;
    const std::size_t parts = parts_of(envelope);
    CheckResult result{.format = envelope.format, .reason = claim.refusal};
    bool comment_edited = false;
    for (std::size_t i = 0; i < claim.keys.size(); ++i) {
        if (verdicts[parts * i] != Verdict::valid) continue;
        comment_edited = parts == 2 && verdicts[parts * i + 1] != Verdict::valid;
        if (comment_edited) continue;
        result.key = claim.keys[i];
        if (parts == 2) result.trusted_comment = envelope.trusted_comment;
        return result;
    }
    if (comment_edited) {
        result.reason = "the trusted comment is not the one that was signed";
    } else if (claim.keys.size() > 1) {
        result.reason = "the signature does not match the message under any of the keys";
    } else if (claim.keys.size() == 1) {
        result.reason = describe(verdicts[0]);
    }
    return result;
}

std::string Checker::line_ending_hint(const Claim& claim, const std::string& message) const {
    const std::size_t ending = message.ends_with("\r\n") ? 2 : message.ends_with('\n') ? 1 : 0;
    const std::pair<std::string, const char*> guesses[] = {
        {message.substr(0, message.size() - ending), "without its final newline"},
        {message + "\n", "with a final newline"},
        {message + "\r\n", "with a final newline, as CRLF"},
        {with_line_ends(message, "\n"), "with LF line endings in the place of CRLF"},
        {with_line_ends(message, "\r\n"), "with CRLF line endings in the place of LF"},
    };
    for (const auto& [guess, change] : guesses) {
        if (guess == message) continue;
        std::vector<Verifier> verifiers = start(claim, bytes_of(guess));
        if (judge(claim, finish_batch(verifiers, BatchMethod::single)).key) {
            return std::string("the message would verify ") + change + "; its exact bytes are what is signed";
        }
    }
    return {};
}

std::vector<CheckResult> Checker::finish() {
    const std::vector<Queued> queue = std::exchange(queue_, {});
    std::vector<Verifier> verifiers = std::exchange(verifiers_, {});
    const bool one_by_one = options_.method != Method::automatic || queue.size() == 1;
    const std::vector<Verdict> verdicts =
        finish_batch(verifiers, one_by_one ? BatchMethod::single : BatchMethod::automatic);

    std::vector<CheckResult> results;
    std::span<const Verdict> rest = verdicts;
    for (const auto& [claim, short_message] : queue) {
        CheckResult& result = results.emplace_back(judge(claim, rest));
        rest = rest.subspan(claim.keys.size() * parts_of(claim.envelope));
        if (!result.key && !claim.keys.empty() && short_message)
            result.hint = line_ending_hint(claim, *short_message);
    }
    return results;
}

}  // namespace edhs
