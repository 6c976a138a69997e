// The library says what kind of error it met and what would mend it. Here that becomes flags and commands.
#include "cli/console.hpp"

namespace edhs::cli {
namespace {

std::string advice_for_kind(const Error& error) {
    if (error.kind() == ErrorKind::exists && error.hint().empty())
        return "choose another name, or pass --force to replace it";
    if (error.kind() == ErrorKind::passphrase_needed)
        return "pass --passphrase-file FILE or --passphrase-env NAME";
    return {};
}

std::string advice_for(const Error& error) {
    const auto flag = [&](const std::string& name, const char* placeholder) {
        std::string value = error.remedy_value().empty() ? placeholder : error.remedy_value();
        if (const std::size_t at = value.find(" or "); at != value.npos) value.insert(at + 4, name + " ");
        return name + " " + value;
    };
    switch (error.remedy()) {
        case Remedy::none: break;
        case Remedy::give_public_key: return "pass -p FILE";
        case Remedy::generate_key: return "'edhs keygen' makes one";
        case Remedy::take_public_half:
            return "'edhs key convert KEY --public --format pem' prints its public key";
        case Remedy::name_key_format: return "pass " + flag("--key-format", "NAME");
        case Remedy::detect_key_format: return "leave out --key-format, or name the right one";
        case Remedy::name_key_type: return "say which with --key-type secret or --key-type public";
        case Remedy::name_scheme: return "pass " + flag("--scheme", "NAME");
        case Remedy::detect_scheme: return "leave out --scheme, or use another key";
        case Remedy::give_inline: return "-p and -s take a file's name, and -P and -S take text";
        case Remedy::verify_token: return "'edhs batch-verify -p KEYS' checks JWTs, one on each line";
        case Remedy::name_signature: return "name its signature with -s";
        case Remedy::name_signature_format: return "pass " + flag("--sig-format", "NAME");
        case Remedy::detect_signature_format: return "leave out --sig-format";
        case Remedy::name_output_format: return "pass " + flag("--format", "NAME");
        case Remedy::verify_container: return "check it with 'edhs verify' and its signer's key";
        case Remedy::name_namespace: return "pass " + flag("--namespace", "NAME");
        case Remedy::drop_namespace: return "leave out --namespace";
        case Remedy::read_embedded:
            return "pass --embedded to read that message, or --check if it is a list of checksums";
        case Remedy::read_detached: return "leave out --embedded for a detached signature";
        case Remedy::recover_signature: return "if it was truncated, verify it with 'edhs untruncate'";
        case Remedy::raise_max_bits: return "allow it with " + flag("--max-bits", "N");
        case Remedy::add_fold: return "if it was made with --fold, pass that here too";
        case Remedy::drop_fold: return "leave out --fold";
        case Remedy::lower_memory: return "pass a lower --max-memory";
        case Remedy::build_table: return "make one with 'edhs tables build'";
        case Remedy::name_root: return "allow files under a folder with --root DIR";
        case Remedy::keep_under_root: return "what is not under --root is never read";
        case Remedy::name_field: return "pass " + flag("--field", "NAME=SOURCE");
        case Remedy::name_payload_encoding: return "name its " + flag("--encoding", "NAME");
        case Remedy::unpack_many: return "'edhs batch-unpack' reads one payload from each line";
        case Remedy::name_accepted:
            return "pass --accept PREFIX, with which this event's messages begin; --accept '' admits any";
        case Remedy::create_database: return "--create makes a new one, which admits everyone again";
        case Remedy::raise_timeout: return "raise --timeout";
    }
    return advice_for_kind(error);
}

}  // namespace

std::string hint_for(const Error& error) {
    const std::string advice = advice_for(error);
    return error.hint() + (error.hint().empty() || advice.empty() ? "" : "; ") + advice;
}

}  // namespace edhs::cli
