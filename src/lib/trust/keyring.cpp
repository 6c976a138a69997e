#include "edhs/keyring.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "trust/keyring_file.hpp"

namespace edhs {
namespace {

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

/// Whether `name` matches one of the comma-separated `patterns`, with their * and ?, and none that starts
/// with !.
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

/// The bytes that all encodings of a key share: of a P-256 point, x.
ByteView shared_bytes(const PublicKey& key) {
    return key.scheme() == Scheme::p256 ? key.bytes().subspan(1, 32) : key.bytes();
}

std::size_t hash_of(ByteView bytes) { return std::hash<std::string_view>()(text_of(bytes)); }

}  // namespace

bool is_same_key(const PublicKey& a, const PublicKey& b) noexcept {
    if (a.scheme() != b.scheme() || a.bytes().size() == b.bytes().size()) return a == b;
    const auto parity = [](ByteView point) {
        return (point.size() == 33 ? point.front() : point.back()) & 1;
    };
    return std::ranges::equal(shared_bytes(a), shared_bytes(b)) && parity(a.bytes()) == parity(b.bytes());
}

std::string TrustedKey::refusal(Time at, std::optional<std::string_view> name_space) const {
    if (namespaces && !(name_space && matches_ssh_patterns(*name_space, *namespaces))) {
        return "the key may sign only in the namespaces " + quoted_text(*namespaces);
    }
    if (valid_after && at < *valid_after) return "the key is not valid until " + format_time(*valid_after);
    if (valid_before && at > *valid_before) return "the key expired at " + format_time(*valid_before);
    return {};
}

std::size_t Keyring::add(ByteView text, const std::string& origin, const KeyReadOptions& options) {
    KeyringFile file = read_keyring_file(text, options);
    if (keys_.empty()) {
        keys_.reserve(file.keys.size());
        places_by_hash_.reserve(file.keys.size());
    }
    for (TrustedKey& key : file.keys) {
        key.origin = origin;
        add(std::move(key));
    }
    return file.passed_over;
}

void Keyring::add(TrustedKey key) {
    const TrustedKey& added = keys_.emplace_back(std::move(key));
    places_by_hash_[hash_of(shared_bytes(added.public_key))].push_back(keys_.size() - 1);
    if (added.id) places_by_hash_[hash_of(*added.id)].push_back(keys_.size() - 1);
}

/// Returns how many keys pass `test`; if none does, all stay.
template <class Test>
std::size_t Keyring::keep_if(Test test) {
    const auto count = static_cast<std::size_t>(std::ranges::count_if(keys_, test));
    if (count == 0 || count == keys_.size()) return count;
    places_by_hash_.clear();
    for (TrustedKey& key : std::exchange(keys_, {})) {
        if (test(key)) add(std::move(key));
    }
    return count;
}

void Keyring::keep_signer(std::string_view name) {
    const auto has_name = [&](const TrustedKey& key) {
        return key.principals.empty() ? key.label == name : matches_ssh_patterns(name, key.principals);
    };
    if (!name.empty() && keep_if(has_name) != 0) return;
    throw Error(ErrorKind::bad_argument, "no key belongs to the signer " + quoted_text(name),
                "a key's name is its principals, else its kid or comment");
}

std::size_t Keyring::keep_bare(bool format_named) {
    const std::size_t before = keys_.size();
    keep_if([&](const TrustedKey& key) { return key_takes(key.format, Protocol::bare, format_named); });
    if (!empty()) require_key_takes(keys_.front().format, SignatureFormat::hex, format_named);
    return before - keys_.size();
}

std::span<const std::size_t> Keyring::near(ByteView bytes) const {
    const auto found = places_by_hash_.find(hash_of(bytes));
    return found == places_by_hash_.end() ? std::span<const std::size_t>() : found->second;
}

std::vector<const TrustedKey*> Keyring::find(const PublicKey& key) const {
    std::vector<const TrustedKey*> entries;
    for (const std::size_t place : near(shared_bytes(key))) {
        if (is_same_key(keys_[place].public_key, key)) entries.push_back(&keys_[place]);
    }
    return entries;
}

std::vector<const TrustedKey*> Keyring::find(const KeyId& id) const {
    std::vector<const TrustedKey*> entries;
    for (const std::size_t place : near(id)) {
        if (keys_[place].id == id) entries.push_back(&keys_[place]);
    }
    return entries;
}

Keyring::Permit Keyring::permit_bare(const PublicKey& key, Time at) const {
    std::string refusal;
    for (const std::size_t place : near(shared_bytes(key))) {
        if (!is_same_key(keys_[place].public_key, key)) continue;
        refusal = keys_[place].refusal(at);
        if (refusal.empty()) return {&keys_[place]};
    }
    return {nullptr, refusal.empty() ? "it was made by another key" : refusal};
}

Scheme Keyring::leading_scheme() const noexcept {
    for (const Scheme scheme : {Scheme::ed25519, Scheme::ed448, Scheme::p256}) {
        const auto is_of_scheme = [&](const TrustedKey& key) { return key.public_key.scheme() == scheme; };
        if (std::ranges::any_of(keys_, is_of_scheme)) return scheme;
    }
    return Scheme::ed25519;
}

}  // namespace edhs
