#include "cli/options.hpp"

#include <algorithm>

#include "base/domain.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "edhs/codec.hpp"
#include "edhs/files.hpp"
#include "format/protocol.hpp"
#include "system/descriptors.hpp"
#include "system/threads.hpp"

namespace edhs::cli {

void DomainOptions::describe(Usage& usage) {
    usage.add({.names = "--variant",
               .value = "NAME",
               .help = "RFC 8032 variant; pure by default, or ctx with a context that is not empty",
               .target = &variant_,
               .choices = kVariantNames});
    usage.add({"--context", "TEXT", "Context that the signature is bound to, at most 255 bytes", &text_});
    usage.add({"--context-hex", "HEX", "The same, in hex", &hex_});
}

std::optional<Variant> DomainOptions::variant() const {
    return variant_ ? std::optional(parse_variant(*variant_)) : std::nullopt;
}

std::optional<Bytes> DomainOptions::context() const {
    if (text_ && hex_)
        throw Error(ErrorKind::bad_argument, "--context and --context-hex were both given",
                    "give one of them");
    if (text_) return Bytes(text_->begin(), text_->end());
    if (!hex_) return std::nullopt;
    std::optional<Bytes> bytes = from_hex(hex_->starts_with("0x") ? hex_->substr(2) : *hex_);
    if (!bytes)
        throw Error(ErrorKind::bad_argument, "--context-hex " + quoted_text(*hex_) + " is not hex",
                    "give two digits a byte");
    return bytes;
}

Domain DomainOptions::domain(Scheme scheme) {
    if (!context_) context_ = context();
    const Domain domain = domain_of(variant(), context_ ? ByteView(*context_) : ByteView());
    check_domain(scheme, domain);
    return domain;
}

void DomainOptions::explain_mismatch() const {
    if (variant_ || context() != Bytes()) return;
    note(
        "hint: an empty context is no context; a signature in Ed25519ctx with an empty one needs --variant "
        "ctx");
}

void PolicyOption::describe(Usage& usage) {
    usage.add({.names = "--policy",
               .value = "NAME",
               .help = "Which Ed25519 edge cases to accept",
               .target = &name_,
               .choices = kPolicyNames});
}

Policy PolicyOption::policy() const { return name_ ? parse_policy(*name_) : Policy::standard; }

Policy PolicyOption::policy(Scheme scheme) const {
    naming("--policy", [&] { check_options(scheme, {.policy = policy()}); });
    return policy();
}

void ThreadsOption::describe(Usage& usage) {
    usage.add({.names = "--threads",
               .value = "N",
               .help = "Threads to use; all cores by default",
               .target = &count_,
               .least = 1,
               .most = 1024});
}

unsigned ThreadsOption::threads() const {
    return affordable_threads(count_ ? static_cast<unsigned>(*count_) : available_cores());
}

void refuse_usage(bool wrong, const char* cause, const char* hint) {
    if (wrong) throw Error(ErrorKind::bad_argument, cause, hint);
}

void check_suffix(const std::string& suffix) {
    refuse_usage(suffix.empty() || suffix.find('/') != std::string::npos,
                 "--suffix must not be empty or hold a slash", "give the end of a name, such as .minisig");
}

void refuse_shared_stdin(const Texts& paths) {
    const auto is_stdin = [](const std::string& path) { return path == "-" || descriptor_named(path) == 0; };
    if (std::ranges::count_if(paths, is_stdin) > 1) {
        throw Error(ErrorKind::bad_argument, "more than one input is to come from stdin",
                    "name a file for all but one of them");
    }
}

}  // namespace edhs::cli
