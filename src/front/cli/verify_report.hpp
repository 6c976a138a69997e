// What `edhs verify` prints, and the exit status that it comes to.
#pragma once

#include "cli/keyring_options.hpp"
#include "edhs/checksums.hpp"

namespace edhs::cli {

class VerifyReport {
public:
    /// `aside` is text on stderr, for when stdout carries a message.
    enum class Style : std::uint8_t { text, json, aside, quiet };

    VerifyReport(const Keyring& keyring, Policy policy, Style style)
        : several_keys_(keyring.keys().size() > 1), policy_(policy), style_(style) {}

    void add(const std::string& file, const CheckResult& result);
    /// For a file that could not be checked.
    void add(const std::string& file, const Error& error);
    /// For the list at `path`, whose trusted comment is printed once, and for its files.
    void add_list(const std::string& path, const CheckResult& signature, std::span<const FileFinding> files);

    /// An error unless something was checked.
    [[nodiscard]] Exit exit() const { return exit_.value_or(Exit::error); }

private:
    void print_json(const std::string& file, const char* verdict, const CheckResult& result) const;
    void print_verdict(const std::string& file, const CheckResult& result);
    void print_trusted_comment(const std::string& indent, const CheckResult& result) const;
    void print_hint(const std::string& file, const std::string& hint) const;
    void print_line(const std::string& line) const;
    void raise(Exit exit) { exit_ = std::max(exit, exit_.value_or(Exit::ok)); }

    bool several_keys_;
    Policy policy_;
    Style style_;
    std::optional<Exit> exit_;
};

}  // namespace edhs::cli
