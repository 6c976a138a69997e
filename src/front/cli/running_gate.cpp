#include "cli/running_gate.hpp"

#include <csignal>

#include "cli/console.hpp"
#include "system/descriptors.hpp"

namespace edhs::cli {
namespace {

std::atomic<bool> has_signal = false;
std::atomic<int> first_signal = 0;

extern "C" void note_signal(int number) {
    int none = 0;
    first_signal.compare_exchange_strong(none, number);
    has_signal = true;
}

}  // namespace

void GateFlags::describe(Usage& usage, bool needs_database) {
    usage.add({"--seen", "FILE", "SQLite database of the messages admitted", &seen, needs_database});
    usage.add({"--create", "", "Make that database if it is not there", &create});
    usage.add({"--gate", "NAME", "This gate's name, for duplicates and the head count", &name});
    unpacking.rules().describe_admitting(usage);
    unpacking.describe(usage);
}

RunningGate::RunningGate(const GateFlags& flags, ProgressCallback progress)
    : options_(flags.unpacking),
      key_files_(options_.keys().paths()),
      cancellation_files_(options_.rules().paths()) {
    if (!flags.seen && (flags.create || flags.name)) {
        throw Error(ErrorKind::bad_argument, "--create and --gate are for a database", "pass --seen FILE");
    }
    if (flags.seen && flags.seen != "-") refuse_to_overwrite(*flags.seen, options_.paths());
    Keyring keys = options_.load_keys();
    GateOptions options = options_.gate_options(keys);
    options.seen = flags.seen;
    options.create = flags.create;
    options.name = flags.name.value_or("");
    options.progress = std::move(progress);
    rules_ = options.rules;
    trust_ = options.trust;
    gate_.emplace(std::move(keys), options);
    note_idle_keys(*gate_);
    if (flags.seen) {
        note(*flags.seen + ": " + std::to_string(gate_->admissions().count().admitted) +
             " admitted so far; " + terms());
    }
}

std::string RunningGate::terms() const {
    return counted(gate_->keys()->keys().size(), "key") + ", " +
           counted(gate_->rules()->cancelled.size(), "cancellation");
}

void RunningGate::refresh() {
    const std::lock_guard lock(mutex_);
    // A faulty file must hold up no withdrawal that another file brings.
    const auto follow = [&](FileWatch& files, const std::string& what, auto take_up, auto withdraw) {
        try {
            if (!files.has_changed()) return;
            take_up();
            note("took up the new " + what + ": " + terms());
        } catch (const Error& error) {
            withdraw();
            note("keeping the last good " + what + ": " + reason_of(error));
        }
    };
    const auto withdraw_keys = [&] {
        Keyring keys = *gate_->keys();
        options_.keys().withdraw_from(keys);
        gate_->update(std::move(keys), rules_);
    };
    follow(
        key_files_, "keys", [&] { gate_->update(options_.load_keys(), rules_); }, withdraw_keys);

    const auto use = [&](GateRules rules) {
        gate_->update(*gate_->keys(), rules);
        rules_ = std::move(rules);
    };
    const auto add_cancellations = [&] {
        GateRules rules = rules_;
        options_.rules().cancel_in(rules);
        use(std::move(rules));
    };
    follow(
        cancellation_files_, "cancellations", [&] { use(options_.rules().load(*gate_->keys())); },
        add_cancellations);
}

std::string twice_phrase(const MergeReport::Twice& twice) {
    const auto when = [](const Admission& entry) {
        return entry.first_seen + (entry.gate.empty() ? "" : " at " + entry.gate);
    };
    return "got in twice, " + when(twice.standing) + " and " + when(twice.again) + ": " +
           std::string(text_of(twice.again.message));
}

const std::atomic<bool>& stop_on_signals() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
        action.sa_handler = note_signal;
        action.sa_flags = SA_RESTART;
        sigaction(number, &action, nullptr);
    }
    return has_signal;
}

void pass_on_signal() {
    if (!has_signal) return;
    static_cast<void>(std::signal(first_signal, SIG_DFL));
    static_cast<void>(std::raise(first_signal));
}

}  // namespace edhs::cli
