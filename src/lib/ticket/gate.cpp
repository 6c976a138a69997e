// Threads verify blocks of scans as far as that is quick. The rest happens in the order of the lines: deep
// searches, each on all threads, the keys' dates, the database, and the answers.
#include "edhs/gate.hpp"

#include "stream/pipeline.hpp"
#include "stream/plain_lines.hpp"
#include "ticket/scan_reader.hpp"
#include "ticket/seen.hpp"

namespace edhs {
namespace ticket {

/// Consecutive scans.
struct Scans {
    /// One that only a deep search can answer.
    struct Open {
        std::size_t place;
        Bytes payload;
        std::string text;
    };

    std::vector<ScanAnswer> answers;
    std::vector<Open> open;
};

}  // namespace ticket

class Gate::State {
public:
    State(Keyring keys, const GateOptions& options)
        : keys_(std::move(keys)),
          rule_(keys_, Protocol::bare, options.format),
          table_(options.search.table != nullptr ? *options.search.table : SearchTable()),
          options_(with_table(options)),
          reader_(rule_, options_) {
        check_options(rule_.leading_scheme(), {options.search.domain, options.search.policy});
        if (options.seen) seen_.emplace(*options.seen);
    }

    ScanAnswer scan(std::string_view saved) {
        ScanAnswer answer{.line = 1};
        if (const std::optional<Bytes> payload =
                reader_.decode(saved, ticket::ScanReader::Form::file, answer)) {
            reader_.conclude(reader_.unpacker().unpack(*payload), *payload, saved, answer);
        }
        admit({&answer, 1});
        return answer;
    }

    void scan_lines(const ListInput& input, const Callback& take) {
        if (options_.encoding == PayloadEncoding::binary) {
            throw Error(ErrorKind::bad_argument, "a line cannot hold a binary payload",
                        "choose a text encoding");
        }
        GateOptions shallow = options_;
        shallow.search.threads = 1;
        shallow.search.progress = nullptr;
        stream::PlainLines lines(input, kMaxEncodedPayload);
        stream::run_pipeline(lines, {.threads = options_.search.threads, .most_rows = kMostUnanswered},
                             [&] { return std::make_unique<Worker>(*this, shallow, take); });
    }

private:
    class Worker final : public stream::Worker {
    public:
        Worker(State& gate, const GateOptions& options, const Callback& take)
            : gate_(gate), take_(take), reader_(gate.rule_, options) {}

        void work(std::span<const stream::Row> rows, stream::Turn& turn) override {
            const auto scans = std::make_shared<ticket::Scans>();
            scans->answers.resize(rows.size());
            std::vector<Bytes> payloads;
            std::vector<std::size_t> places;
            for (std::size_t i = 0; i < rows.size(); ++i) {
                if (std::optional<Bytes> payload = decode(rows[i], scans->answers[i])) {
                    payloads.push_back(std::move(*payload));
                    places.push_back(i);
                }
            }
            std::vector<std::optional<Scan>> found =
                reader_.unpacker().unpack_shallow(std::vector<ByteView>(payloads.begin(), payloads.end()));
            for (std::size_t i = 0; i < found.size(); ++i) {
                const std::string_view text = rows[places[i]].text;
                if (found[i]) {
                    reader_.conclude(std::move(*found[i]), payloads[i], text, scans->answers[places[i]]);
                } else {
                    scans->open.push_back({places[i], std::move(payloads[i]), std::string(text)});
                }
            }
            turn.post(
                [&gate = gate_, &take = take_, scans](double done) { gate.finish(*scans, take, done); });
        }

    private:
        std::optional<Bytes> decode(const stream::Row& row, ScanAnswer& answer) {
            answer.line = row.number;
            if (row.kind != stream::RowKind::too_long) {
                return reader_.decode(row.text, ticket::ScanReader::Form::line, answer);
            }
            answer.reason = Error(ErrorKind::limit, "the line is too long: the limit is 5 MiB");
            return std::nullopt;
        }

        State& gate_;
        const Callback& take_;
        ticket::ScanReader reader_;
    };

    [[nodiscard]] GateOptions with_table(GateOptions options) const {
        options.search.table = &table_;
        return options;
    }

    /// What is known is answered before each deep search begins.
    void finish(ticket::Scans& scans, const Callback& take, double fraction) {
        std::size_t given = 0;
        const auto give_up_to = [&](std::size_t end) {
            const std::span answers = std::span(scans.answers).subspan(given, end - given);
            given = end;
            admit(answers);
            if (!answers.empty()) take(answers, fraction);
        };
        for (const auto& [place, payload, text] : scans.open) {
            give_up_to(place);
            reader_.conclude(reader_.unpacker().unpack_deep(payload), payload, text, scans.answers[place]);
        }
        give_up_to(scans.answers.size());
    }

    /// Decides on the answers whose signatures are valid.
    void admit(std::span<ScanAnswer> answers) {
        const Time now = current_time();
        for (ScanAnswer& answer : answers) {
            if (answer.status != ScanStatus::valid) continue;
            const Permit permit = rule_.permit(answer.key->public_key, options_.at.value_or(now));
            answer.key = permit.key;
            if (permit.key != nullptr) continue;
            answer = {.line = answer.line,
                      .status = ScanStatus::invalid,
                      .reason = Error(ErrorKind::malformed, permit.refusal),
                      .key_refused = true};
        }
        if (seen_) seen_->admit(answers, now);
    }

    const Keyring keys_;
    const TrustRule rule_;
    const SearchTable table_;
    const GateOptions options_;
    ticket::ScanReader reader_;
    std::optional<ticket::Seen> seen_;
};

Gate::Gate(Keyring keys, const GateOptions& options)
    : state_(std::make_unique<State>(std::move(keys), options)) {}
Gate::Gate(Gate&&) noexcept = default;
Gate& Gate::operator=(Gate&&) noexcept = default;
Gate::~Gate() = default;

ScanAnswer Gate::scan(std::string_view saved) { return state_->scan(saved); }

void Gate::scan_lines(const ListInput& input, const Callback& take) { state_->scan_lines(input, take); }

}  // namespace edhs
