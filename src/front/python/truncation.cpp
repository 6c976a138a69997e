#include "base/names.hpp"
#include "edhs/payload.hpp"
#include "edhs/table_file.hpp"
#include "format/explain.hpp"
#include "format/protocol.hpp"
#include "python/batch.hpp"

namespace edhs::python {
namespace {

/// Lets Ctrl-C end a deep search.
void check_signals(double /*fraction*/) {
    const nb::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// Binds `search(arguments, options, leading...)`, whose leading arguments have the given `names`. All
/// searches take the same ones after those.
template <class Result, class... Leading, class... Names>
void add_search(nb::module_& module, const char* name, const char* doc,
                Result (*search)(Arguments&, const UntruncateOptions&, Leading...), Names... names) {
    const auto call = [search](Leading... leading, std::int64_t max_bits, bool fold,
                               const std::string& policy, nb::handle context, const Name& variant,
                               std::int64_t threads, const SearchTable* table) {
        Arguments arguments;
        const UntruncateOptions options{.max_bits = count_of(max_bits, "max_bits"),
                                        .fold = fold,
                                        .domain = arguments.domain(context, variant),
                                        .policy = parse_policy(policy),
                                        .threads = std::max(count_of(threads, "threads"), 1U),
                                        .table = table,
                                        .progress = check_signals};
        return search(arguments, options, leading...);
    };
    module.def(name, call, names..., "max_bits"_a = UntruncateOptions().max_bits, nb::kw_only(),
               "fold"_a = false, "policy"_a = "default", "context"_a = nb::none(), "variant"_a = nb::none(),
               "threads"_a = 1, "table"_a = nb::none(), doc);
}

nb::bytes truncate_one(nb::handle signature, std::int64_t bits, const std::string& scheme, bool fold) {
    return to_python(truncate(parse_scheme(scheme), Arguments().bytes(signature, "the signature"),
                              count_of(bits, "bits"), fold));
}

nb::bytes untruncate_one(Arguments& arguments, const UntruncateOptions& options, nb::handle key,
                         nb::handle signature, nb::handle message) {
    const BatchEntry entry{arguments.key(key), arguments.bytes(signature, "the signature"),
                           arguments.bytes(message, "the message")};
    check_options(entry.key.scheme(), {options.domain, options.policy});
    const Recovery recovery =
        without_gil([&] { return untruncate(entry.key, entry.signature, entry.message, options); });
    require_valid(recovery.verdict);
    return to_python(recovery.signature);
}

nb::list untruncate_many(Arguments& arguments, const UntruncateOptions& options, nb::handle keys,
                         nb::handle signatures, nb::handle messages) {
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

nb::object pack_one(const LoadedSecretKey& key, nb::handle message, std::int64_t bits, const Name& encoding,
                    const Name& url, bool fold, nb::handle context, const Name& variant) {
    Arguments arguments;
    const ByteView given = arguments.bytes(message, "the message");
    const Domain domain = arguments.domain(context, variant);
    const auto form = parse_name<PayloadEncoding>(kPayloadEncodingNames,
                                                  encoding.value_or(url ? "base10" : "base45"), "encoding");
    if (url && form != PayloadEncoding::base10) throw Error(ErrorKind::bad_argument, "a link holds base10");
    const SecretKey& secret = *bare(key).secret_key;
    const std::string text = without_gil([&] {
        const Bytes payload =
            pack(secret.scheme(), sign(secret, given, domain), given, count_of(bits, "bits"), fold);
        return url ? payload_link(*url, payload) : encode_payload(payload, form);
    });
    if (form == PayloadEncoding::binary) return to_python(bytes_of(text));
    return to_python(text);
}

Bytes payload_of(std::string_view given, bool is_text) {
    try {
        return decode_payload(given, is_text ? std::nullopt : std::optional(PayloadEncoding::binary));
    } catch (const Error& error) {
        throw explain(Subject::payload, bytes_of(given))
            .value_or(Error(error.kind(), error.what(), error.hint()));
    }
}

Scan scan_one(Arguments& arguments, const UntruncateOptions& options, nb::handle keys, nb::handle payload) {
    std::vector<PublicKey> public_keys;
    const nb::tuple given = keys_of(keys, 1);
    for (const nb::handle key : given) public_keys.push_back(arguments.key(key));
    const std::string_view text = text_of(arguments.text(payload, "the payload"));
    const Bytes bytes = payload_of(text, nb::isinstance<nb::str>(payload));
    Scan scan = without_gil([&] { return unpack(public_keys, bytes, options); });
    if (scan.verdict == Verdict::valid) return scan;
    const std::optional<Error> mistake = explain(Subject::payload, bytes_of(text));
    throw InvalidSignature(std::string(describe(scan.verdict)) + ", with up to " + std::to_string(scan.bits) +
                           " dropped bits tried" + (mistake ? std::string("; ") + mistake->what() : ""));
}

nb::bytes unpack_one(Arguments& arguments, const UntruncateOptions& options, nb::handle keys,
                     nb::handle payload) {
    return to_python(scan_one(arguments, options, keys, payload).message);
}

void make_table(SearchTable* self, nb::handle path, std::size_t memory_limit) {
    if (path.is_none()) {
        new (self) SearchTable(memory_limit);
        return;
    }
    PyObject* encoded = nullptr;
    if (PyUnicode_FSConverter(path.ptr(), &encoded) == 0) throw nb::python_error();
    const std::string file = nb::steal<nb::bytes>(encoded).c_str();
    new (self) SearchTable(without_gil([&] { return open_table_file(file, memory_limit); }));
}

}  // namespace

void add_truncation(nb::module_& module) {
    nb::class_<SearchTable>(module, "SearchTable", "What deep searches build, kept for the next one.",
                            nb::is_final())
        .def("__init__", make_table, "path"_a = nb::none(), nb::kw_only(),
             "memory_limit"_a = SearchTable::kDefaultMemoryLimit);
    nb::class_<Scan>(module, "Scan", "A valid payload.", nb::is_final())
        .def_prop_ro("message", [](const Scan& scan) { return to_python(scan.message); })
        .def_ro("key", &Scan::key, "The place of its key among those given.")
        .def_ro("bits", &Scan::bits, "How many were dropped.");

    module.def("truncate", truncate_one, "signature"_a, "bits"_a, nb::kw_only(), "scheme"_a = "ed25519",
               "fold"_a = false, "What is left of a signature without its last bits. It does not verify.");
    add_search(module, "untruncate", "The whole signature, or raises InvalidSignature.", untruncate_one,
               "public_key"_a, "signature"_a, "message"_a);
    add_search(module, "untruncate_batch",
               "Each whole signature, or None if it is invalid, malformed or too short.", untruncate_many,
               "public_keys"_a, "signatures"_a, "messages"_a);
    module.def("pack", pack_one, "secret_key"_a, "message"_a, "bits"_a = 32, nb::kw_only(),
               "encoding"_a = nb::none(), "url"_a = nb::none(), "fold"_a = false, "context"_a = nb::none(),
               "variant"_a = nb::none(),
               "A truncated signature and the message, as base45 unless told otherwise.");
    add_search(module, "unpack",
               "The message of a payload, which is str or binary; or raises InvalidSignature.", unpack_one,
               "public_keys"_a, "payload"_a);
    add_search(module, "scan", "As unpack, with the key and the depth as well.", scan_one, "public_keys"_a,
               "payload"_a);
}

}  // namespace edhs::python
