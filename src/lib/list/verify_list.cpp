#include "edhs/verify_list.hpp"

#include <map>

#include "list/candidates.hpp"
#include "list/record.hpp"
#include "list/root.hpp"
#include "stream/pipeline.hpp"
#include "stream/shard.hpp"
#include "system/threads.hpp"
#include "verify/sums.hpp"

namespace edhs {
namespace list {
namespace {

/// A larger block falls out of the cache. Only the batch equation gains more than that costs.
constexpr std::size_t kMostBlockRows = 2048;
/// A search past this depth takes long enough that the answers before it are given first.
constexpr unsigned kMostShallowBits = 32;
/// Short files are read into memory and verified with the other records, up to this much for a block.
constexpr std::size_t kMostFileBytes = std::size_t{4} << 20;

/// A record's signature on its way through the keys that may have made it.
struct Trial {
    std::size_t answer;
    Candidates* candidates = nullptr;  ///< Null if the record names its key.
    std::size_t candidate = 0;
    std::size_t untried = 0;  ///< After the present one.
    bool has_leading_space = false;
};

/// Trials that one call can settle together.
struct Queue {
    std::vector<BatchEntry> entries;
    std::vector<Trial> trials;
};

/// A deep search, or a long file.
struct SlowTrial {
    BatchEntry entry;  ///< For a file, the message is its path.
    Trial trial;
    unsigned bits;
    bool is_file;
};

class ListVerifier final : public stream::Worker {
public:
    ListVerifier(const RowReader& reader, const VerifyListOptions& options, const Root& root,
                 const TrustRule* rule, const AnswerCallback& callback)
        : options_(options),
          rule_(rule),
          root_(root),
          callback_(callback),
          fields_(reader),
          verifier_(options.batch, options.prepared_memory / affordable_threads(options.threads)),
          candidates_{{rule, Scheme::ed25519}, {rule, Scheme::ed448}, {rule, Scheme::p256}} {}

    void work(std::span<const Row> rows, stream::Turn& turn) override {
        now_ = options_.at.value_or(current_time());
        file_bytes_ = 0;
        arena_.clear();
        slow_.clear();
        answers_ = std::make_shared<std::vector<RecordAnswer>>();
        answers_->reserve(rows.size());
        for (const Row& row : rows) add(row);

        settle_all(whole_, 0);
        for (auto& [kind, queue] : truncated_) settle_all(queue, kind.second);
        std::size_t posted = 0;
        const auto post_until = [&](std::size_t end) {
            if (end == posted) return;
            const std::span<const RecordAnswer> known(answers_->data() + posted, end - posted);
            turn.post(
                [&callback = callback_, known, owner = answers_](double done) { callback(known, done); });
            posted = end;
        };
        for (SlowTrial& slow : slow_) {
            post_until(slow.trial.answer);
            settle_slowly(slow);
        }
        post_until(rows.size());
    }

private:
    void add(const Row& row) {
        RecordAnswer& answer = answers_->emplace_back();
        answer.line = row.number;
        try {
            fields_.load(row);
            add(read_record(fields_, options_.rules, arena_), answer);
        } catch (const Error& error) {
            set_malformed(answer, fields_.is_second_header() ? second_header_error() : error);
        }
        answer.id = fields_.id();
    }

    void add(Record&& record, RecordAnswer& answer) {
        if (!record.conflict.empty()) {
            answer.reason = record.conflict;
            return;
        }
        if (record.key && options_.rules.keys != nullptr) {
            if (!permit(*record.key, answer)) return;
            // The longer form of a P-256 point implies the shorter.
            const PublicKey& trusted = answer.key->public_key;
            if (record.key->bytes().size() < trusted.bytes().size()) record.key = trusted;
        }
        if (record.message.field == Field::file) load_if_short(record.message);
        if (record.key) {
            add_trial(*record.key, record.message, {answers_->size() - 1});
        } else {
            add_under_all_keys(record, answer);
        }
    }

    /// A signature that some scheme of the keys can read is not malformed.
    void add_under_all_keys(const Record& record, RecordAnswer& answer) {
        std::exception_ptr failure;
        bool is_read = false;
        for (Candidates& keys : candidates_) {
            if (keys.size() == 0 || (record.scheme && record.scheme != keys[0].scheme())) continue;
            try {
                add_trial(keys[keys.favourite()], record.message,
                          {answers_->size() - 1, &keys, keys.favourite(), keys.size() - 1});
                is_read = true;
            } catch (const Error&) {
                if (!failure) failure = std::current_exception();
            }
        }
        if (!is_read && failure) std::rethrow_exception(failure);
        if (!is_read) answer.reason = "the record's scheme is not the one required";
    }

    void add_trial(const PublicKey& key, const RecordMessage& message, Trial trial) {
        const RecordSignature signature = read_signature(fields_, key.scheme(), options_.rules, arena_);
        if (!signature.conflict.empty()) {
            answers_->back().reason = signature.conflict;
            answers_->back().key = nullptr;
            return;
        }
        if (signature.bits != 0) check_truncation(key.scheme(), signature.bits, is_folded(key));
        trial.has_leading_space = message.has_leading_space;
        if (message.field == Field::file || signature.bits > kMostShallowBits) {
            slow_.push_back({{key, signature.bytes, message.bytes, signature.domain},
                             trial,
                             signature.bits,
                             message.field == Field::file});
            return;
        }
        Queue& queue = signature.bits == 0 ? whole_ : truncated_[{key.scheme(), signature.bits}];
        queue.entries.push_back({key, signature.bytes, message.bytes, signature.domain});
        queue.trials.push_back(trial);
    }

    void load_if_short(RecordMessage& message) {
        const std::unique_ptr<InputFile> file = root_.open(text_of(message.bytes));
        if (file->size() > (kMostFileBytes - file_bytes_) / 16) return;
        message = {arena_.copy(file->read_all(kMostFileBytes - file_bytes_, "file that grows"))};
        file_bytes_ += message.bytes.size();
    }

    /// Each round tries the next key on what is left.
    void settle_all(Queue& queue, unsigned bits) {
        while (!queue.entries.empty()) {
            std::vector<Verdict> verdicts;
            if (bits == 0) {
                verdicts = verifier_.verify(queue.entries);
            } else {
                for (const Recovery& each :
                     verifier_.untruncate(queue.entries, search(queue.entries[0].key, bits))) {
                    verdicts.push_back(each.verdict);
                }
            }
            std::size_t left = 0;
            for (std::size_t i = 0; i < queue.entries.size(); ++i) {
                if (settle(queue.trials[i], queue.entries[i].key, verdicts.at(i))) continue;
                queue.entries[left] = queue.entries[i];
                queue.trials[left++] = queue.trials[i];
            }
            queue.entries.erase(queue.entries.begin() + static_cast<std::ptrdiff_t>(left),
                                queue.entries.end());
            queue.trials.resize(left);
        }
    }

    void settle_slowly(SlowTrial& slow) {
        RecordAnswer& answer = (*answers_)[slow.trial.answer];
        if (answer.status != RecordStatus::invalid) return;  // Under a key of another scheme.
        try {
            while (!settle(slow.trial, slow.entry.key, verdict_of(slow))) {
            }
        } catch (const Error& error) {
            if (!slow.is_file) throw;  // The table failed, and that is no fault of one record.
            set_malformed(answer, error);
        }
    }

    [[nodiscard]] Verdict verdict_of(const SlowTrial& slow) const {
        const BatchEntry& entry = slow.entry;
        const std::unique_ptr<InputFile> file = slow.is_file ? root_.open(text_of(entry.message)) : nullptr;
        const Message message = file ? Message(*file) : Message(entry.message);
        if (slow.bits == 0)
            return verify(entry.key, entry.signature, message, {entry.domain, options_.batch.policy});
        UntruncateOptions options = search(entry.key, slow.bits);
        options.domain = entry.domain;
        return untruncate(entry.key, entry.signature, message, options).verdict;
    }

    /// Takes the verdict under `key`. Returns false if there is another key to try, which is then in `key`.
    bool settle(Trial& trial, PublicKey& key, Verdict verdict) {
        RecordAnswer& answer = (*answers_)[trial.answer];
        if (answer.status == RecordStatus::valid) return true;  // Under a key of another scheme.
        if (verdict == Verdict::valid) {
            if (trial.candidates != nullptr) trial.candidates->favour(trial.candidate);
            if (trial.candidates != nullptr && !permit(key, answer)) return true;
            answer.status = RecordStatus::valid;
            answer.reason.clear();
        } else if (trial.untried > 0) {
            --trial.untried;
            key = (*trial.candidates)[++trial.candidate];
            return false;
        } else if (answer.reason.empty()) {
            const bool had_choice = trial.candidates != nullptr && trial.candidates->size() > 1;
            answer.key = nullptr;
            answer.reason =
                had_choice ? "the signature matches the message under none of the keys" : describe(verdict);
            if (trial.has_leading_space && (had_choice || verdict == Verdict::mismatch)) {
                answer.reason +=
                    "; the message's cell has a space after its delimiter, which counts as part of it";
            }
        }
        return true;
    }

    /// Sets the answer's key, or else its reason.
    bool permit(const PublicKey& key, RecordAnswer& answer) const {
        Permit permit = rule_->permit(key, now_);
        answer.key = permit.key;
        if (permit.key == nullptr) answer.reason = std::move(permit.refusal);
        return permit.key != nullptr;
    }

    static void set_malformed(RecordAnswer& answer, const Error& error) {
        answer.status = RecordStatus::malformed;
        answer.key = nullptr;
        answer.error = std::make_shared<Error>(error);
    }

    [[nodiscard]] bool is_folded(const PublicKey& key) const {
        return options_.fold && key.scheme() == Scheme::ed25519;
    }

    [[nodiscard]] UntruncateOptions search(const PublicKey& key, unsigned bits) const {
        return {.bits = bits,
                .max_bits = options_.rules.max_bits,
                .fold = is_folded(key),
                .policy = options_.batch.policy,
                .table = &options_.table};
    }

    const VerifyListOptions& options_;
    const TrustRule* rule_;
    const Root& root_;
    const AnswerCallback& callback_;
    Fields fields_;
    BatchVerifier verifier_;
    Candidates candidates_[3];

    // Of the present block.
    Time now_;
    Arena arena_{std::size_t{1} << 20};
    std::size_t file_bytes_ = 0;
    std::shared_ptr<std::vector<RecordAnswer>> answers_;  // Steps that wait for their turn share it.
    Queue whole_;
    std::map<std::pair<Scheme, unsigned>, Queue> truncated_;
    std::vector<SlowTrial> slow_;
};

}  // namespace
}  // namespace list

std::string_view name(RecordStatus status) noexcept {
    return status == RecordStatus::valid     ? "valid"
           : status == RecordStatus::invalid ? "invalid"
                                             : "malformed";
}

ListSummary verify_list(const ListInput& input, VerifyListOptions options, const AnswerCallback& answer) {
    using namespace list;
    RecordRules& rules = options.rules;
    std::optional<TrustRule> rule;
    if (rules.keys != nullptr) rule.emplace(*rules.keys, Protocol::bare, rules.signature_encoding);
    const Domain pinned{rules.variant.value_or(rules.context ? Variant::ctx : Variant::pure),
                        rules.context ? ByteView(*rules.context) : ByteView()};
    check_options(rule ? rule->leading_scheme() : rules.scheme.value_or(Scheme::ed25519),
                  {pinned, options.batch.policy});
    if (rules.signature_encoding) require_text_encoding(*rules.signature_encoding);
    const Root root(options.root);
    RowReader reader(input, options.shape,
                     rules.keys != nullptr ? Needs::signature : Needs::signature_and_key,
                     options.answer_each_record ? OnFault::answer_each_row : OnFault::stop);
    stream::ShardRows rows(reader, reader.text(), options.shard);
    const bool has_many_keys = rule && rule->size() > 16;
    const bool has_slow_rows = options.root || rules.max_bits > 0 || has_many_keys;
    const bool sums = ed25519::is_cofactored(options.batch.policy) && !has_slow_rows &&
                      rules.scheme.value_or(Scheme::ed25519) == Scheme::ed25519;
    stream::run_pipeline(
        rows, {options.threads, has_slow_rows, sums ? ed25519::kLargestBatch : kMostBlockRows}, [&] {
            return std::make_unique<ListVerifier>(reader, options, root, rule ? &*rule : nullptr, answer);
        });
    return rows.with_bounds(reader.summary());
}

}  // namespace edhs
