#include <algorithm>

#include "base/names.hpp"
#include "c/keyring.hpp"
#include "edhs/qr.hpp"
#include "edhs/table_file.hpp"
#include "ticket/unpacking.hpp"

struct edhs_search_table {
    edhs::SearchTable table;
};

namespace edhs::capi {
namespace {

UntruncateOptions options_of(const edhs_search* search, const Domain& domain = {}) {
    const edhs_search& given = required(search, "the search");
    return {.max_bits = given.max_bits,
            .fold = has_flag(given.flags, EDHS_FOLD),
            .domain = domain,
            .policy = policy_of(given.policy),
            .threads = std::max(given.threads, 1U),
            .table = given.table != nullptr ? &given.table->table : nullptr};
}

std::optional<PayloadEncoding> payload_encoding_of(const char* name) {
    if (name == nullptr) return std::nullopt;
    return parse_name<PayloadEncoding>(kPayloadEncodingNames, name, "payload encoding");
}

}  // namespace
}  // namespace edhs::capi

using namespace edhs;
using namespace edhs::capi;

int edhs_truncate(uint8_t* truncated, const uint8_t signature[64], int scheme, unsigned bits,
                  unsigned flags) noexcept {
    return catching([&] {
        const Bytes bytes = edhs::truncate(scheme_of(scheme), view(signature, 64, "the signature"), bits,
                                           has_flag(flags, EDHS_FOLD));
        std::ranges::copy(bytes, &required(truncated, "the output"));
        return EDHS_OK;
    });
}

int edhs_untruncate(uint8_t whole[64], const edhs_signed* item, int policy, unsigned max_bits,
                    unsigned flags) noexcept {
    Recovery recovery;
    const int status = catching([&] {
        const BatchEntry entry = entry_of(item);
        verify_options(entry.key.scheme(), entry.domain, policy);
        const edhs_search search{max_bits, flags, policy, 1, nullptr};
        recovery = untruncate(entry.key, entry.signature, entry.message, options_of(&search, entry.domain));
        return status_of(recovery.verdict);
    });
    if (whole != nullptr) std::ranges::copy(recovery.signature, whole);
    return status;
}

int edhs_search_table_new(edhs_search_table** table, const char* path, size_t memory_limit) noexcept {
    return create(table, [&] {
        const std::size_t limit = memory_limit != 0 ? memory_limit : SearchTable::kDefaultMemoryLimit;
        return edhs_search_table{path != nullptr ? open_table_file(path, limit) : SearchTable(limit)};
    });
}

void edhs_search_table_free(edhs_search_table* table) noexcept { delete table; }

int edhs_untruncate_each(uint8_t* wholes, const edhs_signed* items, size_t count, const edhs_search* search,
                         edhs_result* results) noexcept {
    const auto convert = [&](std::size_t i) {
        const BatchEntry entry = entry_of(&items[i]);
        check_domain(entry.key.scheme(), entry.domain);
        dropped_bits(entry.key.scheme(), entry.signature, options_of(search));
        return entry;
    };
    const auto judge = [&](const auto& entries) { return untruncate_batch(entries, options_of(search)); };
    std::vector<std::pair<std::size_t, Recovery>> recovered;
    const auto conclude = [&](const Recovery& recovery, std::size_t i) {
        recovered.emplace_back(i, recovery);
        return status_of(recovery.verdict);
    };
    const int status = Results(count, nullptr, results).fill(items, convert, judge, conclude);
    // Only now, since the truncated signatures may lie in the same buffer.
    if (wholes != nullptr) {
        std::fill_n(wholes, 64 * count, 0);
        for (const auto& [i, recovery] : recovered) std::ranges::copy(recovery.signature, wholes + 64 * i);
    }
    return status;
}

int edhs_keyring_untruncate(edhs_answer** answer, const edhs_keyring* keyring, const edhs_signed* item,
                            const edhs_search* search) noexcept {
    AnswerOutput output(answer);
    return catching([&] {
        const edhs_signed& given = required(item, "the item");
        if (given.public_key_size != 0)
            throw Error(ErrorKind::bad_argument, "the item names a key of its own");
        const UntruncateOptions options = options_of(search, domain_of(given));
        verify_options(usable(keyring).keys.leading_scheme(), options.domain, search->policy);
        const KeyringRecovery recovery =
            untruncate(keyring->keys, signature_of(given), message_of(given), options, keyring->trust);
        if (recovery.refused != nullptr) return fail(EDHS_INVALID, EDHS_KIND_REFUSED, recovery.refusal);
        if (recovery.valid())
            output.write({{}, recovery.key->signer(), static_cast<unsigned>(64 - given.signature_size) * 8});
        return status_of(recovery.verdict);
    });
}

int edhs_pack(uint8_t* output, size_t* size, const edhs_signed* item, unsigned bits, unsigned flags,
              const char* encoding) noexcept {
    return catching([&] {
        Output out(output, size);
        const edhs_signed& given = required(item, "the item");
        const Bytes payload = pack(scheme_of(given.scheme), signature_of(given), message_of(given), bits,
                                   has_flag(flags, EDHS_FOLD));
        return out.write(bytes_of(
            encode_payload(payload, payload_encoding_of(encoding).value_or(PayloadEncoding::base10))));
    });
}

int edhs_unpack(uint8_t* output, size_t* size, size_t* signer, const edhs_key* const* keys, size_t key_count,
                const edhs_payload* payload, const edhs_search* search) noexcept {
    if (signer != nullptr) *signer = key_count;
    return catching([&] {
        Output out(output, size);
        if (keys == nullptr || key_count == 0) throw Error(ErrorKind::bad_argument, "there are no keys");
        std::vector<PublicKey> public_keys;
        for (const edhs_key* key : std::span(keys, key_count)) {
            public_keys.push_back(bare_key(key).public_key);
            require_in_date(key->file);
        }

        const edhs_payload& given = required(payload, "the payload");
        const Bytes bytes = decode_payload(text_of(view(given.text, given.size, "the payload's text")),
                                           payload_encoding_of(given.encoding));
        const Scan scan = unpack(public_keys, bytes, options_of(search, domain_of(&given.domain)));
        if (scan.verdict != Verdict::valid) return status_of(scan.verdict);
        const int status = out.write(scan.message);
        if (status == EDHS_OK && signer != nullptr) *signer = scan.key;
        return status;
    });
}

int edhs_keyring_unpack(edhs_answer** answer, const edhs_keyring* keyring, const edhs_payload* payload,
                        const edhs_search* search) noexcept {
    AnswerOutput output(answer);
    return catching([&] {
        const edhs_payload& given = required(payload, "the payload");
        GateOptions options = options_for_unpacking(options_of(search, domain_of(&given.domain)));
        if (search->max_bits != 0) options.rules.max_bits = search->max_bits;
        options.default_max_bits = UntruncateOptions().max_bits;
        options.encoding = payload_encoding_of(given.encoding);
        options.trust = usable(keyring).trust;
        Gate gate(keyring->keys, options);
        ScanAnswer scan = gate.scan(text_of(view(given.text, given.size, "the payload's text")));
        AnswerOutput none(nullptr);
        return status_of(scan, scan.status == ScanStatus::valid ? output : none);
    });
}

int edhs_qr_code(uint8_t* output, size_t* size, const edhs_payload* payload,
                 const edhs_qr_options* options) noexcept {
    return catching([&] {
        Output out(output, size);
        const edhs_payload& given = required(payload, "the payload");
        const edhs_qr_options style = options != nullptr ? *options : edhs_qr_options{};
        const auto level =
            parse_name<QrLevel>(kQrLevelNames, style.level != nullptr ? style.level : "L", "level");
        const auto format = parse_name<ImageFormat>(
            kImageFormatNames, style.format != nullptr ? style.format : "png", "image format");
        const QrCode code = QrCode::of_text(text_of(view(given.text, given.size, "the payload's text")),
                                            payload_encoding_of(given.encoding), level);
        return out.write(draw(code, format, style.scale != 0 ? style.scale : QrCode::kDefaultScale));
    });
}
