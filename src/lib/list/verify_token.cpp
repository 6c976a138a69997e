#include <algorithm>

#include "base/domain.hpp"
#include "edhs/token.hpp"
#include "list/token_reader.hpp"

namespace edhs {

struct TokenVerifier::State {
    State(const Keyring& keys, TokenOptions given)
        : options{.rules = {.keys = &keys, .claims = std::move(given.claims)},
                  .batch = {given.policy},
                  .at = given.trust.at},
          rule(keys, Protocol::bare, given.trust.format) {
        check_options(rule.leading_scheme(), {.policy = given.policy});
    }

    const VerifyListOptions options;
    const TrustRule rule;
    const list::Root no_root{std::nullopt};
    list::Trials trials{&rule, options, no_root, BatchVerifier::kDefaultMemoryLimit};
    list::Arena arena{4096};
    list::TokenReader reader{rule, options.rules, trials, arena};
};

TokenVerifier::TokenVerifier(const Keyring& keys, TokenOptions options)
    : state_(std::make_unique<State>(keys, std::move(options))) {}
TokenVerifier::TokenVerifier(TokenVerifier&&) noexcept = default;
TokenVerifier& TokenVerifier::operator=(TokenVerifier&&) noexcept = default;
TokenVerifier::~TokenVerifier() = default;

RecordAnswer TokenVerifier::verify(std::string_view token) { return std::move(verify({&token, 1}).front()); }

std::vector<RecordAnswer> TokenVerifier::verify(std::span<const std::string_view> tokens) {
    const Time at = state_->options.at.value_or(current_time());
    std::vector<RecordAnswer> answers;
    answers.reserve(tokens.size());
    while (answers.size() < tokens.size()) {
        state_->trials.clear();
        state_->arena.clear();
        const std::size_t first = answers.size();
        for (std::string_view token :
             tokens.subspan(first, std::min(tokens.size() - first, list::kMostBlockRows))) {
            answers.push_back({.line = answers.size() + 1});
            token = stream::trim_blanks(token.substr(0, token.find_last_not_of("\r\n") + 1));
            try {
                state_->reader.add(token, at, std::span(answers).subspan(first));
            } catch (const Error& error) {
                list::set_malformed(answers.back(), error);
            }
        }
        state_->trials.settle(std::span(answers).subspan(first), [](std::size_t) {});
    }
    return answers;
}

}  // namespace edhs
