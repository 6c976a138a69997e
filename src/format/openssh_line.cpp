// A public key on a line of OpenSSH's: alone, or as in authorized_keys, known_hosts or allowed_signers.
#include "format/encoding.hpp"
#include "format/key_formats.hpp"

namespace edhs {
namespace {

bool is_ssh_key_type(std::string_view word) {
    return word.starts_with("ssh-") || word.starts_with("sk-") || word.starts_with("ecdsa-");
}

/// Removes and returns the next word. Between double quotes, as in command="...", spaces do not end it.
std::string_view take_word(std::string_view& line) {
    bool quoted = false;
    std::size_t end = 0;
    for (; end < line.size() && (quoted || is_space(line[end]) == 0); ++end) {
        if (line[end] == '"') quoted = !quoted;
        if (line.substr(end).starts_with("\\\"")) ++end;
    }
    const std::string_view word = line.substr(0, end);
    line = trimmed(line.substr(end));
    return word;
}

/// Most options are about logging in. These say what the key may vouch for, and so cannot be ignored.
void refuse_ssh_restrictions(std::string_view options) {
    std::string lower(options);
    for (char& c : lower) c = in_range(c, 'A', 'Z') != 0 ? static_cast<char>(c + 'a' - 'A') : c;
    for (const char* option :
         {"cert-authority", "@revoked", "namespaces=", "valid-after=", "valid-before="}) {
        if (lower.find(option) == std::string::npos) continue;
        throw Error("the key's line has " + quoted_text(option) + ", which edhs does not enforce",
                    "to trust the key without it, give the line from 'ssh-ed25519' on");
    }
}

}  // namespace

bool looks_like_openssh_line(std::string_view text) {
    return (has_marker(text, "ssh-") || has_marker(text, "ecdsa-")) &&
           (has_marker(text, " AAAA") || has_marker(text, "\tAAAA"));
}

KeyFile read_openssh_line(std::string_view text, const KeyRequest& request) {
    std::string_view line;
    for (text = public_text(text); !text.empty();) {
        const std::string_view next = take_line(text);
        if (next.empty() || next.starts_with('#')) continue;
        if (!line.empty())
            throw Error(ErrorKind::ambiguous, "the file holds more than one key",
                        "give each of its lines to a -P of its own");
        line = next;
    }
    // Before the key there may be options, or the names that known_hosts and allowed_signers have.
    std::string_view word = take_word(line);
    for (; !is_ssh_key_type(word) || !line.starts_with("AAAA"); word = take_word(line)) {
        if (word.empty())
            throw Error("no SSH key was found on the line", "it should read: ssh-ed25519 AAAA...");
        refuse_ssh_restrictions(word);
    }
    ssh_scheme(word);
    const std::optional<Bytes> blob = decode_base64<Bytes>(take_word(line));
    if (!blob) throw Error("the SSH key is not base64", "copy the line again");
    request.accept(KeyType::public_key);
    return {.public_key = read_ssh_blob(*blob), .format = KeyFormat::openssh, .comment = std::string(line)};
}

}  // namespace edhs
