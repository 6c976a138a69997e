// The order in which a payload's depths and keys are tried.
#include <algorithm>
#include <numeric>

#include "edhs/batch.hpp"
#include "edhs/payload.hpp"

namespace edhs {

class Unpacker::State {
public:
    State(std::span<const PublicKey> keys, const UntruncateOptions& options)
        : options_(options), verifier_({.policy = options.policy}) {
        if (keys.empty()) throw Error(ErrorKind::bad_argument, "no key was given");
        if (options_.table == nullptr) options_.table = &own_table_;
        const unsigned least = options.bits.value_or(0);
        // Ed25519's searches are the quicker.
        for (const Scheme scheme : {Scheme::ed25519, Scheme::p256}) {
            if (!can_recover(scheme, least, options.domain)) continue;
            for (std::size_t place = 0; place < keys.size(); ++place) {
                if (keys[place].scheme() == scheme) keys_.push_back({keys[place], place});
            }
        }
        const Scheme first = keys_.empty() ? keys.front().scheme() : keys_.front().key.scheme();
        check_truncation(first, least, options.fold);
        check_domain(first, options.domain);
        shortest_ = 64 - max_truncation(first) / 8;
        deepest_ = options.bits.value_or(std::min(options.max_bits, max_truncation(first)) / 8 * 8);
    }

    void check(ByteView payload) const {
        if (payload.size() >= shortest_) return;
        throw Error(ErrorKind::malformed,
                    "the payload has " + std::to_string(payload.size()) + " bytes, and a signature needs " +
                        std::to_string(shortest_) + " or more",
                    "check that it is complete, and its encoding");
    }

    std::vector<std::optional<Scan>> unpack_shallow(std::span<const ByteView> payloads) {
        Work work = start(payloads);
        // Under a P-256 key a payload can be valid at two depths, so there the order never changes.
        const auto is_ed25519 = [](const Key& each) { return each.key.scheme() == Scheme::ed25519; };
        const std::optional<unsigned> usual = last_bits_;
        for (const Key& each : keys_) {
            if (usual && is_ed25519(each)) attempt(work, each, *usual);
        }
        for (unsigned bits = options_.bits.value_or(0); bits <= std::min(deepest_, kShallowBits); bits += 8) {
            for (const Key& each : keys_) {
                if (bits != usual || !is_ed25519(each)) attempt(work, each, bits);
            }
        }
        remember(work);

        std::vector<std::optional<Scan>> answers(payloads.size());
        for (std::size_t i = 0; i < answers.size(); ++i) {
            if (work.scans[i].verdict == Verdict::valid || deepest_ <= kShallowBits) {
                answers[i] = std::move(work.scans[i]);
            }
        }
        return answers;
    }

    Scan unpack_deep(ByteView payload) {
        Work work = start({&payload, 1});
        for (unsigned bits = options_.bits.value_or(kShallowBits + 8); bits <= deepest_; bits += 8) {
            for (const Key& each : keys_) attempt(work, each, bits);
        }
        remember(work);
        return std::move(work.scans.front());
    }

private:
    struct Key {
        PublicKey key;
        std::size_t place;
    };

    struct Work {
        std::span<const ByteView> payloads;
        std::vector<Scan> scans;
        std::vector<std::size_t> open;  ///< The payloads that have not verified.
    };

    [[nodiscard]] Work start(std::span<const ByteView> payloads) const {
        for (const ByteView payload : payloads) check(payload);
        Work work{payloads, std::vector<Scan>(payloads.size(), {{.bits = deepest_}}),
                  std::vector<std::size_t>(payloads.size())};
        std::iota(work.open.begin(), work.open.end(), std::size_t{0});
        return work;
    }

    /// Tries the open payloads under one key at one depth.
    void attempt(Work& work, const Key& key, unsigned bits) {
        if (work.open.empty() || bits > max_truncation(key.key.scheme())) return;
        const std::size_t size = 64 - bits / 8;
        std::vector<BatchEntry> entries;
        entries.reserve(work.open.size());
        for (const std::size_t i : work.open) {
            const ByteView payload = work.payloads[i];
            if (payload.size() < size) continue;
            entries.push_back({key.key, payload.first(size), payload.subspan(size), options_.domain});
        }
        const std::vector<Recovery> recoveries = recover(entries, key.key.scheme(), bits);

        std::size_t next = 0;
        for (const std::size_t i : work.open) {
            if (work.payloads[i].size() < size) continue;
            const Verdict verdict = recoveries[next].verdict;
            const ByteView message = entries[next++].message;
            if (verdict == Verdict::valid) {
                work.scans[i] = {{verdict, bits, Bytes(message.begin(), message.end())}, key.place};
            } else if (bits == deepest_ && keys_.size() == 1 && verdict != Verdict::scalar_out_of_range) {
                // At the wrong depth the end of S is message, so its range says nothing.
                work.scans[i].verdict = verdict;
            }
        }
        std::erase_if(work.open, [&](std::size_t i) { return work.scans[i].verdict == Verdict::valid; });
    }

    std::vector<Recovery> recover(std::span<const BatchEntry> entries, Scheme scheme, unsigned bits) {
        UntruncateOptions options = options_;
        options.fold = options_.fold && scheme == Scheme::ed25519;
        if (entries.size() > 1 && !options.bits) return verifier_.untruncate(entries, options);
        options.bits = bits;
        std::vector<Recovery> recoveries;
        recoveries.reserve(entries.size());
        for (const BatchEntry& entry : entries) {
            recoveries.push_back(untruncate(entry.key, entry.signature, entry.message, options));
        }
        return recoveries;
    }

    /// The next payload is likely to have the key and the depth of the last.
    void remember(const Work& work) {
        const auto last = std::find_if(work.scans.rbegin(), work.scans.rend(),
                                       [](const Scan& scan) { return scan.verdict == Verdict::valid; });
        if (last == work.scans.rend()) return;
        const auto key = std::ranges::find(keys_, last->key, &Key::place);
        if (key->key.scheme() != Scheme::ed25519) return;
        std::rotate(keys_.begin(), key, key + 1);
        last_bits_ = last->bits <= kShallowBits ? std::optional(last->bits) : std::nullopt;
    }

    UntruncateOptions options_;
    SearchTable own_table_;  // What one depth builds, the next goes on from.
    BatchVerifier verifier_;
    std::vector<Key> keys_;
    std::size_t shortest_;
    unsigned deepest_;
    std::optional<unsigned> last_bits_;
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
    std::optional<Scan> scan = std::move(unpack_shallow({&payload, 1}).front());
    return scan ? std::move(*scan) : unpack_deep(payload);
}

Scan unpack(std::span<const PublicKey> keys, ByteView payload, const UntruncateOptions& options) {
    return Unpacker(keys, options).unpack(payload);
}

Unpacked unpack(const PublicKey& key, ByteView payload, const UntruncateOptions& options) {
    return Unpacker({&key, 1}, options).unpack(payload);
}

}  // namespace edhs
