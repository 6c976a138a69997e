// Issuing many payloads and their QR images from a list. See docs/qr.md.
#pragma once

#include "edhs/list.hpp"
#include "edhs/payload.hpp"
#include "edhs/qr.hpp"
#include "edhs/sign.hpp"

namespace edhs {

/// How an issuer's payloads are made and written.
struct PackStyle {
    /// The bits to drop. Without it they are `kTicketBits`, or what `fit` finds; and `max_bits` at most.
    std::optional<unsigned> bits{};
    bool fit = false;  ///< As `bits_to_fit`.
    unsigned max_bits = kTicketBits;
    bool fold = false;
    PayloadEncoding encoding = PayloadEncoding::base10;
    QrLevel level = QrLevel::low;
    std::string url{};  ///< If it is not empty, each payload is a link.

    /// Throws `Error` if signatures of `scheme` cannot be packed so.
    void check(Scheme scheme) const;
    [[nodiscard]] unsigned bits_for(Scheme scheme, std::size_t message_size) const;
    [[nodiscard]] std::optional<unsigned> version_for(std::size_t payload_size) const;
    [[nodiscard]] std::string text(ByteView payload) const;
    [[nodiscard]] QrCode code(ByteView payload) const { return {payload, encoding, level, url}; }
};

struct ImageOptions {
    std::string folder;  ///< It is made with its parents.
    ImageFormat format = ImageFormat::png;
    unsigned scale = QrCode::kDefaultScale;
    /// Otherwise a file in the way makes its record malformed, unless it is that very image.
    bool replace = false;
};

struct PackListOptions {
    ListShape shape{};
    Domain domain{};
    PackStyle style{};  ///< In a text encoding.
    std::optional<ImageOptions> images{};
    unsigned threads = 1;
};

struct PackedRecord {
    std::uint64_t line = 0;
    std::optional<RecordId> id{};
    std::optional<Error> fault{};  ///< If it is malformed. Then what follows means nothing.

    std::string payload{};
    unsigned bits = 0;
    std::optional<unsigned> qr_version{};
    std::string image{};  ///< The path of its image, which is there by now; or empty.
};

/// Signs and packs each record's message. `take` is given the results in order, with the fraction of a file
/// that is done; its calls never overlap. A record that repeats an earlier message is malformed. Throws
/// `Error` for a fault of the whole list, or a failed write.
ListSummary pack_list(
    const ListInput& input, const SecretKey& key, const PackListOptions& options,
    const std::function<void(std::span<const PackedRecord> records, double fraction)>& take);

}  // namespace edhs
