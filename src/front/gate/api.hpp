// What edhs-gate answers to each request. docs/qr.md lists them.
#pragma once

#include "cli/running_gate.hpp"
#include "gate/site.hpp"

namespace edhs::gate {

class Api final : public Service {
public:
    /// `stop` ends the searches that are under way.
    Api(const cli::GateFlags& flags, Site site, bool new_token, const std::atomic<bool>& stop);

    [[nodiscard]] cli::RunningGate& gate() { return gate_; }
    [[nodiscard]] std::string token() const;

    [[nodiscard]] bool knows(const Request& request) const override;
    Response answer(const Request& request) override;

private:
    Response route(const Request& request);
    Response failure(const Error& error);
    void follow_token();
    void limit_search() const;

    PublicFile key_set();
    Response scan(const Request& request);
    Response admitted(const Request& request);
    Response merge(const Request& request);
    Response undo(const Request& request);
    Response count(const Request& request);

    const std::atomic<bool>& stop_;
    std::atomic<unsigned> scanning_ = 0;
    cli::RunningGate gate_;
    Admissions admissions_;
    Site site_;

    mutable std::mutex token_mutex_;  // Is never held for long, since every request takes it.
    std::string token_;
    std::chrono::steady_clock::time_point token_read_{};

    std::mutex mutex_;  // Guards the rest.
    std::shared_ptr<const GateRules> published_rules_;
    std::optional<PublicFile> key_set_;
    std::string last_fault_;
};

}  // namespace edhs::gate
