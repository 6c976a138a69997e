// The options that make a gate's rules.
#pragma once

#include "cli/list_options.hpp"
#include "cli/options.hpp"
#include "edhs/gate.hpp"

namespace edhs::cli {

class RuleOptions {
public:
    /// --accept, and --cancelled with its --field and --template.
    void describe_admitting(Usage& usage);
    /// --max-bits, --fold, the domain and the policy.
    void describe_search(Usage& usage, unsigned default_max_bits = kTicketBits);

    /// Whether any of the flags was given.
    [[nodiscard]] bool given() const;
    /// The lists of cancellations.
    [[nodiscard]] const Texts& paths() const { return cancelled_; }

    /// What the flags say, with those lists read. It notes a list that the flags and `keys` leave no use for.
    [[nodiscard]] GateRules load(const Keyring& keys) const;
    /// For when `load` has failed: adds to `earlier` the cancellations that can still be read.
    void cancel_in(GateRules& earlier) const;

private:
    Texts accept_, cancelled_;
    ShapeOptions shape_;
    Number max_bits_;
    bool fold_ = false;
    DomainOptions domain_;
    PolicyOption policy_;
};

}  // namespace edhs::cli
