#include "format/openssh_line.hpp"

#include <algorithm>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "format/encoding.hpp"
#include "format/fields.hpp"
#include "format/key_formats.hpp"
#include "format/parse_time.hpp"
#include "format/ssh_blob.hpp"

namespace edhs {
namespace {

// From sshd(8), "authorized_keys file format", and ssh-keygen(1), "allowed signers".
constexpr std::string_view kSshFlags[] = {"cert-authority", "restrict"};
constexpr std::string_view kSshNegatableFlags[] = {"agent-forwarding", "port-forwarding", "pty",
                                                   "touch-required",   "user-rc",         "verify-required",
                                                   "x11-forwarding"};
constexpr std::string_view kSshValuedOptions[] = {"command",    "environment",  "expiry-time", "from",
                                                  "namespaces", "permitlisten", "permitopen",  "principals",
                                                  "tunnel",     "valid-after",  "valid-before"};
constexpr std::string_view kSignerOptions[] = {"cert-authority", "namespaces", "valid-after", "valid-before"};

Error no_ssh_key() {
    return {ErrorKind::malformed, "no SSH key was found on the line", "it should read: ssh-ed25519 AAAA..."};
}

bool is_among(std::span<const std::string_view> names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

bool is_ssh_flag(std::string_view name) {
    return is_among(kSshFlags, name) ||
           is_among(kSshNegatableFlags, name.substr(name.starts_with("no-") ? 3 : 0));
}

/// Removes and returns what stands before the first `separator` outside double quotes.
template <class Separator>
std::string_view take_unquoted(std::string_view& text, Separator separator) {
    bool quoted = false;
    std::size_t end = 0;
    for (; end < text.size() && (quoted || !separator(text[end])); ++end) {
        if (text[end] == '"') quoted = !quoted;
        if (text[end] == '\\' && text.substr(end + 1).starts_with('"')) ++end;
    }
    if (quoted) throw Error(ErrorKind::malformed, "a double quote is not closed", "copy the line again");
    const std::string_view taken = text.substr(0, end);
    text.remove_prefix(std::min(end + 1, text.size()));
    return taken;
}

std::string_view take_ssh_word(std::string_view& line) {
    const std::string_view word = take_unquoted(line, [](char c) { return c == ' ' || c == '\t'; });
    line = trimmed_start(line);
    return word;
}

struct SshOption {
    std::string name;                       ///< In lower case.
    std::optional<std::string_view> value;  ///< With its quotes.

    [[nodiscard]] bool is_known() const { return is_ssh_flag(name) || is_among(kSshValuedOptions, name); }

    [[nodiscard]] std::string text() const {
        std::string plain;
        std::string_view rest = value.value_or("");
        if (take_prefix(rest, "\"")) {
            for (; !rest.empty() && rest.front() != '"'; rest.remove_prefix(1)) {
                if (rest.starts_with("\\\"")) rest.remove_prefix(1);
                plain += rest.front();
            }
            if (rest == "\"") return plain;
        }
        throw Error(ErrorKind::malformed, "the option " + name + " needs one value in double quotes",
                    "write " + name + "=\"...\"");
    }

    [[nodiscard]] Time time() const {
        if (const std::optional<Time> time = parse_ssh_time(text())) return *time;
        throw Error(ErrorKind::malformed, name + " has " + quoted_text(text()) + ", which is not a time",
                    "write YYYYMMDD or YYYYMMDDHHMM[SS], and then Z for UTC");
    }
};

SshOption take_ssh_option(std::string_view& options) {
    const std::string_view text = take_unquoted(options, [](char c) { return c == ','; });
    const std::size_t equals = text.find('=');
    SshOption option{stream::in_lower_case(text.substr(0, equals)), std::nullopt};
    if (equals != std::string_view::npos) option.value = text.substr(equals + 1);
    return option;
}

/// One word before the key is options in authorized_keys and principals elsewhere, and nothing says which
/// file it is. It is options if it begins with one, or has a part that would limit the key and is no likely
/// name.
bool reads_as_options(std::string_view word) {
    for (bool is_first = true; !word.empty(); is_first = false) {
        const SshOption option = take_ssh_option(word);
        if (option.value ? option.is_known() || option.value->starts_with('"')
                         : is_among(kSignerOptions, option.name) || (is_first && is_ssh_flag(option.name)))
            return true;
    }
    return false;
}

void read_ssh_options(std::string_view options, SshLine& line) {
    while (!options.empty()) {
        const SshOption option = take_ssh_option(options);
        const auto set_once = [&](auto& slot, auto value) {
            if (slot) {
                throw Error(ErrorKind::malformed, "the option " + option.name + " is given twice",
                            "keep one");
            }
            slot = std::move(value);
        };
        if (!option.is_known()) {
            throw Error(ErrorKind::malformed, "OpenSSH has no option " + quoted_text(option.name),
                        "a signer's options are namespaces, valid-after and valid-before");
        }
        if (!line.principals.empty() && !is_among(kSignerOptions, option.name)) {
            throw Error(ErrorKind::malformed,
                        "the option " + option.name + " is for logging in, not for a signer",
                        "a signer's options are namespaces, valid-after and valid-before");
        }
        if (is_ssh_flag(option.name)) {
            if (option.value) {
                throw Error(ErrorKind::malformed, "the option " + option.name + " takes no value",
                            "remove it");
            }
            line.is_authority |= option.name == "cert-authority";
        } else if (option.name == "namespaces") {
            set_once(line.namespaces, option.text());
        } else if (option.name == "valid-after") {
            set_once(line.valid_after, option.time());
        } else if (option.name == "valid-before") {
            set_once(line.valid_before, option.time());
        } else if (option.name == "expiry-time") {
            line.expiry = std::min(option.time(), line.expiry.value_or(Time::max()));
        } else {
            static_cast<void>(option.text());
        }
    }
    if (line.valid_after && line.valid_before && *line.valid_before <= *line.valid_after) {
        throw Error(ErrorKind::malformed, "valid-before is not later than valid-after", "correct the dates");
    }
}

void read_ssh_preamble(std::span<const std::string_view> words, SshLine& line) {
    if (!words.empty() && words.front() == "@cert-authority") {
        line.is_authority = true;
        words = words.subspan(1);
    }
    // A principal may begin with @, but a slip in a marker must not make one of it.
    const std::string first = words.empty() ? "" : stream::in_lower_case(words.front());
    if (first.starts_with("@revok") || first.starts_with("@cert-")) {
        throw Error(ErrorKind::malformed, quoted_text(words.front()) + " is no marker",
                    "write @revoked or @cert-authority, and then a space");
    }
    if (!words.empty() && !reads_as_options(words.front())) {
        line.principals = words.front();
        if (line.principals.starts_with('"') && line.principals.ends_with('"')) {
            line.principals = line.principals.substr(1, line.principals.size() - 2);
        }
        words = words.subspan(1);
    }
    if (words.size() > 1) {
        throw Error(ErrorKind::malformed, quoted_text(words[1]) + " stands where the key belongs",
                    "join principals, and options, by commas without spaces");
    }
    if (!words.empty()) read_ssh_options(words.front(), line);
}

}  // namespace

bool take_revoked_marker(std::string_view& line) {
    // Files that were joined may bring their byte order marks along.
    const std::string_view text = trimmed_start(without_byte_order_mark(line));
    const std::string_view word = text.substr(0, text.find_first_of(" \t"));
    if (stream::in_lower_case(word) != "@revoked") return false;
    line = trimmed_start(text.substr(word.size()));
    return true;
}

SshLine parse_ssh_line(std::string_view text) {
    const bool is_revoked = take_revoked_marker(text);
    // Every blob starts with the length of its type, whose three zero bytes are AAAA in base64.
    std::vector<std::string_view> words;
    text = trimmed(text);
    do {
        if (text.empty()) throw no_ssh_key();
        words.push_back(take_ssh_word(text));
    } while (!text.starts_with("AAAA"));

    SshLine line{.is_revoked = is_revoked, .type = words.back()};
    read_ssh_preamble(std::span(words).first(words.size() - 1), line);
    std::optional<Bytes> blob = decode_base64<Bytes>(take_ssh_word(text));
    if (!blob) throw Error(ErrorKind::malformed, "the SSH key is not base64", "copy the line again");
    line.blob = std::move(*blob);
    FieldReader fields(line.blob, "OpenSSH key");
    fields.require(fields.take_text() == line.type, "it is not of the type that stands before it");
    line.comment = text;
    return line;
}

bool looks_like_openssh_line(std::string_view text) {
    return (has_marker(text, " AAAA") || has_marker(text, "\tAAAA")) &&
           (has_marker(text, "ssh-") || has_marker(text, "ecdsa-"));
}

KeyFile read_openssh_line(std::string_view text, const KeyRequest& request) {
    std::optional<SshLine> line;
    for (text = public_text(text); !text.empty();) {
        const std::string_view next = take_line(text);
        if (next.empty() || next.starts_with('#')) continue;
        if (line)
            throw Error(ErrorKind::ambiguous, "the file holds more than one key", "give one of its lines");
        line = parse_ssh_line(next);
    }
    if (!line) throw no_ssh_key();
    if (line->is_revoked) throw Error(ErrorKind::unsupported, "the key is marked as revoked", "use another");
    // A key that is read alone has no room for limits, and must not outlive them.
    if (line->is_authority || line->namespaces || line->valid_after || line->valid_before ||
        line->expiry.value_or(Time::max()) < current_time()) {
        throw Error(
            ErrorKind::unsupported,
            "the key's line limits what it may sign, which a key that is read alone does not enforce",
            "to take the key without its limits, give the line from " + quoted_text(line->type) + " on");
    }
    const PublicKey key = plain_key(read_ssh_blob(line->blob));
    request.accept(KeyType::public_key);
    return {.public_key = key,
            .format = KeyFormat::openssh,
            .comment = std::string(line->comment),
            .valid_before = line->expiry};
}

}  // namespace edhs
