#include "base/domain.hpp"
#include "edhs/table_file.hpp"
#include "edhs/text.hpp"
#include "format/protocol.hpp"
#include "python/batch.hpp"
#include "python/keyring.hpp"
#include "python/search.hpp"

namespace edhs::python {
namespace {

nb::bytes truncate_one(nb::handle signature, std::int64_t bits, const Name& scheme, bool fold) {
    Arguments arguments;
    const ByteView whole = arguments.bytes(signature, "the signature");
    const Bytes truncated =
        truncate(parse_scheme(scheme.value_or("ed25519")), whole, count_of(bits, "bits"), fold);
    if (!scheme) check_looks_like_ed25519(whole);
    return to_python(truncated);
}

nb::bytes untruncate_one(Arguments& arguments, const Search& search, nb::handle keys, nb::handle signature,
                         nb::handle message) {
    const Keyring keyring = bare_keyring_of(keys);
    const ByteView truncated = arguments.bytes(signature, "the signature");
    const Message given = arguments.message(message);
    check_options(keyring.leading_scheme(), {search.options.domain, search.options.policy});
    const KeyringRecovery recovery =
        without_gil([&] { return untruncate(keyring, truncated, given, search.options); });
    if (recovery.refused != nullptr) throw InvalidSignature(printable(recovery.refusal));
    require_valid(recovery.verdict);
    return to_python(recovery.signature);
}

nb::list untruncate_many(Arguments& arguments, const Search& search, nb::handle keys, nb::handle signatures,
                         nb::handle messages) {
    const UntruncateOptions& options = search.options;
    const Batch batch(keys, signatures, messages);
    const auto check = [&](const BatchEntry& entry) {
        dropped_bits(entry.key.scheme(), entry.signature, options);
    };
    std::vector<BatchEntry> entries;
    std::vector<std::size_t> places;
    nb::list wholes;
    for (std::size_t i = 0; i < batch.size(); ++i) {
        wholes.append(nb::none());
        if (const std::optional<BatchEntry> entry = batch.entry(i, options.domain, arguments, check)) {
            entries.push_back(*entry);
            places.push_back(i);
        }
    }
    const std::vector<Recovery> recoveries = without_gil([&] { return untruncate_batch(entries, options); });
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (recoveries.at(i).verdict == Verdict::valid)
            wholes[places[i]] = to_python(recoveries[i].signature);
    }
    return wholes;
}

void make_table(SearchTable* self, nb::handle path, std::size_t memory_limit) {
    if (path.is_none()) {
        new (self) SearchTable(memory_limit);
        return;
    }
    const std::string file = path_of(path);
    new (self) SearchTable(without_gil([&] { return open_table_file(file, memory_limit); }));
}

}  // namespace

void add_truncation(nb::module_& module) {
    nb::class_<SearchTable>(module, "SearchTable", "What deep searches build, kept for the next one.",
                            nb::is_final())
        .def("__init__", make_table, "path"_a = nb::none(), nb::kw_only(),
             "memory_limit"_a = SearchTable::kDefaultMemoryLimit);

    module.def("truncate", truncate_one, "signature"_a, "bits"_a, nb::kw_only(), "scheme"_a = nb::none(),
               "fold"_a = false, "What is left of a signature without its last bits. It does not verify.");
    add_search(module, "untruncate", "The whole signature, or raises InvalidSignature.", untruncate_one,
               "public_key"_a, "signature"_a, "message"_a);
    add_search(module, "untruncate_batch",
               "Each whole signature, or None if it is invalid, malformed or too short.", untruncate_many,
               "public_keys"_a, "signatures"_a, "messages"_a);
}

}  // namespace edhs::python
