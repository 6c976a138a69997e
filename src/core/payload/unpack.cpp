// The order in which a payload's keys and depths are tried.
//
// A payload does not say where its signature ends. So it has a reading for each key and depth, each with its
// own message, and more than one can be valid: for any P-256 signature and message, anyone can compute a key
// that fits; and under a key of small order one signature fits every message. The answer is the first valid
// reading in this order, which depends on nothing but the keys:
//
//   1. Ed25519 keys of large order, up to 32 bits;    3. Ed25519 keys of large order, deeper;
//   2. the other keys, up to 32 bits;                 4. the other keys, deeper.
//
// Within 2 and 4 the lesser depth comes first, and then the earlier key. Within 1 and 3 any order gives the
// same answer, so there the reading that was valid last goes first. Two readings share R and the lower 192
// bits of S, and each needs S = r + h·a modulo ℓ, for its own hash h and a secret scalar a that is not zero.
// The two values of h·a would thus have to agree in 188 bits, which one hash in 2^188 brings about.
//
// So within 3 the walks try every reading before any is searched exhaustively. A valid payload then pays for
// the readings before its own only what the walks cost, and a forgery pays for both as a signature does.
#include <algorithm>
#include <set>

#include "base/domain.hpp"
#include "edhs/batch.hpp"
#include "edhs/payload.hpp"
#include "truncate/untruncate.hpp"

namespace edhs {

class Unpacker::State {
public:
    State(std::span<const PublicKey> keys, const UntruncateOptions& options)
        : keys_(keys.begin(), keys.end()), options_(options), verifier_({.policy = options.policy}) {
        if (keys.empty()) throw Error(ErrorKind::bad_argument, "no key was given");
        if (options_.table == nullptr) options_.table = &own_table_;
        const std::vector<std::size_t> usable = usable_keys();
        const Scheme first = keys_[usable.empty() ? 0 : usable.front()].scheme();
        check_truncation(first, options.bits.value_or(0), options.fold);
        check_options(first, {options.domain, options.policy});
        has_one_key_ = usable.size() == 1;
        shortest_ = 64 - max_truncation(first) / 8;
        deepest_ = options.bits.value_or(std::min(options.max_bits, max_truncation(first)) / 8 * 8);

        for (unsigned bits = options.bits.value_or(0); bits <= deepest_; bits += 8) {
            Stage& stage = bits <= kShallowBits ? shallow_ : deep_;
            for (const std::size_t key : usable) {
                if (bits > max_truncation(keys_[key].scheme())) continue;
                (has_large_order(keys_[key]) ? stage.any_order : stage.in_order).push_back({key, bits});
            }
        }
        // Most issuers drop `kTicketBits`.
        std::stable_partition(shallow_.any_order.begin(), shallow_.any_order.end(),
                              [](const Reading& reading) { return reading.bits == kTicketBits; });
    }

    void check(ByteView payload) const {
        if (payload.size() >= shortest_) return;
        throw Error(ErrorKind::malformed,
                    "the payload has " + std::to_string(payload.size()) + " bytes, and a signature needs " +
                        std::to_string(shortest_) + " or more",
                    "check that it is complete, and its encoding");
    }

    std::vector<std::optional<Scan>> unpack_shallow(std::span<const ByteView> payloads) {
        std::vector<Job> jobs = start(payloads);
        search_in_any_order(jobs, shallow_.any_order);
        for (const Reading& reading : shallow_.in_order) attempt(jobs, reading);
        std::vector<std::optional<Scan>> answers(jobs.size());
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            if (jobs[i].is_valid() || deepest_ <= kShallowBits) answers[i] = std::move(jobs[i].scan);
        }
        return answers;
    }

    Scan unpack_deep(ByteView payload) {
        Job job = std::move(start({&payload, 1}).front());
        std::vector<Reading>& readings = deep_.any_order;
        std::vector<Reading> unsettled;
        for (auto reading = readings.begin(); reading != readings.end() && !job.is_valid(); ++reading) {
            if (!settle(job, *reading, Strategy::quick)) unsettled.push_back(*reading);
            if (job.is_valid()) std::rotate(readings.begin(), reading, reading + 1);
        }
        std::stable_sort(unsettled.begin(), unsettled.end(),
                         [](const Reading& a, const Reading& b) { return a.bits < b.bits; });
        for (const Reading& reading : unsettled) settle(job, reading, Strategy::exhaustive);
        for (const Reading& reading : deep_.in_order) settle(job, reading, Strategy::whole);
        return std::move(job.scan);
    }

private:
    struct Reading {
        std::size_t key;
        unsigned bits;

        [[nodiscard]] std::size_t signature_size() const { return 64 - bits / 8; }
    };

    struct Stage {
        std::vector<Reading> any_order, in_order;
    };

    struct Job {
        ByteView payload;
        Scan scan;

        [[nodiscard]] bool is_valid() const { return scan.verdict == Verdict::valid; }
        [[nodiscard]] bool is_open_to(const Reading& reading) const {
            return !is_valid() && payload.size() >= reading.signature_size();
        }
    };

    /// The places of the keys that take part, without repeats. Ed25519's come first.
    [[nodiscard]] std::vector<std::size_t> usable_keys() const {
        std::vector<std::size_t> usable;
        std::set<std::string_view> known;
        for (const Scheme scheme : {Scheme::ed25519, Scheme::p256}) {
            if (!can_recover(scheme, options_.bits.value_or(0), options_.domain)) continue;
            for (std::size_t key = 0; key < keys_.size(); ++key) {
                if (keys_[key].scheme() == scheme && known.insert(text_of(keys_[key].bytes())).second)
                    usable.push_back(key);
            }
        }
        return usable;
    }

    [[nodiscard]] std::vector<Job> start(std::span<const ByteView> payloads) const {
        std::vector<Job> jobs;
        jobs.reserve(payloads.size());
        for (const ByteView payload : payloads) {
            check(payload);
            jobs.push_back({payload, {.bits = deepest_}});
        }
        return jobs;
    }

    /// A few payloads scout for the readings that are in use, and one that they find is tried on all the
    /// others at once. So many payloads by one signer pay only once for the keys before the signer's. Each
    /// party of scouts is twice the last, so that forgeries, which try every reading, are still searched many
    /// at a time.
    void search_in_any_order(std::span<Job> jobs, std::vector<Reading>& readings) {
        std::size_t spent = 0;  // So many readings, at the front, have been tried on every payload.
        if (has_succeeded_ && !readings.empty()) attempt(jobs, readings[spent++]);
        for (std::size_t party = 1; !jobs.empty(); party *= 2) {
            std::size_t end = 0;
            for (std::size_t open = 0; end < jobs.size() && open < party; ++end)
                open += jobs[end].is_valid() ? 0U : 1U;
            const std::span<Job> scouts = jobs.first(end);
            jobs = jobs.subspan(end);
            for (std::size_t i = spent; i < readings.size() && !std::ranges::all_of(scouts, &Job::is_valid);
                 ++i) {
                if (!attempt(scouts, readings[i])) continue;
                attempt(jobs, readings[i]);
                const auto found = readings.begin() + static_cast<std::ptrdiff_t>(i);
                std::rotate(readings.begin(), found, found + 1);
                ++spent;
                has_succeeded_ = true;
            }
        }
    }

    /// Tries one reading on the payloads that are still open, and tells whether any is valid.
    bool attempt(std::span<Job> jobs, const Reading& reading) {
        std::vector<Job*> open;
        for (Job& job : jobs) {
            if (job.is_open_to(reading)) open.push_back(&job);
        }
        if (open.size() > 1 && !options_.bits) {
            std::vector<BatchEntry> entries;
            entries.reserve(open.size());
            for (const Job* job : open) entries.push_back(entry_for(*job, reading));
            const std::vector<Recovery> recoveries = verifier_.untruncate(entries, options_for(reading));
            for (std::size_t i = 0; i < open.size(); ++i) record(*open[i], reading, recoveries[i].verdict);
        } else {
            for (Job* job : open) settle(*job, reading, Strategy::whole);
        }
        return std::ranges::any_of(open, &Job::is_valid);
    }

    /// Tries one reading on one payload. False if `strategy` leaves it undecided.
    bool settle(Job& job, const Reading& reading, Strategy strategy) const {
        if (!job.is_open_to(reading)) return true;
        const BatchEntry entry = entry_for(job, reading);
        UntruncateOptions options = options_for(reading);
        options.bits = reading.bits;
        const std::optional<Recovery> recovery =
            untruncate(entry.key, entry.signature, entry.message, options, strategy);
        if (recovery) record(job, reading, recovery->verdict);
        return recovery.has_value();
    }

    [[nodiscard]] BatchEntry entry_for(const Job& job, const Reading& reading) const {
        const std::size_t size = reading.signature_size();
        return {keys_[reading.key], job.payload.first(size), job.payload.subspan(size), options_.domain};
    }

    [[nodiscard]] UntruncateOptions options_for(const Reading& reading) const {
        UntruncateOptions options = options_;
        options.fold = options_.fold && keys_[reading.key].scheme() == Scheme::ed25519;
        options.prepared_only = true;
        return options;
    }

    void record(Job& job, const Reading& reading, Verdict verdict) const {
        if (verdict == Verdict::valid) {
            const ByteView message = job.payload.subspan(reading.signature_size());
            job.scan = {verdict, reading.bits, Bytes(message.begin(), message.end()), reading.key};
        } else if (reading.bits == deepest_ && has_one_key_ && verdict != Verdict::scalar_out_of_range) {
            // At the wrong depth the end of S is message, so its range says nothing.
            job.scan.verdict = verdict;
        }
    }

    std::vector<PublicKey> keys_;
    UntruncateOptions options_;
    SearchTable own_table_;  // What one depth builds, the next goes on from.
    BatchVerifier verifier_;
    Stage shallow_, deep_;
    bool has_one_key_;
    bool has_succeeded_ = false;
    std::size_t shortest_;
    unsigned deepest_;
};

Unpacker::Unpacker(std::span<const PublicKey> keys, const UntruncateOptions& options)
    : state_(std::make_unique<State>(keys, options)) {}
Unpacker::Unpacker(Unpacker&&) noexcept = default;
Unpacker& Unpacker::operator=(Unpacker&&) noexcept = default;
Unpacker::~Unpacker() = default;

void Unpacker::check(ByteView payload) const { state_->check(payload); }

std::vector<std::optional<Scan>> Unpacker::unpack_shallow(std::span<const ByteView> payloads) {
    return state_->unpack_shallow(payloads);
}

Scan Unpacker::unpack_deep(ByteView payload) { return state_->unpack_deep(payload); }

Scan Unpacker::unpack(ByteView payload) {
    std::vector<std::optional<Scan>> scans = unpack_shallow({&payload, 1});
    std::optional<Scan>& scan = scans.front();
    return scan ? std::move(*scan) : unpack_deep(payload);
}

Scan unpack(std::span<const PublicKey> keys, ByteView payload, const UntruncateOptions& options) {
    return Unpacker(keys, options).unpack(payload);
}

}  // namespace edhs
