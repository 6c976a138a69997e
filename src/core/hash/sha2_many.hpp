// SHA-2 of many short inputs, several at a time in vector lanes.
#pragma once

#include <algorithm>

#include "hash/sha2.hpp"
#include "hash/sha2_blocks.hpp"

namespace edhs {

/// Lanes move in step, so an input waits here for others with as many blocks. Each digest goes to
/// `sink(index, const Sha2<Size>::Digest&)`, in no particular order, by the end of `flush`.
template <std::size_t Size, class Sink>
class Sha2Queue {
public:
    /// An input is its pieces, one after another. They are not copied, and must last until `flush`.
    using Pieces = std::array<ByteView, 3>;

    explicit Sha2Queue(Sink sink) : sink_(sink) {}

    void add(std::size_t index, const Pieces& pieces) {
        const std::size_t blocks =
            Hash::padded_blocks(pieces[0].size() + pieces[1].size() + pieces[2].size());
        if (functions_.lanes == 1 || blocks > kMostBlocks) return hash_alone({index, pieces});
        Group& group = groups_[blocks - 1];
        group.members[group.size++] = {index, pieces};
        if (group.size == functions_.lanes) hash_together(blocks);
    }

    void flush() {
        for (std::size_t blocks = 1; blocks <= kMostBlocks; ++blocks) {
            Group& group = groups_[blocks - 1];
            if (group.size >= kFewestThatPay) hash_together(blocks);
            while (group.size > 0) hash_alone(group.members[--group.size]);
        }
    }

private:
    using Hash = Sha2<Size>;
    using Functions = Sha2Functions<typename Hash::Word>;
    static constexpr std::size_t kMostBlocks = 8, kFewestThatPay = 3;

    struct Member {
        std::size_t index;
        Pieces pieces;
    };
    struct Group {
        Group() {}  // NOLINT(modernize-use-equals-default): a small batch cannot afford to clear the members.
        std::size_t size = 0;
        union {
            Member members[Functions::kMostLanes];
        };
    };

    void hash_alone(const Member& member) {
        Hash hash;
        for (const ByteView piece : member.pieces) hash.update(piece);
        sink_(member.index, hash.finish());
    }

    void hash_together(std::size_t blocks) {
        Group& group = groups_[blocks - 1];
        std::uint8_t inputs[Functions::kMostLanes * kMostBlocks * Hash::kBlockSize];
        for (std::size_t lane = 0; lane < functions_.lanes; ++lane) {
            std::uint8_t* const begin = inputs + lane * blocks * Hash::kBlockSize;
            std::uint8_t* end = begin;
            for (const ByteView piece : group.members[lane < group.size ? lane : 0].pieces) {
                // R and A have this size, for which a call would take longer than the copy.
                end = piece.size() == 32 ? std::copy_n(piece.data(), 32, end)
                                         : std::copy(piece.begin(), piece.end(), end);
            }
            Hash::pad({end, begin + blocks * Hash::kBlockSize}, static_cast<std::uint64_t>(end - begin));
        }
        typename Hash::Digest digests[Functions::kMostLanes];
        functions_.hash_lanes(inputs, blocks, reinterpret_cast<std::uint8_t*>(digests));
        for (std::size_t lane = 0; lane < group.size; ++lane) sink_(group.members[lane].index, digests[lane]);
        group.size = 0;
    }

    const Functions& functions_ = sha2_functions<typename Hash::Word>();
    Sink sink_;
    Group groups_[kMostBlocks];
};

template <std::size_t Size, class Sink>
Sha2Queue<Size, Sink> sha2_queue(Sink sink) {
    return Sha2Queue<Size, Sink>(sink);
}

}  // namespace edhs
