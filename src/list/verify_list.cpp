#include "list/verify_list.hpp"

#include "list/root.hpp"

namespace edhs::list {
namespace {

void settle(Outcome& outcome, Verdict verdict) {
    outcome.status = verdict == Verdict::valid ? Status::valid : Status::invalid;
    if (verdict != Verdict::valid) outcome.reason = describe(verdict);
}

void settle_all(const std::vector<Outcome*>& outcomes, const std::vector<Verdict>& verdicts) {
    for (std::size_t i = 0; i < outcomes.size(); ++i) settle(*outcomes[i], verdicts.at(i));
}

/// Even a malformed record is named, if its id could be read.
void copy_id(Members members, Outcome& outcome) {
    const Member* id = find_member(members, "id");
    if (id == nullptr || id->kind == Member::Kind::null) return;
    if (id->kind == Member::Kind::cell && id->text.empty()) return;
    outcome.id = id->kind == Member::Kind::cell ? trim_blanks(id->text) : id->text;
    outcome.id_is_number = id->kind == Member::Kind::number;
}

/// Checks one block of rows. Truncated signatures are searched at once; whole ones wait for a batch.
class BlockChecker {
public:
    BlockChecker(const RowReader& reader, const ListOptions& options, const Root* root)
        : reader_(reader), options_(options), root_(root) {}

    Outcomes check(std::span<const Row> rows) {
        Outcomes outcomes(rows.size());
        records_.reserve(rows.size());
        entries_.reserve(rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            outcomes[i].line = rows[i].number;
            try {
                reader_.parse(rows[i], parsed_);
                add(parse_record(parsed_.members, options_.rules), outcomes[i]);
            } catch (const Error& error) {
                outcomes[i].status = Status::malformed;
                outcomes[i].reason = error.what() + (error.hint().empty() ? "" : "; " + error.hint());
            }
            copy_id(parsed_.members, outcomes[i]);
        }
        settle_all(entry_outcomes_, verify_batch(entries_, options_.batch));
        settle_all(verifier_outcomes_, finish_batch(verifiers_, options_.batch.method));
        return outcomes;
    }

private:
    void add(Record&& record, Outcome& outcome) {
        if (!record.conflict.empty()) {
            outcome.reason = record.conflict;
        } else if (record.file) {
            add_file(record, outcome);
        } else if (record.bits != 0) {
            settle(outcome, search(record, record.message));
        } else {
            const Record& kept = records_.emplace_back(std::move(record));
            entries_.push_back({*kept.key, kept.signature, kept.message, kept.domain()});
            entry_outcomes_.push_back(&outcome);
        }
    }

    void add_file(const Record& record, Outcome& outcome) {
        if (root_ == nullptr)
            throw Error("the field 'file' is refused", "allow files under a folder with --root DIR");
        const std::unique_ptr<InputFile> file = root_->open(*record.file);
        if (record.bits != 0) return settle(outcome, search(record, *file));
        Verifier verifier(*record.key, record.signature, {record.domain(), options_.batch.policy});
        Message(*file).feed([&](ByteView piece) { verifier.update(piece); });
        verifiers_.push_back(std::move(verifier));
        verifier_outcomes_.push_back(&outcome);
    }

    [[nodiscard]] Verdict search(const Record& record, Message message) const {
        const Recovery recovery =
            untruncate(*record.key, record.signature, message,
                       {.bits = record.bits,
                        .max_bits = options_.rules.max_bits,
                        .fold = options_.fold && record.key->scheme() == Scheme::ed25519,
                        .domain = record.domain(),
                        .policy = options_.batch.policy,
                        .table = &options_.table});
        return recovery.verdict;
    }

    const RowReader& reader_;
    const ListOptions& options_;
    const Root* root_;
    ParsedRow parsed_;

    std::vector<Record> records_;  // They own what the entries point to.
    std::vector<BatchEntry> entries_;
    std::vector<Outcome*> entry_outcomes_;
    std::vector<Verifier> verifiers_;
    std::vector<Outcome*> verifier_outcomes_;
};

}  // namespace

std::size_t verify_list(const Input& input, const ListOptions& options, const Report& report) {
    const std::unique_ptr<Root> root = options.root ? std::make_unique<Root>(*options.root) : nullptr;
    RowReader reader(input, options.shard);
    const auto check = [&](std::span<const Row> rows) {
        return BlockChecker(reader, options, root.get()).check(rows);
    };
    run_pipeline(reader, {options.threads, root != nullptr || options.rules.max_bits > 0}, check, report);
    return reader.title_lines();
}

}  // namespace edhs::list
