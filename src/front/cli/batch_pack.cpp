#include "base/json_line.hpp"
#include "cli/key_options.hpp"
#include "cli/keyring_options.hpp"
#include "cli/list_options.hpp"
#include "cli/outputs.hpp"
#include "cli/payload_options.hpp"
#include "cli/signature_options.hpp"
#include "edhs/files.hpp"
#include "edhs/qr.hpp"
#include "list/record_id.hpp"

namespace edhs::cli {
namespace {

class BatchPack final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "batch-pack";
        usage.summary = "Pack each record of a list, and draw its QR code";
        usage.details =
            "LIST is JSON Lines, or CSV or TSV under a header. A record has one of message, message_hex and\n"
            "message_base64, and perhaps an id, which names its image. The result is JSON Lines. A run that\n"
            "was interrupted can be repeated: an image that is already right counts as done.";
        usage.examples = {
            "edhs batch-pack -k office.key guests.csv --field id=Order --template '{Order};{Seat}' --qr-dir "
            "out"};
        usage.add({"LIST", "FILE", "Records; stdin by default", &list_});
        key_.describe(usage);
        signature_format_.describe_for_payload(usage);
        shape_.describe(usage);
        packing_.describe(usage);
        usage.add(
            {"--qr-dir", "DIR", "Draw each code in this folder, named by its id or its line", &folder_});
        usage.add({.names = "--qr-format",
                   .value = "NAME",
                   .help = "Type of the images; png by default",
                   .target = &image_format_,
                   .choices = kImageFormatNames});
        usage.add({"--force", "", "Replace images that differ", &force_});
        usage.add({"-o,--output", "FILE", "Where to write the payloads; stdout by default", &output_});
        domain_.describe(usage);
        threads_.describe(usage);
    }

    Exit run() override {
        Texts inputs = key_.paths();
        inputs.push_back(list_.value_or("-"));
        const std::string output = output_.value_or("-");
        check_paths(inputs, output);
        PackListOptions options{.shape = shape_.shape(),
                                .style = packing_.style(),
                                .images = images(),
                                .threads = threads_.threads()};
        const NamedKey key = key_.load();
        require_bare_protocol(key, signature_format_.format(), "--sig-format raw");
        options.domain = domain_.domain(key.public_key.scheme());

        InputFile list(inputs.back());
        OutputFile file(output);
        const ListSummary summary = pack_list(list, *key.secret_key, options,
                                              [&](std::span<const PackedRecord> records, double done) {
                                                  std::string lines;
                                                  for (const PackedRecord& record : records)
                                                      take(record, lines);
                                                  if (!output_) progress_.clear();
                                                  file.write(bytes_of(lines));
                                                  progress_.update(tally(), done);
                                              });
        progress_.clear();
        commit_records(file, packed_, malformed_ == 0);
        note_summary(summary);
        note(tally());
        note_depth_for_readers(deepest_);
        return malformed_ > 0 ? Exit::error : Exit::ok;
    }

private:
    [[nodiscard]] std::optional<ImageOptions> images() const {
        if (folder_) {
            const auto format =
                parse_name<ImageFormat>(kImageFormatNames, image_format_.value_or("png"), "format");
            return ImageOptions{*folder_, format, packing_.scale(), force_};
        }
        if (!image_format_ && !packing_.has_scale() && !force_) return std::nullopt;
        throw Error(ErrorKind::bad_argument, "--qr-format, --qr-scale and --force are for images",
                    "add --qr-dir DIR");
    }

    void take(const PackedRecord& record, std::string& lines) {
        if (record.fault) {
            progress_.clear();
            ++malformed_;
            // The name is not the user's to choose, as the usual hint has it.
            const bool in_the_way = record.fault->kind() == ErrorKind::exists && record.fault->hint().empty();
            return note_malformed(
                record.line, record.id,
                in_the_way ? Error(ErrorKind::malformed, record.fault->what(), "--force replaces it")
                           : *record.fault);
        }
        ++packed_;
        deepest_ = std::max(deepest_, record.bits);
        JsonLine line(lines);
        add_id(line.add("line", record.line), record.id)
            .add("payload", record.payload)
            .add("bits", record.bits);
        line.add_json("qr_version", record.qr_version ? std::to_string(*record.qr_version) : "null");
        if (!record.image.empty()) line.add("qr", record.image);
        line.end();
    }

    [[nodiscard]] std::string tally() const {
        return counted(packed_ + malformed_, "record") + ": " + std::to_string(packed_) + " packed, " +
               std::to_string(malformed_) + " malformed";
    }

    Text list_, output_, folder_, image_format_;
    SignatureFormatOption signature_format_;
    bool force_ = false;
    SecretKeyOptions key_;
    ShapeOptions shape_;
    PackOptions packing_;
    DomainOptions domain_;
    ThreadsOption threads_;
    Progress progress_;
    std::uint64_t packed_ = 0, malformed_ = 0;
    unsigned deepest_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_batch_pack() { return std::make_unique<BatchPack>(); }

}  // namespace edhs::cli
