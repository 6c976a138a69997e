// `admissions count`, `list`, `undo` and `merge`.
#include "edhs/admissions.hpp"

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/running_gate.hpp"
#include "edhs/files.hpp"

namespace edhs::cli {
namespace {

/// A command on a gate's database, which gates may be using meanwhile.
class OnAdmissions : public Command {
protected:
    void describe_database(Usage& usage) {
        usage.add({"--seen", "FILE", "The gates' database", &seen_, true});
    }

    [[nodiscard]] Admissions open(bool create = false) const {
        try {
            return Admissions(*seen_, create);
        } catch (const Error& error) {
            if (error.remedy() == Remedy::create_database) throw error.with(Remedy::none);
            throw;
        }
    }

private:
    Text seen_;
};

class AdmissionsCount final : public OnAdmissions {
public:
    void describe(Usage& usage) override {
        usage.name = "admissions count";
        usage.summary = "Print the head count, in all and by gate";
        usage.examples = {"edhs admissions count --seen gate.db"};
        describe_database(usage);
        usage.add({"--json", "", "Print one JSON object", &json_});
    }

    Exit run() override {
        const HeadCount count = open().count();
        std::string text = std::to_string(count.admitted) + " admitted\n";
        for (const auto& [gate, admitted] : count.gates) {
            text += "  " + std::to_string(admitted) + " at " +
                    (gate.empty() ? "gates without a name" : printable(gate)) + "\n";
        }
        if (count.twice > 0) text += std::to_string(count.twice) + " more got in on a ticket that was used\n";
        print(json_ ? to_json(count) : text);
        return Exit::ok;
    }

private:
    bool json_ = false;
};

class AdmissionsList final : public OnAdmissions {
public:
    void describe(Usage& usage) override {
        usage.name = "admissions list";
        usage.summary = "Print who is in, as JSON Lines";
        usage.examples = {"edhs admissions list --seen gate.db --history"};
        describe_database(usage);
        usage.add(
            {"--history", "", "Print all that happened: also what was undone, or got in twice", &history_});
    }

    Exit run() override {
        const AdmissionList list = history_ ? *open().history(0, SIZE_MAX) : open().list();
        std::string lines;
        for (const Admission& entry : list.entries) lines += to_json(entry);
        print(lines);
        return Exit::ok;
    }

private:
    bool history_ = false;
};

class AdmissionsUndo final : public OnAdmissions {
public:
    void describe(Usage& usage) override {
        usage.name = "admissions undo";
        usage.summary = "Let a ticket in again, for a guest who leaves";
        usage.details = "The history keeps the admission. The exit status is 1 if the ticket was not in.";
        usage.examples = {"edhs admissions undo --seen gate.db 'gala-2031;A-1041;C12'"};
        usage.add({"MESSAGE", "", "The ticket's message", &message_, true});
        describe_database(usage);
        usage.add({"--gate", "NAME", "Where the guest left", &gate_});
    }

    Exit run() override {
        if (open().undo(
                {.message = {message_->begin(), message_->end()}, .undone_gate = gate_.value_or("")})) {
            return Exit::ok;
        }
        note(quoted_text(*message_) + " is not among the admitted");
        return Exit::invalid;
    }

private:
    Text message_, gate_;
};

/// Joins two phones' exports by time. Each keeps its own order, even if its clock was set back.
std::vector<Admission> interleaved(std::span<const Admission> a, std::span<const Admission> b) {
    const auto time_of = [](const Admission& entry) -> const std::string& {
        return entry.status == Admission::Status::undone ? entry.undone_at : entry.first_seen;
    };
    std::vector<Admission> all;
    while (!a.empty() || !b.empty()) {
        auto& earlier = a.empty() || (!b.empty() && time_of(b.front()) < time_of(a.front())) ? b : a;
        all.push_back(earlier.front());
        earlier = earlier.subspan(1);
    }
    return all;
}

class AdmissionsMerge final : public OnAdmissions {
public:
    void describe(Usage& usage) override {
        usage.name = "admissions merge";
        usage.summary = "Add what phones exported to the database";
        usage.details =
            "Tickets that got in twice are printed, and make the exit status 1. To merge a file again "
            "changes "
            "nothing.";
        usage.examples = {"edhs admissions merge --seen gate.db --gate south checked-in.jsonl"};
        usage.add({"EXPORT", "FILE", "A phone's export, or the output of admissions list", &files_, true});
        describe_database(usage);
        usage.add({"--create", "", "Make that database if it is not there", &create_});
        usage.add({"--gate", "NAME", "The gate of the admissions that name none", &gate_});
        usage.add({"--json", "", "Print one JSON object", &json_});
    }

    Exit run() override {
        constexpr std::size_t kLongestExport = std::size_t{256} << 20;
        refuse_shared_stdin(files_);
        std::vector<Admission> entries;
        for (const std::string& path : files_) {
            InputFile file(path);
            const Bytes saved = file.read_all(kLongestExport, "list of admissions");
            std::vector<Admission> read = naming(file.name(), [&] { return read_admissions(saved); });
            if (read.empty()) throw Error(ErrorKind::malformed, file.name() + " is empty", "export it again");
            for (Admission& entry : read) {
                if (entry.gate.empty()) entry.gate = gate_.value_or("");
            }
            entries = interleaved(entries, read);
        }
        const MergeReport report = open(create_).merge(entries);
        std::string text;
        for (const MergeReport::Twice& each : report.twice) text += printable(twice_phrase(each)) + "\n";
        print(json_ ? to_json(report) : text);
        note(counted(entries.size(), "line") + ": " + std::to_string(report.added) + " added, " +
             std::to_string(report.undone) + " undone, " + std::to_string(report.known) + " known, " +
             std::to_string(report.twice.size()) + " got in twice");
        return report.twice.empty() ? Exit::ok : Exit::invalid;
    }

private:
    Texts files_;
    Text gate_;
    bool create_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_admissions_count() { return std::make_unique<AdmissionsCount>(); }
std::unique_ptr<Command> make_admissions_list() { return std::make_unique<AdmissionsList>(); }
std::unique_ptr<Command> make_admissions_undo() { return std::make_unique<AdmissionsUndo>(); }
std::unique_ptr<Command> make_admissions_merge() { return std::make_unique<AdmissionsMerge>(); }

}  // namespace edhs::cli
