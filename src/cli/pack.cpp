#include <unistd.h>

#include <filesystem>

#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/key_options.hpp"
#include "cli/options.hpp"
#include "cli/signature_options.hpp"
#include "edhs/payload.hpp"
#include "edhs/truncate.hpp"
#include "list/members.hpp"

namespace edhs::cli {
namespace {

enum class ImageType : std::uint8_t { png, svg, terminal };

ImageType image_type_of(const std::string& path) {
    const std::string lower = list::in_lower_case(path);
    if (path == "-") return ImageType::terminal;
    if (lower.ends_with(".png")) return ImageType::png;
    if (lower.ends_with(".svg")) return ImageType::svg;
    throw Error("--qr " + path + " names no type of image",
                "end it in .png or .svg, or pass - for the terminal");
}

Bytes draw_code(const QrCode& code, ImageType type) {
    if (type == ImageType::png) return code.png();
    const std::string text = type == ImageType::svg ? code.svg() : code.text(isatty(STDOUT_FILENO) != 0);
    return {text.begin(), text.end()};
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
        usage.add({.names = "--bits",
                   .value = "T",
                   .help = "Bits to drop, a multiple of 8; 32 by default",
                   .target = &bits_,
                   .most = 64});
        usage.add({"--fit", "", "Drop the fewest bytes that reach the smallest QR version", &fit_});
        usage.add({.names = "--max-bits",
                   .value = "N",
                   .help = "The most bits that readers will search; 48 by default",
                   .target = &max_bits_,
                   .most = 64});
        usage.add({"--fold", "", "Carry three of the dropped bits in R; readers need --fold too", &fold_});
        usage.add({.names = "--encoding",
                   .value = "NAME",
                   .help = "Encoding of the payload; base45 by default",
                   .target = &encoding_,
                   .choices = kPayloadEncodingNames});
        usage.add({"--qr", "IMAGE", "Draw a QR code: a .png or .svg file, or - for the terminal", &image_});
        usage.add({.names = "--qr-level",
                   .value = "NAME",
                   .help = "Error correction of the QR code; L by default",
                   .target = &level_,
                   .choices = kQrLevelNames});
        usage.add({"-o,--output", "FILE", "Where to write the payload; stdout by default", &output_});
        domain_.describe(usage);
        policy_.describe(usage);
    }

    Exit run() override {
        check_flags();
        check_outputs();
        InputFile file(file_.value_or("-"));
        const std::optional<NamedKey> key = load_key();
        const Scheme scheme = key ? key->public_key.scheme() : scheme_of_signature();
        check_truncation(scheme, static_cast<unsigned>(bits_.value_or(0)), fold_);

        const Bytes message = file.read_all(kMaxPackedMessage, "packed message");
        const Domain domain = domain_.domain(scheme);
        const Bytes signature =
            key_.given() ? sign(*key->secret_key, message, domain) : parse_finished(scheme);
        if (verifies()) {
            const Verdict verdict =
                verify(key->public_key, signature, message, {domain, policy_.policy(scheme)});
            if (verdict != Verdict::valid) {
                note(signature_.name() + ": invalid: " + std::string(edhs::describe(verdict)));
                return Exit::invalid;
            }
        }
        const unsigned bits = choose_bits(scheme, message.size());
        write(pack(scheme, signature, message, bits, fold_), bits);
        return Exit::ok;
    }

private:
    [[nodiscard]] PayloadEncoding encoding() const {
        return parse_name<PayloadEncoding>(kPayloadEncodingNames, encoding_.value_or("base45"), "encoding");
    }
    [[nodiscard]] QrLevel level() const {
        return parse_name<QrLevel>(kQrLevelNames, level_.value_or("L"), "level");
    }

    [[nodiscard]] bool verifies() const { return public_file_ || public_text_; }

    /// Where the payload goes; nowhere if the drawing takes its place.
    [[nodiscard]] Text payload_path() const { return image_ == "-" ? output_ : output_.value_or("-"); }

    void check_flags() {
        if (key_.given() == signature_.given()) {
            throw Error("pack needs a secret key (-k) or a finished signature (-s)", "give one of them");
        }
        if (public_file_ && public_text_) throw Error("-p and -P were both given", "give one of them");
        if (bits_ && fit_) throw Error("--bits and --fit were both given", "give one of them");
        if (bits_ && max_bits_ && bits_ > max_bits_)
            throw Error("--bits is above --max-bits", "lower the one, or raise the other");
        if (key_.given() && verifies()) throw Error("-p checks a finished signature (-s)", "leave it out");
        if (key_.given() &&
            signature_.format().encoding().value_or(SignatureEncoding::raw) != SignatureEncoding::raw) {
            throw Error("the signature in a payload is raw", "with -k, --sig-format can only be raw");
        }
        if (!key_.given()) key_.passphrase().refuse_if_unused("-s needs no secret key", "leave it out");
        const bool about_a_key = !key_.given() && (domain_.given() || key_.reading().format());
        if (!verifies() && (about_a_key || policy_.policy() != Policy::standard)) {
            throw Error("a variant, context, policy or key format was given, but nothing is verified",
                        "pass -s and -p to check a finished signature under it, or leave it out");
        }
    }

    void check_outputs() const {
        Texts inputs = key_.given() ? key_.paths() : signature_.paths();
        inputs.push_back(file_.value_or("-"));
        if (public_file_) inputs.push_back(*public_file_);
        refuse_shared_stdin(inputs);
        const Text output = payload_path();
        for (const Text& path : {output, image_}) {
            if (!path) continue;
            refuse_to_overwrite(*path, inputs);
            refuse_to_replace_key(*path, "write to another file");
        }
        if (output == "-" && encoding() == PayloadEncoding::binary && isatty(STDOUT_FILENO) != 0) {
            throw Error("a binary payload is not written to a terminal", "pass -o FILE, or redirect stdout");
        }
        if (!image_) return;
        image_type_of(*image_);
        if (!output) return;
        const auto resolved = [](const std::string& path) {
            std::error_code unresolved;  // Opening it will say why.
            return std::filesystem::weakly_canonical(
                path == "-" ? "/dev/stdout" : std::filesystem::absolute(path), unresolved);
        };
        if (*output == *image_ || (!resolved(*output).empty() && resolved(*output) == resolved(*image_))) {
            throw Error("the payload and the image would go to the same file",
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
        require_bare_protocol(*key, signature_.format().given(), "--sig-format raw");
        return key;
    }

    [[nodiscard]] Bytes parse_finished(Scheme scheme) const {
        return naming(signature_.name(),
                      [&] { return parse_signature(finished_, scheme, {signature_.format().encoding()}); });
    }

    /// With no key to tell, it is Ed25519 unless --scheme or its being DER says otherwise.
    [[nodiscard]] Scheme scheme_of_signature() const {
        if (const std::optional<Scheme> scheme = key_.reading().scheme()) return *scheme;
        try {
            static_cast<void>(parse_finished(Scheme::ed25519));
            return Scheme::ed25519;
        } catch (const Error& as_ed25519) {
            try {
                static_cast<void>(parse_finished(Scheme::p256));
                return Scheme::p256;
            } catch (const Error&) {
                throw as_ed25519;
            }
        }
    }

    [[nodiscard]] unsigned choose_bits(Scheme scheme, std::size_t message_size) const {
        if (bits_) return static_cast<unsigned>(*bits_);
        const unsigned most = std::min(static_cast<unsigned>(max_bits_.value_or(48)), max_truncation(scheme));
        return fit_ ? bits_to_fit(message_size, most, encoding(), level()) : std::min(32U, most / 8 * 8);
    }

    void write(ByteView payload, unsigned bits) const {
        // The image appears only once the payload is written.
        std::optional<OutputFile> image;
        if (image_ || fit_) {
            const QrCode code(payload, encoding(), level());
            if (image_) image.emplace(*image_).write(draw_code(code, image_type_of(*image_)));
        }
        if (const Text path = payload_path()) {
            const char* ending = encoding() == PayloadEncoding::binary ? "" : "\n";
            write_file(*path, bytes_of(encode_payload(payload, encoding()) + ending));
        }
        if (image) image->commit();

        const auto version = [&](std::size_t size) {
            const std::optional<unsigned> found = qr_version(size, encoding(), level());
            return found ? "QR version " + std::to_string(*found) : "too large for a QR code";
        };
        note(std::to_string(payload.size()) + " bytes with " + std::to_string(bits) +
             " bits dropped, level " + level_.value_or("L") + ": " + version(payload.size()) +
             "; without truncation, " + version(payload.size() + bits / 8));
        if (bits > 48) note("readers need --max-bits " + std::to_string(bits));
    }

    Text file_, public_file_, public_text_, encoding_, image_, level_, output_;
    Number bits_, max_bits_;
    bool fit_ = false;
    bool fold_ = false;
    SecretKeyOptions key_;
    SignatureOptions signature_;
    DomainOptions domain_;
    PolicyOption policy_;
    Bytes finished_;  // The text of -s or -S, which may be read only once.
};

}  // namespace

std::unique_ptr<Command> make_pack() { return std::make_unique<Pack>(); }

}  // namespace edhs::cli
