#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/key_options.hpp"
#include "cli/keyring_options.hpp"
#include "cli/outputs.hpp"
#include "cli/payload_options.hpp"
#include "cli/signature_options.hpp"
#include "edhs/files.hpp"
#include "edhs/qr.hpp"
#include "trust/rule.hpp"

namespace edhs::cli {
namespace {

/// Nothing for the terminal.
std::optional<ImageFormat> image_format_of(const std::string& path) {
    if (path == "-") return std::nullopt;
    const std::string ending = path.substr(path.size() - std::min<std::size_t>(path.size(), 4));
    if (strcasecmp(ending.c_str(), ".png") == 0) return ImageFormat::png;
    if (strcasecmp(ending.c_str(), ".svg") == 0) return ImageFormat::svg;
    throw Error(ErrorKind::bad_argument, "--qr " + path + " names no type of image",
                "end it in .png or .svg, or pass - for the terminal");
}

class Pack final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "pack";
        usage.summary = "Pack a message and its shortened signature into one string or QR code";
        usage.examples = {"edhs pack -k alice.key ticket.txt --qr ticket.png",
                          "edhs pack -s card.sig -p card.pub ticket.txt --fit --qr -"};
        usage.add({"FILE", "FILE", "Message; stdin by default", &file_});
        key_.describe(usage);
        signature_.describe(usage);
        usage.add(
            {"-p,--public-key", "FILE", "With -s, verify the signature under this key first", &public_file_});
        usage.add({"-P,--public-key-text", "TEXT", "The same, given inline", &public_text_});
        revoked_.describe(usage);
        packing_.describe(usage);
        usage.add({"--qr", "IMAGE", "Draw a QR code: a .png or .svg file, or - for the terminal", &image_});
        usage.add({"-o,--output", "FILE", "Where to write the payload; stdout by default", &output_});
        domain_.describe(usage);
        policy_.describe(usage);
    }

    Exit run() override {
        style_ = packing_.style();
        check_flags();
        check_outputs();
        InputFile file(file_.value_or("-"));
        const std::optional<NamedKey> key = load_key();
        const Scheme scheme = key ? key->public_key.scheme() : scheme_of_signature();
        style_.check(scheme);

        const Bytes message = file.read_all(kMaxPackedMessage, "packed message");
        const Domain domain = domain_.domain(scheme);
        const Bytes signature =
            key_.given() ? sign(*key->secret_key, message, domain) : parse_finished(scheme);
        if (const std::string reason = verifies() ? refusal(key->public_key, signature, message, domain) : "";
            !reason.empty()) {
            note(signature_.name() + ": invalid: " + reason);
            return Exit::invalid;
        }
        const unsigned bits = style_.bits_for(scheme, message.size());
        write(pack(scheme, signature, message, bits, style_.fold), bits);
        return Exit::ok;
    }

private:
    [[nodiscard]] bool verifies() const { return public_file_ || public_text_; }

    /// Why a finished signature is invalid; empty if it is valid.
    [[nodiscard]] std::string refusal(const PublicKey& key, ByteView signature, ByteView message,
                                      const Domain& domain) const {
        Keyring revoked;
        revoked_.apply(revoked, key_.reading());
        if (revoked.is_revoked(key)) return kRevokedReason;
        const Verdict verdict = verify(key, signature, message, {domain, policy_.policy(key.scheme())});
        return verdict == Verdict::valid ? "" : std::string(edhs::describe(verdict));
    }

    /// Where the payload goes; nowhere if the drawing takes its place.
    [[nodiscard]] Text payload_path() const { return image_ == "-" ? output_ : output_.value_or("-"); }

    void check_flags() {
        if (key_.given() == signature_.given()) {
            throw Error(ErrorKind::bad_argument, "pack needs a secret key (-k) or a finished signature (-s)",
                        "give one of them");
        }
        if (public_file_ && public_text_)
            throw Error(ErrorKind::bad_argument, "-p and -P were both given", "give one of them");
        if (packing_.has_scale() && image_.value_or("-") == "-") {
            throw Error(ErrorKind::bad_argument, "--qr-scale is for an image file",
                        "add --qr with a .png or .svg file");
        }
        if (!revoked_.paths().empty() && !verifies())
            throw Error(ErrorKind::bad_argument, "-r is for the key of -p",
                        "pass -s and -p, or leave it out");
        if (key_.given() && verifies())
            throw Error(ErrorKind::bad_argument, "-p checks a finished signature (-s)", "leave it out");
        if (key_.given() &&
            signature_.format().format().value_or(SignatureFormat::raw) != SignatureFormat::raw) {
            throw Error(ErrorKind::bad_argument, "the signature in a payload is raw",
                        "with -k, --sig-format can only be raw");
        }
        if (!key_.given()) key_.passphrase().refuse_if_unused("-s needs no secret key", "leave it out");
        const bool about_a_key = !key_.given() && (domain_.given() || key_.reading().format());
        if (!verifies() && (about_a_key || policy_.policy() != Policy::standard)) {
            throw Error(ErrorKind::bad_argument,
                        "a variant, context, policy or key format was given, but nothing is verified",
                        "pass -s and -p to check a finished signature under it, or leave it out");
        }
    }

    void check_outputs() const {
        Texts inputs = key_.given() ? key_.paths() : signature_.paths();
        inputs.push_back(file_.value_or("-"));
        if (public_file_) inputs.push_back(*public_file_);
        inputs.insert(inputs.end(), revoked_.paths().begin(), revoked_.paths().end());
        refuse_shared_stdin(inputs);
        const Text output = payload_path();
        for (const Text& path : {output, image_}) {
            if (path) check_paths(inputs, *path);
        }
        if (output == "-" && style_.encoding == PayloadEncoding::binary && isatty(STDOUT_FILENO) != 0) {
            throw Error(ErrorKind::bad_argument, "a binary payload is not written to a terminal",
                        "pass -o FILE, or redirect stdout");
        }
        if (!image_) return;
        image_format_of(*image_);
        if (!output) return;
        const auto resolved = [](const std::string& path) {
            std::error_code unresolved;  // Opening it will say why.
            return std::filesystem::weakly_canonical(
                path == "-" ? "/dev/stdout" : std::filesystem::absolute(path), unresolved);
        };
        if (*output == *image_ || (!resolved(*output).empty() && resolved(*output) == resolved(*image_))) {
            throw Error(ErrorKind::bad_argument, "the payload and the image would go to the same file",
                        "name another for one of them");
        }
    }

    std::optional<NamedKey> load_key() {
        std::optional<NamedKey> key;
        if (key_.given()) {
            key = key_.load();
        } else {
            finished_ = signature_.text();
            if (!verifies()) return key;
            const Bytes text = public_file_ ? InputFile(*public_file_).read_all(kKeyTextLimit, "key")
                                            : Bytes(public_text_->begin(), public_text_->end());
            const std::string name = public_file_.value_or("-P");
            const KeyReadOptions options{key_.reading().format(), key_.reading().scheme()};
            key = {naming(name, [&] { return parse_public_key(text, options); }), name};
        }
        require_bare_protocol(*key, signature_.format().format(), "--sig-format raw");
        return key;
    }

    [[nodiscard]] Bytes parse_finished(Scheme scheme) const {
        return naming(signature_.name(),
                      [&] { return parse_signature(finished_, scheme, {signature_.format().format()}); });
    }

    /// With no key to tell, it is Ed25519 unless --scheme or its being DER says otherwise.
    [[nodiscard]] Scheme scheme_of_signature() const {
        if (const std::optional<Scheme> scheme = key_.reading().scheme()) return *scheme;
        const Scheme scheme = signature_scheme(finished_, signature_.format().format());
        if (scheme == Scheme::ed25519) check_looks_like_ed25519(parse_finished(scheme));
        return scheme;
    }

    [[nodiscard]] Bytes picture(const QrCode& code) const {
        if (const std::optional<ImageFormat> format = image_format_of(*image_)) {
            return draw(code, *format, packing_.scale());
        }
        const std::string text = code.text(isatty(STDOUT_FILENO) != 0);
        return {text.begin(), text.end()};
    }

    void write(ByteView payload, unsigned bits) const {
        // The image appears only once the payload is written.
        std::optional<OutputFile> image;
        if (image_ || style_.fit) {
            const QrCode code = style_.code(payload);
            if (image_) image.emplace(*image_).write(picture(code));
        }
        if (const Text path = payload_path()) {
            const char* ending = style_.encoding == PayloadEncoding::binary ? "" : "\n";
            write_file(*path, bytes_of(style_.text(payload) + ending));
        }
        if (image) image->commit();

        const auto version = [&](std::size_t size) {
            const std::optional<unsigned> found = style_.version_for(size);
            return found ? "QR version " + std::to_string(*found) : "too large for a QR code";
        };
        note(std::to_string(payload.size()) + " bytes with " + std::to_string(bits) +
             " bits dropped, level " + std::string(kQrLevelNames[static_cast<std::size_t>(style_.level)]) +
             ": " + version(payload.size()) + "; without truncation, " + version(payload.size() + bits / 8));
        note_depth_for_readers(bits);
    }

    Text file_, public_file_, public_text_, image_, output_;
    PackOptions packing_;
    PackStyle style_;
    SecretKeyOptions key_;
    SignatureOptions signature_;
    RevokedOption revoked_;
    DomainOptions domain_;
    PolicyOption policy_;
    Bytes finished_;  // The text of -s or -S, which may be read only once.
};

}  // namespace

std::unique_ptr<Command> make_pack() { return std::make_unique<Pack>(); }

}  // namespace edhs::cli
