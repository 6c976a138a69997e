// Groups of options that several commands share.
#pragma once

#include "cli/command.hpp"
#include "edhs/types.hpp"

namespace edhs::cli {

/// --variant, --context and --context-hex.
class DomainOptions {
public:
    void describe(Usage& usage);

    /// Whether they ask for anything. An empty context does not.
    [[nodiscard]] bool given() const { return variant_ || !context().value_or(Bytes()).empty(); }
    /// What the flags say, unchecked and without defaults.
    [[nodiscard]] std::optional<Variant> variant() const;
    [[nodiscard]] std::optional<Bytes> context() const;

    /// The domain for a key of `scheme`, checked. Its context lives in this object.
    Domain domain(Scheme scheme);

    /// After an invalid signature: notes the other thing that an empty context may have meant to its signer.
    void explain_mismatch() const;

private:
    Text variant_, text_, hex_;
    std::optional<Bytes> context_;
};

/// --policy.
class PolicyOption {
public:
    void describe(Usage& usage);

    [[nodiscard]] bool given() const { return name_.has_value(); }
    [[nodiscard]] Policy policy() const;
    /// The same, but an error if the flag was given and `scheme` has no policies.
    [[nodiscard]] Policy policy(Scheme scheme) const;

private:
    Text name_;
};

/// --threads.
class ThreadsOption {
public:
    void describe(Usage& usage);

    [[nodiscard]] bool given() const { return count_.has_value(); }
    /// By default, the cores that this process may use.
    [[nodiscard]] unsigned threads() const;

private:
    Number count_;
};

/// Throws an error of usage if `wrong`.
void refuse_usage(bool wrong, const char* cause, const char* hint);

/// Throws unless FILE and `suffix` name another file beside FILE.
void check_suffix(const std::string& suffix);

/// Throws if more than one of `paths` is "-", since stdin can be read only once.
void refuse_shared_stdin(const Texts& paths);

}  // namespace edhs::cli
