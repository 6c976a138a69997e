#include "cli/rule_options.hpp"

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/file_watch.hpp"
#include "edhs/files.hpp"

namespace edhs::cli {
namespace {

bool is_given(const ListShape& shape) { return shape.message_template || !shape.fields.empty(); }

}  // namespace

void RuleOptions::describe_admitting(Usage& usage) {
    usage.add({"--accept", "PREFIX", "Admit only messages that begin so; repeat it for more. '' admits any",
               &accept_});
    usage.add(
        {"--cancelled", "FILE", "List of messages to refuse, read as batch-pack reads its own", &cancelled_});
    shape_.describe(usage);
}

void RuleOptions::describe_search(Usage& usage, unsigned default_max_bits) {
    usage.add(
        {.names = "--max-bits",
         .value = "N",
         .help = "Search up to this many dropped bits; " + std::to_string(default_max_bits) + " by default",
         .target = &max_bits_,
         .most = 64});
    usage.add({"--fold", "", "The signatures are folded", &fold_});
    domain_.describe(usage);
    policy_.describe(usage);
}

bool RuleOptions::given() const {
    return !accept_.empty() || !cancelled_.empty() || is_given(shape_.shape()) || max_bits_ || fold_ ||
           domain_.given() || policy_.given();
}

GateRules RuleOptions::load(const Keyring& keys) const {
    GateRules rules{.accept = accept_, .context = domain_.context(), .variant = domain_.variant()};
    if (max_bits_) rules.max_bits = static_cast<unsigned>(*max_bits_);
    if (fold_) rules.fold = true;
    if (policy_.given()) rules.policy = policy_.policy();

    check_domain(Scheme::ed25519, rules.domain());

    const ListShape shape = shape_.shape();
    if (cancelled_.empty() && is_given(shape)) {
        throw Error(ErrorKind::bad_argument, "--field and --template are for the list of cancellations",
                    "pass --cancelled FILE, or leave them out");
    }
    GateRules scope{.accept = accept_};
    if (!cancelled_.empty()) scope.add(keys);
    for (const std::string& path : cancelled_) {
        InputFile file(path);
        std::optional<std::string> first;
        bool any_is_accepted = false;
        note_summary(read_messages(file, shape, [&](ByteView message) {
            rules.cancel(message);
            if (!first) first = text_of(message);
            any_is_accepted = any_is_accepted || scope.accepts(message);
        }));
        if (first && !any_is_accepted) {
            note(file.name() + " cancels nothing that --accept admits: its first message is " +
                 quoted_text(*first) + ". Is --template the one that the tickets were made with?");
        }
    }
    return rules;
}

void RuleOptions::cancel_in(GateRules& earlier) const {
    read_each_file(cancelled_, [&](const std::string& path) {
        InputFile file(path);
        read_messages(file, shape_.shape(), [&](ByteView message) { earlier.cancel(message); });
    });
}

}  // namespace edhs::cli
