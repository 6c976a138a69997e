#include "edhs/sign_list.hpp"

#include "base/json_line.hpp"
#include "base/text.hpp"
#include "edhs/codec.hpp"
#include "edhs/truncate.hpp"
#include "list/record.hpp"
#include "list/record_id.hpp"
#include "list/root.hpp"
#include "stream/pipeline.hpp"

namespace edhs {
namespace list {
namespace {

/// Digits need no escapes, and so no search for them.
void add_digits(JsonLine& line, Field field, std::string_view digits) {
    line.add_json(name(field), std::string(1, '"').append(digits).append(1, '"'));
}

class ListSigner final : public stream::Worker {
public:
    ListSigner(const RowReader& reader, const SecretKey& key, const SignListOptions& options,
               const Root& root, const SignedCallback& callback)
        : key_(key), options_(options), root_(root), callback_(callback), parser_(reader) {}

    void work(std::span<const Row> rows, stream::Turn& turn) override {
        SignedRecords records;
        records.json_lines.reserve(rows.size() * 512);
        for (const Row& row : rows) {
            const std::size_t start = records.json_lines.size();
            try {
                append_record(parser_.parse_or_file(row), records.json_lines);
                ++records.count;
            } catch (const Error& error) {
                if (error.kind() == ErrorKind::internal) throw;
                records.json_lines.resize(start);
                records.malformed.push_back({row.number, parser_.id(), error});
            }
        }
        turn.post(
            [&callback = callback_, records = std::move(records)](double done) { callback(records, done); });
    }

private:
    void append_record(const RecordMessage& message, std::string& out) const {
        const std::size_t start = out.size();
        JsonLine line(out);
        add_id(line, parser_.id());
        if (message.field == Field::message_hex) {
            add_digits(line, message.field, to_hex(message.bytes));
        } else if (message.field == Field::message_base64) {
            add_digits(line, message.field, to_base64(message.bytes));
        } else if (message.field == Field::message || is_utf8(text_of(message.bytes))) {
            line.add(name(message.field), text_of(message.bytes));
        } else {
            throw Error(ErrorKind::malformed, "the file's name is not UTF-8",
                        "JSON can hold no other; rename it");
        }
        line.add_json(name(Field::public_key), public_key_);
        const Bytes signature = signature_text(message);
        add_digits(line, Field::signature, text_of(signature).substr(0, signature.size() - 1));

        const auto& [variant, context] = options_.domain;
        if (key_.scheme() != Scheme::ed25519) line.add(name(Field::scheme), name(key_.scheme()));
        if (variant != Variant::pure) line.add(name(Field::variant), name(variant));
        if (variant == Variant::pure && !context.empty()) line.add(name(Field::variant), name(Variant::ctx));
        if (!context.empty()) add_digits(line, Field::context_hex, to_hex(context));
        line.end();
        if (out.size() - start > stream::kMaxLineSize) {
            throw Error(ErrorKind::limit, "the signed record would be longer than the limit of 16 MiB",
                        "put a long message in a file, and name it in the field 'file'");
        }
    }

    /// With a line ending.
    [[nodiscard]] Bytes signature_text(const RecordMessage& message) const {
        const std::unique_ptr<InputFile> file =
            message.field == Field::file ? root_.open(text_of(message.bytes)) : nullptr;
        Bytes signature = sign(key_, file ? Message(*file) : Message(message.bytes), options_.domain);
        if (options_.bits != 0) signature = truncate(key_.scheme(), signature, options_.bits, options_.fold);
        return encode_signature(signature, key_.scheme(), options_.encoding);
    }

    const SecretKey& key_;
    const SignListOptions& options_;
    const Root& root_;
    const SignedCallback& callback_;
    MessageParser parser_;
    const std::string public_key_ = json_string(to_hex(key_.public_key().bytes()));
};

}  // namespace
}  // namespace list

ListSummary sign_list(const ListInput& input, const SecretKey& key, const SignListOptions& options,
                      const SignedCallback& take) {
    using namespace list;
    require_text_encoding(options.encoding);
    if (options.bits != 0 || options.fold)
        check_writable_truncation(key.scheme(), options.bits, options.fold);
    // A domain that the scheme or libcrypto lacks is one error, not one for each record.
    static_cast<void>(sign(key, {}, options.domain));
    const Root root(options.root);
    RowReader rows(input, options.shape, Needs::message);
    stream::run_pipeline(rows, {.threads = options.threads, .slow_rows = true, .most_rows = 128},
                         [&] { return std::make_unique<ListSigner>(rows, key, options, root, take); });
    return rows.summary();
}

}  // namespace edhs
