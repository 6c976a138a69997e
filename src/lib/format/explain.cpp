// The table of mistakes: "this looks like X; do Y". The first row that fits is the answer.
#include "format/explain.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "edhs/codec.hpp"
#include "edhs/payload.hpp"
#include "format/encoding.hpp"
#include "format/openpgp.hpp"

namespace edhs {
namespace {

using namespace std::string_view_literals;
using Text = std::string_view;

constexpr Text kBlanks = " \t\r\n";
constexpr Text kHexDigits = "0123456789abcdefABCDEF";
constexpr Text kBase58Alphabet = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
constexpr Text kBase64Alphabets = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_=";
constexpr std::size_t kShortestKeyText = 43;      // 32 bytes in base64.
constexpr std::size_t kShortestPayloadText = 75;  // 56 bytes in base64.

bool has(Text text, Text part) { return text.find(part) != Text::npos; }
bool has_any(Text text, Text characters) { return text.find_first_of(characters) != Text::npos; }
bool has_only(Text text, Text characters) { return text.find_first_not_of(characters) == Text::npos; }

Text without_blanks(Text text) {
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// Whether `text` is the base64 of something that begins with `start`. It decodes nothing, which may be
/// secret.
bool wraps(Text text, Text start) {
    return text.starts_with(to_base64(bytes_of(start)).substr(0, start.size() * 4 / 3));
}

bool is_pkcs12(Text text) {  // SEQUENCE { INTEGER 3, SEQUENCE, with a length of two bytes or an open one.
    return (text.starts_with("\x30\x82") && text.find("\x02\x01\x03\x30") == 4) ||
           text.starts_with("\x30\x80\x02\x01\x03\x30");
}

bool is_jwt(Text text) {
    const Text word = text.substr(0, text.find_first_of(kBlanks));
    return wraps(word, "{\"") && std::ranges::count(word, '.') == 2;
}

/// CKA_EC_POINT: a DER OCTET STRING around a point, as bytes, hex or base64.
bool is_wrapped_point(Text text) {
    const auto fits = [](ByteView bytes) {
        constexpr std::size_t kPointSizes[] = {32, 33, 57, 65};
        return bytes.size() > 2 && bytes[0] == 4 && bytes[1] == bytes.size() - 2 &&
               std::ranges::count(kPointSizes, bytes[1]) != 0;
    };
    return fits(bytes_of(text)) || fits(decode_hex_text<Bytes>(text).value_or(Bytes())) ||
           fits(decode_base64<Bytes>(text).value_or(Bytes()));
}

/// Go's sumdb/note: "NAME+HASH+KEY", where the hash has eight hex digits, after "PRIVATE+KEY+" for a secret.
bool is_note_key(Text text) {
    if (text.starts_with("PRIVATE+KEY+")) return true;
    const Text rest = text.substr(std::min(text.find('+'), text.size()));
    return rest.size() > 10 + kShortestKeyText && has_only(rest.substr(1, 8), kHexDigits) && rest[9] == '+';
}

/// Its signatures are lines of an em dash, a name and base64, at the end.
bool is_signed_note(Text text) {
    const Text line = text.substr(text.rfind('\n') + 1);
    const Text digits = line.substr(line.rfind(' ') + 1);
    return line.starts_with("\u2014 ") && digits.size() >= kShortestKeyText &&
           has_only(digits, kBase64Alphabets);
}

bool is_in_quotes(Text text) {
    constexpr std::pair<Text, Text> kQuotes[] = {
        {"\"", "\""}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}};
    if (text.ends_with(',') || text.ends_with(';')) text.remove_suffix(1);
    return text.size() > 2 && std::ranges::any_of(kQuotes, [&](const auto& pair) {
               return text.starts_with(pair.first) && text.ends_with(pair.second);
           });
}

/// The "name:" or "NAME=" before one word of digits, or nothing.
Text prefix_of(Text text) {
    const std::size_t end = text.find_last_of(":=", text.find_last_not_of('='));
    if (end > 80) return {};  // Or there is none.
    const Text prefix = text.substr(0, end + 1);
    const Text word = without_blanks(text.substr(end + 1));
    const bool is_name =
        !has_any(prefix, "\r\n") && !(end >= 32 && has_only(prefix.substr(0, end), kBase64Alphabets));
    return is_name && word.size() >= kShortestKeyText && has_only(word, kBase64Alphabets) ? prefix : Text();
}

bool is_file_name(Text text) {
    constexpr Text kEndings[] = {".pub", ".key",  ".sec", ".pem",     ".der", ".crt",
                                 ".jwk", ".json", ".sig", ".minisig", ".txt"};
    return !has_any(text, kBlanks) &&
           std::ranges::any_of(kEndings, [&](Text end) { return text.ends_with(end); });
}

/// What is wrong with text of which more than seven characters in eight are hex digits, or nothing.
std::string hex_slip(Text text) {
    const std::size_t start = text.starts_with("0x") || text.starts_with("0X") ? 2 : 0;
    std::size_t digits = 0, strays = 0, first_stray = 0;
    for (std::size_t at = start; at < text.size(); ++at) {
        if (has_any(text.substr(at, 1), kHexDigits)) {
            ++digits;
        } else if (text[at] != ':' && !has_any(text.substr(at, 1), kBlanks) && strays++ == 0) {
            first_stray = at;
        }
    }
    if (digits <= 7 * strays) return {};
    if (strays != 0) return "character " + std::to_string(first_stray + 1) + " is not a hex digit";
    return digits % 2 != 0 ? "an odd number of digits, " + std::to_string(digits) : "";
}

bool is_several_payloads(Text text) {
    std::size_t lines = 0;
    for (; !text.empty(); ++lines) {
        const Text line = text.substr(0, text.find_first_of("\r\n"));
        const bool is_ascii = std::ranges::all_of(line, [](char c) { return c >= ' ' && c <= '~'; });
        if (line.size() + 2 < kShortestPayloadText || !is_ascii) return false;
        text = without_blanks(text.substr(line.size()));
    }
    return lines > 1;
}

bool is_base45(Text text) {
    try {
        return text.size() >= kShortestPayloadText && !decode_payload(text, PayloadEncoding::base45).empty();
    } catch (const Error&) {
        return false;
    }
}

/// Base45 has capitals alone, and base64url has both cases.
bool has_changed_case(Text text) {
    const auto is_letter = [](char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; };
    if (std::ranges::count_if(text, is_letter) <= 2) return false;  // Stray keys beside base10.
    std::string capitals(text);
    for (char& c : capitals) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    const bool had_small = capitals != text;
    if (had_small && is_base45(capitals)) return true;
    return had_small != has_any(text, kBase64Alphabets.substr(0, 26)) &&
           text.size() >= kShortestPayloadText && has_only(text, kBase64Alphabets) && !has_any(text, "+/") &&
           !has_only(text, kHexDigits);
}

/// A space is a digit of base45, and may be the first or the first two.
bool lacks_leading_space(Text text) {
    if (has_only(text, "0123456789")) return false;  // That is base10.
    return !is_base45(text) && (is_base45(" " + std::string(text)) || is_base45("  " + std::string(text)));
}

constexpr unsigned bit(Subject subject) { return 1U << static_cast<unsigned>(subject); }
constexpr unsigned kKey = bit(Subject::public_key) | bit(Subject::secret_key);
constexpr unsigned kSignature = bit(Subject::signature);
constexpr unsigned kList = bit(Subject::list);
constexpr unsigned kPayload = bit(Subject::payload);

struct Mistake {
    unsigned subjects;
    bool (*fits)(Text);  ///< Is given the text without the blanks around it.
    const char* cause;
    const char* hint;
    ErrorKind kind = ErrorKind::malformed;
    Remedy remedy = Remedy::none;
    const char* remedy_value = "";
    std::string (*detail)(Text) = nullptr;  ///< What follows the cause.
    bool may_be_binary = false;             ///< Then it is given the blanks too.
};

constexpr const char* kUnquote = "remove them; jq leaves them out with -r";
constexpr const char* kUnwrap = "decode it first, as with 'base64 -d'";
constexpr const char* kNoSeed = "sign with the tool that made it, or use a new key";

constexpr Mistake kMistakes[] = {
    // Files of another kind.
    {kList | kKey | kSignature, [](Text t) { return t.starts_with("\x1f\x8b\x08"); },
     "this is compressed with gzip", "decompress it first, or pipe it through 'zcat'"},
    {kList, [](Text t) { return t.starts_with("\x28\xb5\x2f\xfd"); }, "this is compressed with zstd",
     "pipe it through 'zstdcat'"},
    {kList, [](Text t) { return t.starts_with("\xfd\x37zXZ"); }, "this is compressed with xz",
     "pipe it through 'xzcat'"},
    {kList, [](Text t) { return t.starts_with("PK\x03\x04"); },
     "this is a ZIP archive or a spreadsheet's own file", "unpack it, or save the sheet as CSV"},
    {kList | kSignature, is_jwt, "this is a JWT, or a list of them", "", ErrorKind::malformed,
     Remedy::verify_token},
    {kPayload,
     [](Text t) { return t.starts_with("\x89PNG") || t.starts_with("<svg") || t.starts_with("<?xml"); },
     "this is an image, not the text in its QR code", "scan it first, as with 'zbarimg --raw -q'"},

    // Other tools' keys.
    {kKey, is_pkcs12, "this is a PKCS#12 bundle, which edhs does not read",
     "'openssl pkcs12 -in FILE' gives its key and certificate as PEM", ErrorKind::unsupported},
    {kKey, [](Text t) { return has(t, " SIGSTORE PRIVATE KEY-----") || has(t, " COSIGN PRIVATE KEY-----"); },
     "this is a secret key in cosign's own encryption, which edhs does not read",
     "sign with cosign; edhs verifies with its public key, cosign.pub", ErrorKind::unsupported},
    {kKey, [](Text t) { return t.starts_with("== ed25519v1-secret") || t.starts_with("ED25519-V3:"); },
     "this is a Tor expanded key, without a seed, which edhs cannot use", kNoSeed, ErrorKind::unsupported},
    {kKey, [](Text t) { return t.starts_with("== ed25519v1-public"); }, "this is a Tor public key file",
     "its last 32 bytes are the key: see 'tail -c 32'"},
    {kKey, [](Text t) { return has(t, "---- BEGIN SSH2 PUBLIC KEY ----"); },
     "this is an SSH public key in RFC 4716's format, as PuTTY saves it",
     "'ssh-keygen -i -f FILE' gives it as OpenSSH's line", ErrorKind::unsupported},
    {kKey, is_note_key, "this is a key for Go's signed notes, which edhs does not read",
     "use Go's package golang.org/x/mod/sumdb/note", ErrorKind::unsupported},
    {kKey, [](Text t) { return t.starts_with("SHA256:") && t.size() == 7 + kShortestKeyText; },
     "this is a key's fingerprint, not the key", "give the key itself"},
    {kKey, [](Text t) { return t.starts_with('{') && t.ends_with('}') && !has(t, "\"kty\"") && is_utf8(t); },
     "this is JSON, but not a JWK: it has no member 'kty'", "give only the key, as jq -r prints it"},

    // Other protocols' signatures.
    {kSignature, [](Text t) { return t.starts_with("untrusted comment:"); },
     "this is a signature in minisign or signify format, not a bare one", "", ErrorKind::wrong_protocol,
     Remedy::verify_container},
    {kSignature, [](Text t) { return has(t, "-----BEGIN SSH SIGNATURE"); },
     "this is a signature in sshsig format, not a bare one", "", ErrorKind::wrong_protocol,
     Remedy::verify_container},
    {.subjects = kSignature,
     .fits = [](Text t) { return is_openpgp_signature(bytes_of(t)); },
     .cause = "this is an OpenPGP signature, which edhs does not read",
     .hint = "check it with gpg",
     .kind = ErrorKind::wrong_protocol,
     .may_be_binary = true},
    {kSignature, is_signed_note, "this is one of Go's signed notes, which edhs does not read",
     "check it with Go's package golang.org/x/mod/sumdb/note", ErrorKind::wrong_protocol},
    {kSignature, [](Text t) { return has(t, "-----BEGIN "); }, "this is PEM text, not a signature",
     "check the file's name"},

    // The right thing, with something around it.
    {kKey | kSignature, [](Text t) { return wraps(t, "untrusted comment:"); },
     "this is a signify or minisign file inside base64", kUnwrap},
    {kKey | kSignature, [](Text t) { return wraps(t, "-----BEGIN "); }, "this is PEM inside base64", kUnwrap},
    {kKey, [](Text t) { return wraps(t, "ssh-ed25519 ") || wraps(t, "ecdsa-sha2-"); },
     "this is an OpenSSH key inside base64", kUnwrap},
    {kKey,
     [](Text t) { return wraps(t, "\0\0\0\x0bssh-ed25519"sv) || wraps(t, "\0\0\0\x13\x65\x63\x64sa-"sv); },
     "this is an OpenSSH key without the type that begins its line", "give the whole line"},
    {kKey | kSignature, [](Text t) { return wraps(t, "openssh-key-v1") || wraps(t, "SSHSIG"); },
     "this is an OpenSSH file without its BEGIN and END lines", "give the whole file"},
    {kKey | kSignature, [](Text t) { return wraps(t, "{\"") || wraps(t, "{\n "); },
     "this is JSON, such as a JWK, inside base64", kUnwrap},
    {kKey | kSignature | kPayload, [](Text t) { return t.starts_with("```"); },
     "there is a Markdown fence around it", "remove the lines of ```"},
    {kKey | kSignature, is_in_quotes, "there are quotes around it", kUnquote},
    // A French keyboard types 3 and 4 as quotes, and so has more of them inside.
    {kPayload,
     [](Text t) { return is_in_quotes(t) && std::ranges::count(t, '"') + std::ranges::count(t, '\'') <= 2; },
     "there are quotes around it", kUnquote},
    {.subjects = bit(Subject::public_key),
     .fits = is_wrapped_point,
     .cause = "the key is wrapped in a DER OCTET STRING, as PKCS#11 gives it in CKA_EC_POINT",
     .hint = "leave out its first two bytes, which are four digits of hex",
     .may_be_binary = true},
    {.subjects = kKey,
     .fits = [](Text t) { return t.starts_with("whpk_") || t.starts_with("whsk_"); },
     .cause = "it begins with Standard Webhooks' prefix ",
     .hint = "give only what follows the prefix, as with the signature's 'v1a,'",
     .detail = [](Text t) { return std::string(t.starts_with("whpk_") ? "'whpk_'" : "'whsk_'"); }},
    {kSignature, [](Text t) { return t.starts_with("v1a,") || has(t, " v1a,"); },
     "it has Standard Webhooks' prefix 'v1a,'",
     "give only the word that follows the prefix; the message is ID.TIMESTAMP.BODY"},
    {kKey | kSignature, [](Text t) { return t.starts_with("whsec_") || t.starts_with("v1,"); },
     "this is for Standard Webhooks' HMAC, which is no signature scheme",
     "edhs checks those whose key begins with 'whpk_'", ErrorKind::unsupported},
    {bit(Subject::secret_key), [](Text t) { return !prefix_of(t).empty(); },
     "there is a prefix before it, such as 'name:'", "give only what follows the prefix"},
    {.subjects = bit(Subject::public_key) | kSignature,
     .fits = [](Text t) { return !prefix_of(t).empty(); },
     .cause = "it begins with the prefix ",
     .hint = "give only what follows the prefix",
     .detail = [](Text t) { return quoted_text(prefix_of(t)); }},
    {kPayload, [](Text t) { return t.starts_with("QR-Code:"); }, "it begins with zbarimg's prefix 'QR-Code:'",
     "run zbarimg with --raw"},
    {bit(Subject::public_key) | kSignature, is_file_name, "this is a file's name or path, not its content",
     "", ErrorKind::malformed, Remedy::give_inline},

    // Digits that are damaged, or of another encoding.
    {.subjects = kKey | kSignature,
     .fits = [](Text t) { return !hex_slip(t).empty(); },
     .cause = "bad hex: ",
     .hint = "copy it again",
     .detail = hex_slip},
    {kKey,
     [](Text t) { return t.size() == 128 && has_only(t, kBase64Alphabets) && !has_only(t, kHexDigits); },
     "this looks like a secret key in Sparkle's older form, of 96 bytes and without a seed", kNoSeed,
     ErrorKind::unsupported},
    {kSignature,
     [](Text t) {
         return t.size() >= 86 && t.size() <= 88 && has_only(t, kBase58Alphabet) && !has_only(t, kHexDigits);
     },
     "the signature looks like base58, which is read only when it is named", "", ErrorKind::malformed,
     Remedy::name_signature_format, "base58"},
    {kKey | kSignature | kPayload,
     [](Text t) { return is_utf8(t) && !has(t, "comment:") && (has(t, "\u00a0") || has(t, "\u200b")); },
     "it has a non-breaking or zero-width space", "copy it again, as plain text"},
    {kPayload, is_several_payloads, "these are several payloads, one on each line", "", ErrorKind::malformed,
     Remedy::unpack_many},
    {kPayload, has_changed_case, "the case of the payload's letters was changed",
     "turn Caps Lock off and check the scanner's settings; base10 payloads have no letters"},
    {kPayload, lacks_leading_space,
     "the payload seems to have lost its leading space, which is a digit of base45",
     "keep the text exactly as it was scanned; base10 payloads have no spaces"},
};

}  // namespace

std::optional<Error> explain(Subject subject, ByteView text) {
    // A payload keeps its leading spaces, which are digits.
    const Text whole = text_of(text);
    const Text body = subject == Subject::payload ? whole.substr(0, whole.find_last_not_of(kBlanks) + 1)
                                                  : without_blanks(whole);
    for (const Mistake& mistake : kMistakes) {
        if ((mistake.subjects & bit(subject)) == 0 || !mistake.fits(mistake.may_be_binary ? whole : body))
            continue;
        const std::string detail = mistake.detail != nullptr ? mistake.detail(body) : "";
        return Error(mistake.kind, mistake.cause + detail, mistake.hint)
            .with(mistake.remedy, mistake.remedy_value);
    }
    return std::nullopt;
}

}  // namespace edhs
