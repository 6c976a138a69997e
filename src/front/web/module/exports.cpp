// What edhs.wasm exports to edhs.js. A call's arguments are a row of byte strings, each after its length in
// four bytes. It returns one of `Status`, and leaves any more of its answer in the result.
#include <algorithm>
#include <cstring>
#include <map>

#include "base/domain.hpp"
#include "base/json_line.hpp"
#include "base/names.hpp"
#include "base/saved_text.hpp"
#include "edhs/batch.hpp"
#include "format/jwk_set.hpp"
#include "ticket/judge.hpp"

namespace edhs::web {
namespace {

enum Status : int { kFailed = -1, kInvalid = 0, kValid = 1 };

/// A phone gives a page far less memory than a server gives a process.
constexpr std::size_t kTableMemory = std::size_t{64} << 20, kKeyMemory = std::size_t{8} << 20;

Bytes arguments, result;

const SearchTable& search_table() {
    static const SearchTable table(kTableMemory);
    return table;
}

/// It prepares the keys that recur.
BatchVerifier& verifier(Policy policy) {
    static std::map<Policy, BatchVerifier> verifiers;
    return verifiers.try_emplace(policy, BatchOptions{policy}, kKeyMemory).first->second;
}

class Reader {
public:
    explicit Reader(ByteView row) : rest_(row) {}

    [[nodiscard]] ByteView rest() const { return rest_; }

    ByteView bytes() {
        std::uint32_t size = 0;
        std::memcpy(&size, rest_.data(), sizeof size);
        const ByteView value = rest_.subspan(sizeof size, size);
        rest_ = rest_.subspan(sizeof size + size);
        return value;
    }

    std::string_view text() { return text_of(bytes()); }

    /// One byte, or none.
    std::optional<unsigned> number() {
        const ByteView value = bytes();
        return value.empty() ? std::nullopt : std::optional<unsigned>(value[0]);
    }

    PublicKey key() {
        const ByteView key = bytes();
        switch (key.size()) {
            case 32: return {Scheme::ed25519, key};
            case 57: return {Scheme::ed448, key};
            case 33:
            case 65: return {Scheme::p256, key};
            default:
                throw Error(ErrorKind::malformed,
                            "a public key has 32, 33, 57 or 65 bytes, not " + std::to_string(key.size()));
        }
    }

    /// In the order of `optionRow` in edhs.js.
    UntruncateOptions options() {
        UntruncateOptions options{.table = &search_table()};
        options.policy = parse_policy(text());
        const ByteView context = bytes();
        const std::string_view variant = text();
        options.domain =
            domain_of(variant.empty() ? std::nullopt : std::optional(parse_variant(variant)), context);
        options.bits = number();
        options.max_bits = number().value_or(options.max_bits);
        options.fold = number() == 1U;
        return options;
    }

private:
    ByteView rest_;
};

Status verify_call(Reader in) {
    const UntruncateOptions options = in.options();
    const BatchEntry entry{in.key(), in.bytes(), in.bytes(), options.domain};
    check_options(entry.key.scheme(), {options.domain, options.policy});
    return verifier(options.policy).verify({&entry, 1}).front() == Verdict::valid ? kValid : kInvalid;
}

/// The result is the whole signature.
Status untruncate_call(Reader in) {
    const UntruncateOptions options = in.options();
    const BatchEntry entry{in.key(), in.bytes(), in.bytes(), options.domain};
    check_options(entry.key.scheme(), {options.domain, options.policy});
    const Recovery recovery = verifier(options.policy).untruncate({&entry, 1}, options).front();
    result.assign(recovery.signature.begin(), recovery.signature.end());
    return recovery.verdict == Verdict::valid ? kValid : kInvalid;
}

/// For the options and keys that are left in `in`. It lasts while those stay the same.
Unpacker& unpacker_for(const Reader& in) {
    static Bytes settings;  // The unpacker's context points into this.
    static std::optional<Unpacker> unpacker;
    if (unpacker && std::ranges::equal(settings, in.rest())) return *unpacker;
    unpacker.reset();
    settings.assign(in.rest().begin(), in.rest().end());
    Reader own(settings);
    const UntruncateOptions options = own.options();
    std::vector<PublicKey> keys;
    while (!own.rest().empty()) keys.push_back(own.key());
    return unpacker.emplace(keys, options);
}

/// The result is the key's place in four bytes, the dropped bits in four more, and the message.
Status unpack_call(Reader in) {
    const std::string_view text = in.text(), name = in.text();
    std::optional<PayloadEncoding> encoding;
    if (!name.empty()) encoding = parse_name<PayloadEncoding>(kPayloadEncodingNames, name, "encoding");
    const Scan scan = unpacker_for(in).unpack(decode_payload(text, encoding));
    const std::uint32_t numbers[] = {static_cast<std::uint32_t>(scan.key), scan.bits};
    result.resize(sizeof numbers);
    std::memcpy(result.data(), numbers, sizeof numbers);
    result.insert(result.end(), scan.message.begin(), scan.message.end());
    return scan.verdict == Verdict::valid ? kValid : kInvalid;
}

/// Under the key set that was read last.
std::optional<ticket::Judge> judge;

bool names_event(const ticket::Terms& terms) {
    try {
        terms.require_scope();
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// The result is the members of `KeySet` in edhs.d.ts, as JSON.
Status read_key_set_call(Reader in) {
    judge.reset();
    const ByteView file = in.bytes(), at = in.bytes();
    if (file.size() > kKeyringTextLimit) throw Error(ErrorKind::limit, "a key set has at most 16 MiB");
    GateOptions options{.table = search_table()};
    if (std::int64_t seconds = 0; at.size() == sizeof seconds) {
        std::memcpy(&seconds, at.data(), sizeof seconds);
        options.trust.at = Time(std::chrono::seconds(seconds));
    }
    Keyring keys;
    keys.add(read_jwk_set(decode_text(file)), "keys.json");
    const auto terms = std::make_shared<const ticket::Terms>(std::move(keys), GateRules{});
    judge.emplace(terms, options);

    std::string json;
    JsonLine(json)
        .add("size", std::ranges::count(terms->keys.keys(), false, &TrustedKey::revoked))
        .add("passedOver", terms->keys.passed_over().size())
        .add("maxBits", terms->rules.max_bits.value_or(kTicketBits))
        .add("namesEvent", names_event(*terms))
        .end();
    result.assign(json.begin(), json.end());
    return kValid;
}

/// The result is the answer as JSON, whatever its status.
Status check_call(Reader in) {
    if (!judge) throw Error(ErrorKind::internal, "no key set has been read");
    const std::string json = to_json(judge->scan(in.text(), ticket::Judge::Form::file));
    result.assign(json.begin(), json.end());
    return kValid;
}

/// After a failure, the result is the `ErrorKind` in one byte, whether a secret key was given in another, and
/// the cause.
Status guarded(Status (*call)(Reader)) noexcept {
    const auto fail = [](ErrorKind kind, bool is_secret, const std::string& cause) {
        result = {static_cast<std::uint8_t>(kind), static_cast<std::uint8_t>(is_secret)};
        result.insert(result.end(), cause.begin(), cause.end());
        return kFailed;
    };
    try {
        return call(Reader(arguments));
    } catch (const Error& error) {
        return fail(error.kind(), error.remedy() == Remedy::take_public_half,
                    error.what() + (error.hint().empty() ? "" : "; " + error.hint()));
    } catch (const std::exception& error) {
        return fail(ErrorKind::internal, false, error.what());
    }
}

}  // namespace

#pragma clang diagnostic ignored "-Wunknown-attributes"  // The linter reads this file as native code.
#define EDHS_EXPORT(name) __attribute__((used, export_name(#name))) auto exported_##name

/// Room for the next call's arguments.
EDHS_EXPORT(reserve)(std::size_t size) {
    arguments.resize(size);
    return arguments.data();
}

EDHS_EXPORT(verify)() { return guarded(verify_call); }
EDHS_EXPORT(untruncate)() { return guarded(untruncate_call); }
EDHS_EXPORT(unpack)() { return guarded(unpack_call); }
EDHS_EXPORT(read_key_set)() { return guarded(read_key_set_call); }
EDHS_EXPORT(check)() { return guarded(check_call); }
EDHS_EXPORT(result_data)() { return result.data(); }
EDHS_EXPORT(result_size)() { return result.size(); }

}  // namespace edhs::web
