#include "trust/rule.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "trust/ssh_revocations.hpp"

namespace edhs {
namespace {

/// A key that is revoked and not in the keyring can only change an invalid signature's reason, and costs a
/// verification or a search. So only the latest few are tried.
constexpr std::size_t kMostFormerKeys = 4;

/// In time that is at most the product of the lengths: only the last * is ever taken back.
bool matches_ssh_pattern(std::string_view name, std::string_view pattern) {
    std::optional<std::pair<std::string_view, std::string_view>> after_star;
    while (!name.empty()) {
        if (pattern.starts_with('*')) {
            pattern.remove_prefix(1);
            after_star.emplace(name, pattern);
        } else if (pattern.starts_with('?') || pattern.starts_with(name.front())) {
            name.remove_prefix(1);
            pattern.remove_prefix(1);
        } else if (after_star) {
            after_star->first.remove_prefix(1);
            std::tie(name, pattern) = *after_star;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*') == std::string_view::npos;
}

/// The bytes that all encodings of a key share: of a P-256 point, x.
std::string_view shared_bytes(const PublicKey& key) {
    return text_of(key.scheme() == Scheme::p256 ? key.bytes().subspan(1, 32) : key.bytes());
}

/// A P-256 point may be compressed in either.
bool is_same_key(const PublicKey& a, const PublicKey& b) {
    if (a.scheme() != b.scheme() || a.bytes().size() == b.bytes().size()) return a == b;
    const auto parity = [](ByteView point) {
        return (point.size() == 33 ? point.front() : point.back()) & 1;
    };
    return shared_bytes(a) == shared_bytes(b) && parity(a.bytes()) == parity(b.bytes());
}

/// Whether `entry` is one of `key`, and has none but the names in `claim`.
bool is_meant(const TrustedKey& entry, const PublicKey& key, const SignatureClaim& claim) {
    if (!is_same_key(entry.public_key, key)) return false;
    if (entry.revoked) return true;
    return entry.application == claim.application && (!claim.id || !entry.id || entry.id == claim.id) &&
           (!claim.kid || entry.kid.empty() || entry.kid == *claim.kid);
}

/// Why `key` may not vouch for a signature that it made; empty if it may.
std::string refusal_of(const TrustedKey& key, Time at, const SignatureClaim& claim) {
    if (key.revoked) return kRevokedReason;
    if (key.namespaces && !(claim.name_space && matches_ssh_patterns(*claim.name_space, *key.namespaces)))
        return "the key may sign only in the namespaces " + quoted_text(*key.namespaces);
    return key.out_of_date(at);
}

/// Adds `key` to those of one name, which is nearly always one key's alone.
void add_once(std::vector<const TrustedKey*>& keys, const TrustedKey& key) {
    if (keys.empty() || keys.back()->public_key != key.public_key) keys.push_back(&key);
}

template <class Index>
std::span<const TrustedKey* const> keys_under(const Index& index, std::string_view name) {
    const auto found = index.find(name);
    if (found == index.end()) return {};
    return found->second;
}

[[noreturn]] void refuse_keyring(const Keyring& keys, Protocol protocol,
                                 std::optional<SignatureFormat> named) {
    if (keys.empty())
        throw Error(ErrorKind::bad_argument, "no public key was given").with(Remedy::give_public_key);
    constexpr SignatureFormat kUsualFormats[] = {SignatureFormat::hex, SignatureFormat::minisign,
                                                 SignatureFormat::sshsig};
    require_key_takes(keys.keys().front().format, kUsualFormats[static_cast<std::size_t>(protocol)], named);
    throw Error(ErrorKind::wrong_protocol, "a security key takes SSH signatures alone", "use another key");
}

}  // namespace

bool matches_ssh_patterns(std::string_view name, std::string_view patterns) {
    bool matched = false;
    while (!patterns.empty()) {
        std::string_view pattern = patterns.substr(0, patterns.find(','));
        patterns.remove_prefix(std::min(pattern.size() + 1, patterns.size()));
        const bool negated = pattern.starts_with('!');
        if (negated) pattern.remove_prefix(1);
        if (!matches_ssh_pattern(name, pattern)) continue;
        if (negated) return false;
        matched = true;
    }
    return matched;
}

bool TrustRule::takes(const TrustedKey& key, Protocol protocol, std::optional<SignatureFormat> named) {
    return key_takes(key.format, protocol, named) && (!key.application || protocol == Protocol::sshsig);
}

TrustRule::TrustRule(const Keyring& keys, Protocol protocol, std::optional<SignatureFormat> named)
    : keyring_(&keys) {
    by_point_.reserve(keys.keys().size());
    for (const bool revoked : {false, true}) {
        for (const TrustedKey& key : keys.keys()) {
            if (key.revoked == revoked && takes(key, protocol, named)) enter(key);
        }
    }
    if (entries_.empty()) refuse_keyring(keys, protocol, named);
    for (const Scheme scheme : schemes_) {
        leading_scheme_ = std::min(leading_scheme_, scheme);
        if (max_truncation(scheme) > max_truncation(truncating_scheme_)) truncating_scheme_ = scheme;
    }

    const std::size_t most = entries_.size() + kMostFormerKeys;
    for (auto key = keys.revoked_.rbegin(); key != keys.revoked_.rend() && entries_.size() < most; ++key) {
        // One without an id would pass for the signer of everyone else's minisign signatures.
        if (entries_near(key->public_key).empty() && (key->id || protocol != Protocol::minisign)) enter(*key);
    }
    for (const PassedOverKey& key : keys.passed_over()) {
        if (key.kid.empty()) continue;
        const PassedOverKey*& known = passed_over_by_kid_[key.kid];
        if (known == nullptr || key.revoked) known = &key;
    }
}

void TrustRule::enter(const TrustedKey& key) {
    const Scheme scheme = key.public_key.scheme();
    Group& group = groups_[static_cast<std::size_t>(scheme)];
    if (group.all.empty()) schemes_.push_back(scheme);

    Keys& earlier = by_point_[shared_bytes(key.public_key)];
    const auto is_first = [&](auto is_alike) {
        return std::ranges::none_of(earlier, [&](const TrustedKey* other) {
            return other->public_key == key.public_key && is_alike(*other);
        });
    };
    if (is_first([](const TrustedKey&) { return true; })) group.all.push_back(&key);
    if (key.id) {
        add_once(group.by_id[text_of(*key.id)], key);
    } else if (is_first([](const TrustedKey& other) { return !other.id; })) {
        group.without_id.push_back(&key);
    }
    if (!key.kid.empty()) {
        add_once(group.by_kid[key.kid], key);
    } else if (is_first([](const TrustedKey& other) { return other.kid.empty(); })) {
        group.without_kid.push_back(&key);
    }
    earlier.push_back(&key);
    entries_.push_back(&key);
}

std::span<const TrustedKey* const> TrustRule::entries_near(const PublicKey& key) const {
    return keys_under(by_point_, shared_bytes(key));
}

Candidates TrustRule::candidates(Scheme scheme, const SignatureClaim& claim) const {
    if (claim.key != nullptr) {
        if (claim.key->scheme() != scheme) return {};
        for (const TrustedKey* const& entry : entries_near(*claim.key)) {
            if (is_meant(*entry, *claim.key, claim)) return {{&entry, 1}};
        }
        return {};
    }
    if (!claim.ssh_blob.empty()) return {};
    const Group& group = groups_[static_cast<std::size_t>(scheme)];
    if (claim.id) return {keys_under(group.by_id, text_of(*claim.id)), group.without_id};
    if (claim.kid) return {keys_under(group.by_kid, *claim.kid), group.without_kid};
    return {{}, group.all};
}

Permit TrustRule::permit(const PublicKey& key, Time at, const SignatureClaim& claim) const {
    Permit permit;
    for (const TrustedKey* entry : entries_near(key)) {
        if (!is_meant(*entry, key, claim)) continue;
        permit.refusal = refusal_of(*entry, at, claim);
        if (permit.refusal.empty()) return {entry};
        permit.refused = entry;
    }
    if (permit.refused == nullptr)
        permit.refusal = keyring_->is_revoked(key) ? kRevokedReason : "it was made by another key";
    return permit;
}

const PassedOverKey* TrustRule::unusable_signer(const SignatureClaim& claim) const {
    if (claim.kid) {
        const auto found = passed_over_by_kid_.find(*claim.kid);
        return found == passed_over_by_kid_.end() ? nullptr : found->second;
    }
    if (claim.ssh_blob.empty()) return nullptr;
    const PassedOverKey* signer = nullptr;
    for (const PassedOverKey& key : keyring_->passed_over()) {
        const ByteView named = key.is_authority ? claim.ssh_authority : claim.ssh_blob;
        if (named.empty() || text_of(key.ssh_blob) != text_of(named)) continue;
        if (signer == nullptr || key.revoked) signer = &key;
    }
    return signer;
}

bool TrustRule::names_revoked(const SignatureClaim& claim) const {
    if (claim.key != nullptr && keyring_->is_revoked(*claim.key)) return true;
    const auto has_name = [&](const TrustedKey& key) {
        return (claim.id && key.id == claim.id) || (claim.kid && !key.kid.empty() && key.kid == *claim.kid);
    };
    if ((claim.id || claim.kid) && std::ranges::any_of(keyring_->revoked_, has_name)) return true;
    const PassedOverKey* signer = unusable_signer(claim);
    const auto lists_it = [&](const auto& list) { return list->lists_blob(claim.ssh_blob); };
    return (signer != nullptr && signer->revoked) ||
           (!claim.ssh_blob.empty() && std::ranges::any_of(keyring_->ssh_revocations_, lists_it));
}

void TrustRule::require_checkable(const SignatureClaim& claim) const {
    const PassedOverKey* signer = unusable_signer(claim);
    if (signer == nullptr || names_revoked(claim)) return;
    throw Error(
        ErrorKind::unsupported,
        std::string("the signer is trusted, but the signature cannot be checked: ") + signer->reason.what(),
        claim.kid ? "verify it with another tool" : "verify it with 'ssh-keygen -Y verify'");
}

std::size_t TrustRule::size() const noexcept {
    std::size_t count = 0;
    for (const Group& group : groups_) count += group.all.size();
    return count;
}

}  // namespace edhs
