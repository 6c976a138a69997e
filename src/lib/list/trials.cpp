#include "list/trials.hpp"

#include "truncate/untruncate.hpp"

namespace edhs::list {
namespace {

/// A search past this depth takes long enough that the answers before it are given first.
constexpr unsigned kMostShallowBits = 32;

std::size_t present_place(const Trial& trial) {
    const std::size_t place = std::size_t{trial.first} + trial.tried;
    return place < trial.keys.size() ? place : place - trial.keys.size();
}

std::string reason_for(const Trial& trial, Verdict verdict) {
    const bool had_choice = trial.keys.size() > 1;
    std::string reason(had_choice ? "the signature matches the message under none of the keys"
                                  : describe(verdict));
    if (trial.has_leading_space && (had_choice || verdict == Verdict::mismatch))
        reason += "; the message's cell has a space after its delimiter, which counts as part of it";
    return reason;
}

}  // namespace

void set_malformed(RecordAnswer& answer, const Error& error) {
    answer.status = RecordStatus::malformed;
    answer.error = std::make_shared<Error>(error);
}

void Trials::add(const Trial& trial, const PublicKey* own_key, const RecordSignature& signature,
                 const RecordMessage& message) {
    std::uint32_t first = 0;
    if (trial.keys.named.empty() && trial.keys.size() > 1) {
        const std::uint32_t last = last_signer_[static_cast<std::size_t>(trial.keys[0].public_key.scheme())];
        if (last < trial.keys.size()) first = last;
    }
    const PublicKey& key = own_key != nullptr ? *own_key : trial.keys[first].public_key;
    if (signature.bits != 0)
        check_truncation(key.scheme(), signature.bits, search(key.scheme(), signature.bits).fold);

    Trial* added = nullptr;
    const bool is_file = message.field == Field::file;
    if (is_file || signature.bits > kMostShallowBits) {
        slow_.push_back(
            {{key, signature.bytes, message.bytes, signature.domain}, trial, signature.bits, is_file});
        added = &slow_.back().trial;
    } else {
        Queue& queue = signature.bits == 0 ? whole_ : truncated_[{key.scheme(), signature.bits}];
        queue.entries.push_back({key, signature.bytes, message.bytes, signature.domain});
        added = &queue.trials.emplace_back(trial);
    }
    added->first = first;
    added->has_leading_space = message.has_leading_space;
}

void Trials::settle(std::span<RecordAnswer> answers, const std::function<void(std::size_t count)>& known) {
    settle_all(whole_, 0, answers);
    for (auto& [kind, queue] : truncated_) settle_all(queue, kind.second, answers);
    for (SlowTrial& slow : slow_) {
        known(slow.trial.answer);
        settle_slowly(slow, answers[slow.trial.answer]);
    }
    known(answers.size());
}

void Trials::clear() {
    whole_.entries.clear();
    whole_.trials.clear();
    truncated_.clear();
    slow_.clear();
}

/// Each round tries the next key on what is left.
void Trials::settle_all(Queue& queue, unsigned bits, std::span<RecordAnswer> answers) {
    auto& [entries, trials] = queue;
    while (!entries.empty()) {
        std::vector<Verdict> verdicts;
        if (bits == 0) {
            verdicts = verifier_.verify(entries);
        } else {
            for (const Recovery& each : verifier_.untruncate(entries, search(entries[0].key.scheme(), bits)))
                verdicts.push_back(each.verdict);
        }
        std::size_t left = 0;
        for (std::size_t i = 0; i < entries.size(); ++i) {
            if (take_verdict(trials[i], entries[i].key, verdicts.at(i), answers[trials[i].answer])) continue;
            entries[left] = entries[i];
            trials[left++] = trials[i];
        }
        entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(left), entries.end());
        trials.resize(left);
    }
}

void Trials::settle_slowly(SlowTrial& slow, RecordAnswer& answer) {
    if (answer.status != RecordStatus::invalid) return;  // Under a key of another scheme.
    try {
        while (!take_verdict(slow.trial, slow.entry.key, verdict_of(slow), answer)) {
        }
    } catch (const Error& error) {
        if (!slow.is_file) throw;  // The table failed, and that is no fault of one record.
        set_malformed(answer, error);
    }
}

/// A search goes through all the keys that are left, and leaves `slow` at the one that fits, or at the last.
Verdict Trials::verdict_of(SlowTrial& slow) const {
    BatchEntry& entry = slow.entry;
    std::unique_ptr<InputFile> file;
    const auto message = [&] {
        if (slow.is_file) file = root_.open(text_of(entry.message));
        return file ? Message(*file) : Message(entry.message);
    };
    if (slow.bits == 0)
        return verify(entry.key, entry.signature, message(), {entry.domain, options_.batch.policy});
    UntruncateOptions options = search(entry.key.scheme(), slow.bits);
    options.domain = entry.domain;
    std::vector<const PublicKey*> keys{&entry.key};
    for (Trial next = slow.trial; ++next.tried < next.keys.size();)
        keys.push_back(&next.keys[present_place(next)].public_key);
    const KeyedRecovery recovery = untruncate_among(keys, entry.signature, message, options);
    const std::size_t last = recovery.verdict == Verdict::valid ? recovery.key : keys.size() - 1;
    slow.trial.tried += static_cast<std::uint32_t>(last);
    entry.key = *keys[last];
    return recovery.verdict;
}

/// Takes the verdict under `key`. Returns false if there is another key to try, which is then in `key`.
bool Trials::take_verdict(Trial& trial, PublicKey& key, Verdict verdict, RecordAnswer& answer) {
    if (answer.status == RecordStatus::valid) return true;  // Under a key of another scheme.
    const bool is_settled = verdict == Verdict::valid && take_signer(trial, key, answer);
    if (!is_settled && ++trial.tried < trial.keys.size()) {
        key = trial.keys[present_place(trial)].public_key;
        return false;
    }
    if (answer.status == RecordStatus::valid) return true;
    if (answer.reason.empty()) answer.reason = reason_for(trial, verdict);
    answer.payload.clear();
    answer.has_claims = false;
    return true;
}

/// For a signature that is valid under `key`. Returns false, with the answer's reason set, if the key may not
/// vouch for it. The others are then tried too, so that their order decides no status.
bool Trials::take_signer(const Trial& trial, const PublicKey& key, RecordAnswer& answer) {
    const TrustedKey* signer = nullptr;
    if (rule_ != nullptr) {
        Permit permit = rule_->permit(key, trial.at, {.kid = trial.kid});
        if (!permit.valid()) {
            answer.reason = std::move(permit.refusal);
            return false;
        }
        signer = permit.key;
        if (trial.keys.named.empty())
            last_signer_[static_cast<std::size_t>(key.scheme())] =
                static_cast<std::uint32_t>(present_place(trial));
    }
    if (trial.objection.empty()) {
        answer.status = RecordStatus::valid;
        answer.key = signer;
        answer.reason.clear();
    } else {
        answer.reason = trial.objection;
    }
    return true;
}

UntruncateOptions Trials::search(Scheme scheme, unsigned bits) const {
    return {.bits = bits,
            .max_bits = options_.rules.max_bits,
            .fold = options_.fold && scheme == Scheme::ed25519,
            .policy = options_.batch.policy,
            .table = &options_.table};
}

}  // namespace edhs::list
