// In `scan_lines`, threads judge blocks of lines as far as that is quick. The rest happens in the order of
// the lines: deep searches, each on all threads, the database, and the answers.
#include "edhs/gate.hpp"

#include <utility>

#include "format/explain.hpp"
#include "stream/pipeline.hpp"
#include "stream/plain_lines.hpp"
#include "ticket/admission_json.hpp"
#include "ticket/judge.hpp"
#include "ticket/seen.hpp"

namespace edhs {
namespace ticket {
namespace {

std::unique_ptr<Judge> new_judge(std::shared_ptr<const Terms> terms, const GateOptions& options) {
    return std::make_unique<Judge>(std::move(terms), options, [](std::string_view text) {
        return explain(Subject::payload, bytes_of(text));
    });
}

}  // namespace

/// The terms in force, and the judges that no thread is using. They have learnt which keys are likely.
class Panel {
public:
    void install(std::unique_ptr<Judge> judge) {
        const std::lock_guard lock(mutex_);
        terms_ = judge->terms();
        idle_.clear();
        idle_.push_back(std::move(judge));
    }

    [[nodiscard]] std::shared_ptr<const Terms> terms() const {
        const std::lock_guard lock(mutex_);
        return terms_;
    }

    ScanAnswer scan(std::string_view text, Judge::Form form, const GateOptions& options) {
        std::unique_lock lock(mutex_);
        std::unique_ptr<Judge> judge;
        if (!idle_.empty()) {
            judge = std::move(idle_.back());
            idle_.pop_back();
        }
        std::shared_ptr<const Terms> terms = terms_;
        lock.unlock();
        if (!judge) judge = new_judge(terms, options);
        ScanAnswer answer = judge->scan(text, form);
        lock.lock();
        if (terms == terms_ && idle_.size() < kMostIdle) idle_.push_back(std::move(judge));
        return answer;
    }

private:
    static constexpr std::size_t kMostIdle = 16;

    mutable std::mutex mutex_;
    std::shared_ptr<const Terms> terms_;
    std::vector<std::unique_ptr<Judge>> idle_;
};

/// One call of `scan_lines`.
class LineRun final : public stream::RowSource {
public:
    LineRun(const Panel& panel, Seen* seen, const GateOptions& options, const ListInput& input,
            const Gate::Callback& take, const ScanLinesOptions& control)
        : panel_(panel),
          seen_(seen),
          shallow_options_(options),
          deep_options_(options),
          lines_(input, kMaxEncodedPayload),
          take_(take),
          control_(control) {
        shallow_options_.threads = 1;
        shallow_options_.progress = [this](double) { end_if_stopped(); };
        deep_options_.progress = [this, &options](double done) {
            end_if_stopped();
            if (options.progress) options.progress(done);
        };
    }

    void run() {
        try {
            stream::run_pipeline(*this,
                                 {.threads = deep_options_.threads, .most_rows = Gate::kMostUnanswered},
                                 [this] { return std::make_unique<Worker>(*this); });
        } catch (const Stopped&) {
            return;
        }
    }

private:
    struct Stopped {};

    /// Consecutive scans.
    struct Block {
        struct Deep {
            std::size_t place;
            std::string text;
        };

        std::vector<ScanAnswer> answers;
        std::vector<Deep> deep;  // Those whose answers are still blank.
    };

    class Worker final : public stream::Worker {
    public:
        explicit Worker(LineRun& run) : run_(run) {}

        void work(std::span<const stream::Row> rows, stream::Turn& turn) override {
            std::vector<std::string_view> lines;
            lines.reserve(rows.size());
            for (const stream::Row& row : rows) lines.push_back(row.text);
            auto answers = run_.up_to_date(judge_, run_.shallow_options_).scan_shallow(lines, current_time());

            const auto block = std::make_shared<Block>();
            block->answers.reserve(rows.size());
            for (std::size_t i = 0; i < rows.size(); ++i) {
                if (!answers[i]) block->deep.push_back({i, std::string(lines[i])});
                ScanAnswer& answer =
                    block->answers.emplace_back(std::move(answers[i]).value_or(ScanAnswer()));
                answer.line = rows[i].number;
                if (rows[i].kind == stream::RowKind::too_long) {
                    answer.reason = Error(ErrorKind::limit, "the line is too long: the limit is 5 MiB");
                }
            }
            turn.post([&run = run_, block](double done) { run.finish(*block, done); });
        }

    private:
        LineRun& run_;
        std::unique_ptr<Judge> judge_;
    };

    stream::Got next(stream::Row& row, stream::Clock::time_point deadline) override {
        return is_stopped() ? stream::Got::end : lines_.next(row, deadline);
    }

    [[nodiscard]] double fraction() const override { return lines_.fraction(); }

    [[nodiscard]] bool is_stopped() const { return control_.stop != nullptr && *control_.stop; }

    void end_if_stopped() const {
        if (is_stopped()) throw Stopped();
    }

    Judge& up_to_date(std::unique_ptr<Judge>& judge, const GateOptions& options) {
        if (control_.before) {
            const std::lock_guard lock(before_mutex_);
            control_.before();
        }
        if (auto terms = panel_.terms(); !judge || judge->terms() != terms) {
            judge = new_judge(std::move(terms), options);
        }
        return *judge;
    }

    /// What is known is answered before each deep search begins.
    void finish(Block& block, double fraction) {
        std::size_t given = 0;
        const auto give_up_to = [&](std::size_t end) {
            end_if_stopped();
            const std::span answers = std::span(block.answers).subspan(given, end - given);
            given = end;
            if (seen_ != nullptr) seen_->admit(answers, deep_options_.name);
            if (!answers.empty()) take_(answers, fraction);
        };
        for (const auto& [place, text] : block.deep) {
            give_up_to(place);
            const std::uint64_t line = block.answers[place].line;
            block.answers[place] = up_to_date(deep_judge_, deep_options_).scan(text);
            block.answers[place].line = line;
        }
        give_up_to(block.answers.size());
    }

    const Panel& panel_;
    Seen* seen_;
    GateOptions shallow_options_, deep_options_;
    stream::PlainLines lines_;
    const Gate::Callback& take_;
    const ScanLinesOptions& control_;
    std::mutex before_mutex_;
    std::unique_ptr<Judge> deep_judge_;
};

}  // namespace ticket

class Gate::State {
public:
    GateOptions options;  // Less the rules, which are in the terms.
    ticket::Panel panel;
    std::optional<ticket::Seen> seen;
};

Gate::Gate(Keyring keys, const GateOptions& options) : state_(std::make_unique<State>()) {
    ticket::check_source(options.name, {});
    state_->options = options;
    update(std::move(keys), std::exchange(state_->options.rules, {}));
    if (options.seen) state_->seen.emplace(*options.seen, options.create);
}

Gate::Gate(Gate&&) noexcept = default;
Gate& Gate::operator=(Gate&&) noexcept = default;
Gate::~Gate() = default;

void Gate::update(Keyring keys, GateRules rules) {
    const GateOptions& options = state_->options;
    auto terms =
        std::make_shared<const ticket::Terms>(std::move(keys), std::move(rules), options.default_max_bits);
    std::unique_ptr<ticket::Judge> judge = ticket::new_judge(terms, options);
    if (options.seen) terms->require_scope();
    state_->panel.install(std::move(judge));
}

ScanAnswer Gate::scan(std::string_view saved, const ScanSource& source) {
    ticket::check_source(source.gate, source.id);
    const auto form = source.is_text ? ticket::Judge::Form::line : ticket::Judge::Form::file;
    ScanAnswer answer = state_->panel.scan(saved, form, state_->options);
    if (state_->seen) {
        state_->seen->admit(answer, saved, source.gate.empty() ? state_->options.name : source.gate,
                            source.id);
    }
    return answer;
}

void Gate::scan_lines(const ListInput& input, const Callback& take, const ScanLinesOptions& options) {
    if (state_->options.encoding == PayloadEncoding::binary) {
        throw Error(ErrorKind::bad_argument, "a line cannot hold a binary payload", "choose a text encoding");
    }
    ticket::Seen* seen = state_->seen ? &*state_->seen : nullptr;
    ticket::LineRun(state_->panel, seen, state_->options, input, take, options).run();
}

void Gate::take_back(std::span<const ScanAnswer> answers) {
    if (state_->seen) state_->seen->take_back(answers);
}

std::shared_ptr<const Keyring> Gate::keys() const {
    const auto terms = state_->panel.terms();
    return {terms, &terms->keys};
}

std::shared_ptr<const GateRules> Gate::rules() const {
    const auto terms = state_->panel.terms();
    return {terms, &terms->rules};
}

Admissions Gate::admissions() const {
    if (!state_->seen) throw Error(ErrorKind::bad_argument, "the gate has no database of admissions");
    return Admissions(state_->seen->database());
}

}  // namespace edhs
