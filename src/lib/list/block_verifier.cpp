#include "list/block_verifier.hpp"

#include "list/claims.hpp"

namespace edhs::list {
namespace {

/// Short files are read into memory and verified with the other records, up to this much for a block.
constexpr std::size_t kMostFileBytes = std::size_t{4} << 20;

}  // namespace

BlockVerifier::BlockVerifier(const Verification& run, std::size_t prepared_memory)
    : run_(run),
      rules_(run.options.rules),
      fields_(run.reader),
      trials_(run.rule, run.options, run.root, prepared_memory) {
    if (run.rule != nullptr) tokens_.emplace(*run.rule, rules_, trials_, arena_);
}

void BlockVerifier::work(std::span<const Row> rows, stream::Turn& turn) {
    now_ = run_.options.at.value_or(current_time());
    file_bytes_ = 0;
    trials_.clear();
    arena_.clear();
    answers_ = std::make_shared<std::vector<RecordAnswer>>();
    answers_->reserve(rows.size());
    for (const Row& row : rows) add_row(row);

    std::size_t posted = 0;
    trials_.settle(*answers_, [&](std::size_t count) {
        if (count == posted) return;
        const std::span<const RecordAnswer> known(answers_->data() + posted, count - posted);
        turn.post(
            [&callback = run_.callback, known, owner = answers_](double done) { callback(known, done); });
        posted = count;
    });
}

void BlockVerifier::add_row(const Row& row) {
    RecordAnswer& answer = answers_->emplace_back();
    answer.line = row.number;
    try {
        fields_.load(row);
        if (const std::optional<std::string_view> token = read_token(fields_)) {
            add_token(*token);
        } else {
            add_record(read_record(fields_, rules_, arena_));
        }
    } catch (const Error& error) {
        set_malformed(answer, fields_.is_second_header() ? second_header_error() : error);
    }
    answer.id = fields_.id();
}

void BlockVerifier::add_token(std::string_view token) {
    if (!tokens_) {
        throw Error(ErrorKind::unsupported, "this is a JWT, which is checked only under keys that you give")
            .with(Remedy::give_public_key);
    }
    Time at = now_;
    if (const std::optional<std::string_view> text = fields_.word(Field::at)) {
        try {
            at = parse_time_of_use(*text);
        } catch (const Error& error) {
            throw error.in(fields_.label(Field::at));
        }
    }
    tokens_->add(token, at, *answers_);
}

void BlockVerifier::add_record(Record record) {
    if (!record.conflict.empty()) {
        answers_->back().reason = record.conflict;
    } else if (record.key) {
        add_under_own_key(record);
    } else {
        add_under_all_keys(record);
    }
}

void BlockVerifier::add_under_own_key(Record& record) {
    const PublicKey* key = &*record.key;
    Candidates keys;
    if (run_.rule != nullptr) {
        keys = run_.rule->candidates(key->scheme(), {.key = key});
        if (keys.size() == 0) {
            answers_->back().reason = run_.rule->permit(*key, now_).refusal;
            return;
        }
        // The longer form of a P-256 point implies the shorter.
        if (key->bytes().size() < keys[0].public_key.bytes().size()) key = &keys[0].public_key;
    } else if (rules_.keys != nullptr && rules_.keys->is_revoked(*key)) {
        answers_->back().reason = kRevokedReason;
        return;
    }
    load_if_short(record.message);
    add_trial(key->scheme(), keys, key, record.message);
}

/// A signature that some scheme of the keys can read is not malformed.
void BlockVerifier::add_under_all_keys(Record& record) {
    load_if_short(record.message);
    std::exception_ptr failure;
    bool is_read = false;
    for (const Scheme scheme : {Scheme::ed25519, Scheme::ed448, Scheme::p256}) {
        const Candidates keys = run_.rule->candidates(scheme);
        if (keys.size() == 0 || record.scheme.value_or(scheme) != scheme) continue;
        try {
            add_trial(scheme, keys, nullptr, record.message);
            is_read = true;
        } catch (const Error&) {
            if (!failure) failure = std::current_exception();
        }
    }
    if (!is_read && failure) std::rethrow_exception(failure);
    if (!is_read) answers_->back().reason = "the record's scheme is not the one required";
}

void BlockVerifier::add_trial(Scheme scheme, Candidates keys, const PublicKey* own_key,
                              const RecordMessage& message) {
    const RecordSignature signature = read_signature(fields_, scheme, rules_, arena_);
    if (signature.conflict.empty()) {
        trials_.add({answers_->size() - 1, keys, now_}, own_key, signature, message);
    } else {
        answers_->back().reason = signature.conflict;
    }
}

void BlockVerifier::load_if_short(RecordMessage& message) {
    if (message.field != Field::file) return;
    const std::unique_ptr<InputFile> file = run_.root.open(text_of(message.bytes));
    if (file->size() > (kMostFileBytes - file_bytes_) / 16) return;
    message = {arena_.copy(file->read_all(kMostFileBytes - file_bytes_, "file that grows"))};
    file_bytes_ += message.bytes.size();
}

}  // namespace edhs::list
