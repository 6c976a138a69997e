#include <algorithm>

#include "base/names.hpp"
#include "c/arguments.hpp"
#include "edhs/payload.hpp"
#include "edhs/table_file.hpp"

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
    std::vector<Recovery> recoveries;
    std::vector<std::size_t> recovered;
    const auto judge = [&](const auto& entries, const auto& places) {
        recoveries = untruncate_batch(entries, options_of(search));
        std::vector<Verdict> verdicts(recoveries.size());
        std::ranges::transform(recoveries, verdicts.begin(), &Recovery::verdict);
        recovered = places;
        return verdicts;
    };
    const int status = Results(count, nullptr, results).fill(items, convert, judge);
    // Only now, since the truncated signatures may lie in the same buffer.
    if (wholes != nullptr) {
        std::fill_n(wholes, 64 * count, 0);
        for (std::size_t i = 0; i < recovered.size(); ++i)
            std::ranges::copy(recoveries[i].signature, wholes + 64 * recovered[i]);
    }
    return status;
}

int edhs_pack(uint8_t* output, size_t* size, const edhs_signed* item, unsigned bits, unsigned flags,
              const char* encoding) noexcept {
    return catching([&] {
        Output out(output, size);
        const edhs_signed& given = required(item, "the item");
        const Bytes payload = pack(scheme_of(given.scheme), signature_of(given), message_of(given), bits,
                                   has_flag(flags, EDHS_FOLD));
        return out.write(bytes_of(
            encode_payload(payload, payload_encoding_of(encoding).value_or(PayloadEncoding::base45))));
    });
}

int edhs_unpack(uint8_t* output, size_t* size, size_t* signer, const edhs_key* const* keys, size_t key_count,
                const edhs_payload* payload, const edhs_search* search) noexcept {
    if (signer != nullptr) *signer = key_count;
    return catching([&] {
        Output out(output, size);
        if (keys == nullptr || key_count == 0) throw Error(ErrorKind::bad_argument, "there are no keys");
        std::vector<PublicKey> public_keys;
        for (const edhs_key* key : std::span(keys, key_count))
            public_keys.push_back(bare_key(key).public_key);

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
