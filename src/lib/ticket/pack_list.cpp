#include "edhs/pack_list.hpp"

#include <unordered_map>

#include "edhs/qr.hpp"
#include "list/message.hpp"
#include "stream/pipeline.hpp"
#include "ticket/image_folder.hpp"

namespace edhs {
namespace ticket {
namespace {

using PackCallback = std::function<void(std::span<const PackedRecord>, double)>;

/// Records that are packed, with what is left to do for each.
struct Drafts {
    std::vector<PackedRecord> records;
    std::vector<Bytes> images;
    std::vector<std::optional<FirstLines::Print>> messages;  ///< Of those that could be read.
};

/// What depends on the records before, and so is done in their order.
class Issuer {
public:
    Issuer(const PackListOptions& options, const PackCallback& take) : take_(take) {
        if (options.images) folder_.emplace(*options.images);
    }

    void issue(Drafts& drafts, double fraction) {
        for (std::size_t i = 0; i < drafts.records.size(); ++i) {
            PackedRecord& record = drafts.records[i];
            if (drafts.messages[i]) refuse_repeat(record, *drafts.messages[i]);
            try {
                if (folder_) place(record, drafts.images[i]);
            } catch (const Error&) {
                take_(std::span(drafts.records).first(i), fraction);
                throw;
            }
        }
        take_(drafts.records, fraction);
    }

private:
    /// A malformed record claims its name too, so that mending it changes no other record's image.
    void place(PackedRecord& record, ByteView image) {
        std::variant<std::string, Error> path = folder_->claim(record);
        if (record.fault) return;
        if (const Error* refusal = std::get_if<Error>(&path)) {
            record.fault = *refusal;
        } else {
            record.image = std::move(std::get<std::string>(path));
            record.fault = folder_->put(record.image, image);
        }
    }

    void refuse_repeat(PackedRecord& record, FirstLines::Print message) {
        const std::optional<std::uint64_t> earlier = messages_.claim(message, record.line);
        if (!earlier || record.fault) return;
        record.fault = Error(ErrorKind::malformed,
                             "the message repeats that of line " + std::to_string(*earlier) +
                                 ", and a gate admits only one of them",
                             "put a serial number or a seat in each");
    }

    const PackCallback& take_;
    std::optional<ImageFolder> folder_;
    FirstLines messages_;
};

class ListPacker final : public stream::Worker {
public:
    ListPacker(const list::RowReader& reader, const SecretKey& key, const PackListOptions& options,
               Issuer& issuer)
        : key_(key), options_(options), issuer_(issuer), parser_(reader) {}

    void work(std::span<const stream::Row> rows, stream::Turn& turn) override {
        const auto drafts = std::make_shared<Drafts>();
        for (const stream::Row& row : rows) {
            PackedRecord& record = drafts->records.emplace_back(PackedRecord{.line = row.number});
            Bytes& image = drafts->images.emplace_back();
            std::optional<FirstLines::Print>& print = drafts->messages.emplace_back();
            try {
                const ByteView message = parser_.parse(row);
                print = FirstLines::print_of(message);
                pack_message(message, record, image);
            } catch (const Error& error) {
                if (error.kind() == ErrorKind::internal) throw;
                record.fault = error;
            }
            record.id = parser_.id();
        }
        turn.post([&issuer = issuer_, drafts](double fraction) { issuer.issue(*drafts, fraction); });
    }

private:
    struct Plan {
        unsigned bits;
        std::optional<unsigned> version;
    };

    void pack_message(ByteView message, PackedRecord& record, Bytes& image) {
        const PackStyle& style = options_.style;
        const Plan& plan = plan_for(message.size());
        const Bytes payload =
            pack(key_.scheme(), sign(key_, message, options_.domain), message, plan.bits, style.fold);
        if (options_.images)
            image = draw(style.code(payload), options_.images->format, options_.images->scale);
        if (style.fit && !plan.version) static_cast<void>(style.code(payload));  // It says why none fits.
        record.payload = style.text(payload);
        record.bits = plan.bits;
        record.qr_version = plan.version;
    }

    /// Finding a version takes as long as making a code, and it depends on the size alone.
    const Plan& plan_for(std::size_t message_size) {
        if (const auto known = plans_.find(message_size); known != plans_.end()) return known->second;
        const unsigned bits = options_.style.bits_for(key_.scheme(), message_size);
        return plans_[message_size] = {bits, options_.style.version_for(64 - bits / 8 + message_size)};
    }

    const SecretKey& key_;
    const PackListOptions& options_;
    Issuer& issuer_;
    list::MessageParser parser_;
    std::unordered_map<std::size_t, Plan> plans_;
};

}  // namespace
}  // namespace ticket

ListSummary pack_list(const ListInput& input, const SecretKey& key, const PackListOptions& options,
                      const ticket::PackCallback& take) {
    // What is wrong with the options is one error, not one for each record.
    if (options.style.encoding == PayloadEncoding::binary) {
        throw Error(ErrorKind::bad_argument, "a list of payloads cannot be binary", "choose a text encoding");
    }
    options.style.check(key.scheme());
    const Bytes sample = sign(key, {}, options.domain);
    if (options.images) static_cast<void>(options.style.code(sample).svg(options.images->scale));

    ticket::Issuer issuer(options, take);
    list::RowReader rows(input, options.shape, list::Needs::message);
    stream::run_pipeline(rows, {.threads = options.threads, .slow_rows = true, .most_rows = 256},
                         [&] { return std::make_unique<ticket::ListPacker>(rows, key, options, issuer); });
    return rows.summary();
}

}  // namespace edhs
