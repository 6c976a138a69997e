#include "ticket/scan_reader.hpp"

#include <algorithm>

#include "base/saved_text.hpp"
#include "format/explain.hpp"
#include "ticket/keys.hpp"

namespace edhs::ticket {
namespace {

std::vector<PublicKey> public_keys(std::span<const TrustedKey* const> keys) {
    std::vector<PublicKey> result;
    result.reserve(keys.size());
    for (const TrustedKey* key : keys) result.push_back(key->public_key);
    return result;
}

}  // namespace

ScanReader::ScanReader(const TrustRule& keys, const GateOptions& options)
    : keys_(distinct_keys(keys)),
      options_(options),
      leading_scheme_(keys.leading_scheme()),
      unpacker_(public_keys(keys_), options.search) {}

std::optional<Bytes> ScanReader::decode(std::string_view text, Form form, ScanAnswer& answer) {
    try {
        Bytes payload = form == Form::line ? decode_payload_line(text, options_.encoding)
                                           : decode_payload(text, options_.encoding);
        unpacker_.check(payload);
        return payload;
    } catch (const Error& error) {
        answer.status = ScanStatus::malformed;
        answer.reason = known_mistake(text).value_or(error);
        return std::nullopt;
    }
}

void ScanReader::conclude(Scan scan, ByteView payload, std::string_view text, ScanAnswer& answer) {
    if (scan.verdict == Verdict::valid) {
        answer.status = ScanStatus::valid;
        answer.key = keys_[scan.key];
        answer.bits = scan.bits;
        answer.message = std::move(scan.message);
        return;
    }
    const std::string cause = std::string(describe(scan.verdict)) + ", with up to " +
                              std::to_string(scan.bits) + " dropped bits tried";
    answer.status = ScanStatus::invalid;
    if (const std::optional<Error> mistake = known_mistake(text)) {
        answer.reason = Error(ErrorKind::malformed, cause + "; " + mistake->what(), mistake->hint())
                            .with(mistake->remedy(), mistake->remedy_value());
    } else {
        const bool folded = !options_.search.fold && looks_folded(leading_scheme_, payload);
        answer.reason = Error(ErrorKind::malformed, cause).with(folded ? Remedy::add_fold : Remedy::none);
    }
}

std::optional<Error> ScanReader::known_mistake(std::string_view text) {
    const std::string decoded = decode_text(bytes_of(text));
    if (std::optional<Error> mistake = explain(Subject::payload, bytes_of(decoded))) return mistake;
    if (!verifies_in_swapped_case(decoded)) return std::nullopt;
    return Error(ErrorKind::malformed, "the case of its letters was swapped",
                 "turn Caps Lock off, and scan it again");
}

/// Caps Lock turns base64url into other base64url, so only the signature can tell. This never admits.
bool ScanReader::verifies_in_swapped_case(std::string_view text) {
    const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
    if (std::ranges::none_of(text, is_small)) return false;
    std::string swapped(text);
    for (char& c : swapped) c = is_small(static_cast<char>(c | ' ')) ? static_cast<char>(c ^ ' ') : c;
    try {
        const Bytes payload = decode_payload_line(swapped, PayloadEncoding::base64url);
        const ByteView view = payload;
        const std::optional<Scan> scan = std::move(unpacker_.unpack_shallow({&view, 1}).front());
        return scan && scan->verdict == Verdict::valid;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace edhs::ticket
