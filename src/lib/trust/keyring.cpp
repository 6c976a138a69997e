#include "edhs/keyring.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/uint.hpp"
#include "trust/rule.hpp"
#include "trust/ssh_revocations.hpp"

namespace edhs {
namespace {

/// The lenient policies take y + p for y, and −0 for x = 0, which goes with y = ±1.
std::string canonical_ed25519(ByteView bytes) {
    constexpr U256 kPrime{~0ULL - 18, ~0ULL, ~0ULL, ~0ULL >> 1}, kOne{1};
    U256 y = U256::load(bytes.data());
    y.w[3] &= kPrime.w[3];
    if (y >= kPrime) y = y - kPrime;
    std::array<std::uint8_t, 32> canonical;
    y.store(canonical.data());
    if (bytes.back() >= 0x80 && y != kOne && y != kPrime - kOne) canonical.back() |= 0x80;
    return std::string(text_of(canonical));
}

/// The same for all encodings of a key: a P-256 point is compressed.
std::string point_of(const PublicKey& key) {
    const ByteView bytes = key.bytes();
    if (key.scheme() == Scheme::ed25519) return canonical_ed25519(bytes);
    if (key.scheme() != Scheme::p256 || bytes.size() == 33) return std::string(text_of(bytes));
    return static_cast<char>(2 | (bytes.back() & 1)) + std::string(text_of(bytes.subspan(1, 32)));
}

}  // namespace

std::string TrustedKey::name() const {
    if (!signer().empty()) return signer();
    const std::string file = origin.substr(origin.rfind('/') + 1);
    const std::size_t dot = file.rfind('.');
    return dot == 0 ? file : file.substr(0, dot);
}

std::string TrustedKey::out_of_date(Time at) const {
    if (valid_after && at < *valid_after) return "the key is not valid until " + format_time(*valid_after);
    if (valid_before && at > *valid_before) return "the key expired at " + format_time(*valid_before);
    return {};
}

std::size_t Keyring::add(KeySet set, const std::string& origin) {
    const std::size_t first_new = keys_.size();
    for (TrustedKey& key : set.keys) {
        key.origin = origin;
        keys_.push_back(std::move(key));
    }
    mark_revoked(first_new);
    passed_over_.insert(passed_over_.end(), set.passed_over.begin(), set.passed_over.end());
    if (!set.members.empty()) set_members_.push_back({origin, std::move(set.members)});
    return set.passed_over.size();
}

void Keyring::add(TrustedKey key) {
    keys_.push_back(std::move(key));
    mark_revoked(keys_.size() - 1);
}

void Keyring::revoke(const PublicKey& key) {
    remember_revoked({key});
    mark_revoked(0);
}

void Keyring::remember_revoked(TrustedKey key) {
    key.revoked = true;
    if (revoked_points_.insert(point_of(key.public_key)).second) revoked_.push_back(std::move(key));
}

/// The entries before `first_new` have been held against all revocations already.
void Keyring::mark_revoked(std::size_t first_new) {
    const std::size_t known = revoked_.size();
    for (std::size_t i = first_new; i < keys_.size(); ++i) {
        const auto lists_it = [&](const auto& list) { return list->lists(keys_[i]); };
        if (keys_[i].revoked || std::ranges::any_of(ssh_revocations_, lists_it)) remember_revoked(keys_[i]);
    }
    if (revoked_.empty()) return;
    for (std::size_t i = revoked_.size() == known ? first_new : 0; i < keys_.size(); ++i) {
        keys_[i].revoked = revoked_points_.contains(point_of(keys_[i].public_key));
    }
}

bool Keyring::is_revoked(const PublicKey& key) const {
    if (!revoked_.empty() && revoked_points_.contains(point_of(key))) return true;
    return std::ranges::any_of(ssh_revocations_, [&](const auto& list) { return list->lists({key}); });
}

void Keyring::keep_signer(std::string_view name) {
    const auto is_other = [&](const auto& key) {
        return name.empty() ||
               !(key.principals.empty() ? key.label == name : matches_ssh_patterns(name, key.principals));
    };
    if (std::ranges::all_of(keys_, is_other)) {
        const auto unusable = std::ranges::find_if_not(passed_over_, is_other);
        if (unusable != passed_over_.end()) throw unusable->reason.in("the signer " + quoted_text(name));
        throw Error(ErrorKind::bad_argument, "no key belongs to the signer " + quoted_text(name),
                    "a key's name is its principals, else its kid or comment");
    }
    std::erase_if(keys_, is_other);
    std::erase_if(passed_over_, [&](const PassedOverKey& key) { return !key.revoked && is_other(key); });
}

Scheme Keyring::leading_scheme() const noexcept {
    for (const Scheme scheme : {Scheme::ed25519, Scheme::ed448, Scheme::p256}) {
        const auto is_of_scheme = [&](const TrustedKey& key) { return key.public_key.scheme() == scheme; };
        if (std::ranges::any_of(keys_, is_of_scheme)) return scheme;
    }
    return Scheme::ed25519;
}

}  // namespace edhs
