#include "ticket/judge.hpp"

#include <algorithm>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "hash/sha2.hpp"

namespace edhs::ticket {
namespace {

UntruncateOptions search_options(const GateRules& rules, const GateOptions& options,
                                 const SearchTable& table) {
    return {.max_bits = *rules.max_bits,
            .fold = rules.fold.value_or(false),
            .domain = rules.domain(),
            .policy = rules.policy.value_or(Policy::standard),
            .threads = options.threads,
            .table = &table,
            .progress = options.progress};
}

const TrustedKey* signer_of(const KeyringScan& scan) { return scan.valid() ? scan.key : scan.refused; }

}  // namespace

Terms::Terms(Keyring ring, GateRules given, unsigned default_max_bits)
    : keys(std::move(ring)), rules(std::move(given)) {
    rules.add(keys);
    if (!rules.max_bits) rules.max_bits = default_max_bits;
}

void Terms::require_scope() const {
    if (!rules.accept.empty() || (rules.context && !rules.context->empty())) return;
    throw Error(ErrorKind::bad_argument,
                "the gate was not told what to accept, and admits nobody: a key may have signed last year's "
                "tickets too")
        .with(Remedy::name_accepted);
}

std::string Terms::refusal(ByteView message) const {
    if (!rules.accepts(message)) {
        const std::size_t others = rules.accept.size() - 1;
        return "not for this gate, which accepts " + quoted_text(rules.accept.front()) +
               (others == 0 ? "" : " and " + std::to_string(others) + " more");
    }
    const bool is_cancelled =
        !rules.cancelled.empty() &&
        std::binary_search(rules.cancelled.begin(), rules.cancelled.end(), Sha256::of(message));
    return is_cancelled ? "the ticket was cancelled" : "";
}

Judge::Judge(std::shared_ptr<const Terms> terms, const GateOptions& options, Explain explain)
    : terms_(std::move(terms)),
      table_(options.table),
      encoding_(options.encoding),
      explain_(explain),
      unpacker_(terms_->keys, search_options(terms_->rules, options, table_), options.trust) {}

ScanAnswer Judge::scan(std::string_view text, Form form, Time now) {
    ScanAnswer malformed;
    const std::optional<Bytes> payload = decode(text, form, malformed);
    return payload ? conclude(unpacker_.unpack(*payload, now), *payload, text) : malformed;
}

std::vector<std::optional<ScanAnswer>> Judge::scan_shallow(std::span<const std::string_view> lines,
                                                           Time now) {
    std::vector<std::optional<ScanAnswer>> answers(lines.size());
    std::vector<Bytes> payloads;
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (std::optional<Bytes> payload = decode(lines[i], Form::line, answers[i].emplace())) {
            payloads.push_back(std::move(*payload));
            places.push_back(i);
            answers[i].reset();
        }
    }
    auto scans = unpacker_.unpack_shallow(std::vector<ByteView>(payloads.begin(), payloads.end()), now);
    for (std::size_t i = 0; i < scans.size(); ++i) {
        if (scans[i]) answers[places[i]] = conclude(std::move(*scans[i]), payloads[i], lines[places[i]]);
    }
    return answers;
}

std::optional<Bytes> Judge::decode(std::string_view text, Form form, ScanAnswer& answer) {
    try {
        Bytes payload =
            form == Form::line ? decode_payload_line(text, encoding_) : decode_payload(text, encoding_);
        unpacker_.check(payload);
        return payload;
    } catch (const Error& error) {
        answer.reason = known_mistake(text).value_or(error);
        return std::nullopt;
    }
}

ScanAnswer Judge::conclude(KeyringScan scan, ByteView payload, std::string_view text) {
    if (const TrustedKey* key = signer_of(scan)) {
        const std::string refusal = scan.valid() ? terms_->refusal(scan.message) : scan.refusal;
        const bool is_valid = scan.valid() && refusal.empty();
        ScanAnswer answer{
            .status = is_valid ? ScanStatus::valid : ScanStatus::refused,
            .key = key->origin,
            .signer = key->signer(),
            .bits = scan.bits,
            .message = std::move(scan.message),
            .place = scan.valid() ? static_cast<std::size_t>(key - terms_->keys.keys().data()) : 0};
        if (!is_valid) answer.reason = Error(ErrorKind::malformed, refusal);
        return answer;
    }
    const std::string cause = std::string(describe(scan.verdict)) + ", with up to " +
                              std::to_string(scan.bits) + " dropped bits tried";
    ScanAnswer answer{.status = ScanStatus::invalid};
    if (const std::optional<Error> mistake = known_mistake(text)) {
        answer.reason = Error(ErrorKind::malformed, cause + "; " + mistake->what(), mistake->hint())
                            .with(mistake->remedy(), mistake->remedy_value());
    } else {
        const bool folded =
            !terms_->rules.fold.value_or(false) && looks_folded(terms_->keys.leading_scheme(), payload);
        answer.reason = Error(ErrorKind::malformed, cause).with(folded ? Remedy::add_fold : Remedy::none);
    }
    return answer;
}

std::optional<Error> Judge::known_mistake(std::string_view text) {
    const std::string decoded = decode_text(bytes_of(text));
    if (std::optional<Error> mistake = explain_ != nullptr ? explain_(decoded) : std::nullopt) return mistake;
    if (!verifies_in_swapped_case(decoded)) return std::nullopt;
    return Error(ErrorKind::malformed, "the case of its letters was swapped",
                 "turn Caps Lock off, and scan it again");
}

/// Caps Lock turns base64url into other base64url, so only the signature can tell. This never admits.
bool Judge::verifies_in_swapped_case(std::string_view text) {
    const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
    if (std::none_of(text.begin(), text.end(), is_small)) return false;
    std::string swapped(text);
    for (char& c : swapped) c = is_small(static_cast<char>(c | ' ')) ? static_cast<char>(c ^ ' ') : c;
    try {
        const Bytes payload = decode_payload_line(swapped, PayloadEncoding::base64url);
        const ByteView view = payload;
        const auto scans = unpacker_.unpack_shallow({&view, 1}, Time());
        return scans.front() && signer_of(*scans.front()) != nullptr;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace edhs::ticket
