// From a token to the trial of its signature, by RFC 8725: the keys decide the algorithm, and a header can
// only choose among them. So `jwk`, `jku`, `x5c` and `x5u` are never looked at.
#pragma once

#include "list/jws.hpp"
#include "list/trials.hpp"

namespace edhs::list {

/// For one thread.
class TokenReader {
public:
    /// `rule` is that of `rules.keys`. All four must outlive the object.
    TokenReader(const TrustRule& rule, const RecordRules& rules, Trials& trials, Arena& arena);

    /// Adds a trial for the last of `answers`, or gives that its reason. Throws `Error` for a token that is
    /// malformed or cannot be checked.
    void add(std::string_view token, Time at, std::span<RecordAnswer> answers);

private:
    [[nodiscard]] std::optional<std::string_view> header_text(std::string_view name) const;
    [[nodiscard]] std::string refuse_header() const;
    [[nodiscard]] std::string refuse_algorithm(std::string_view algorithm, const SignatureClaim& claim) const;
    [[nodiscard]] std::string explain_no_key(std::string_view algorithm, const SignatureClaim& claim) const;

    const TrustRule& rule_;
    const RecordRules& rules_;
    Trials& trials_;
    Arena& arena_;
    Jws jws_;
};

}  // namespace edhs::list
