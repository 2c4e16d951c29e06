// Groups of threads: a whole block, or some lanes of one warp.
#pragma once

#include "asc_bf16.h"

namespace cooperative_groups {

// A block, or the lanes in a mask. A thread's rank is its place among the group's threads.
class thread_group {
public:
    DAVSIM_INTRINSIC thread_group(uint32_t lanes, uint32_t place, uint32_t siblings)
        : lanes_(lanes), place_(place), siblings_(siblings) {}

    DAVSIM_INTRINSIC unsigned long long num_threads() const {
        return is_block() ? blockDim.x * blockDim.y * blockDim.z : __popc(lanes_);
    }
    DAVSIM_INTRINSIC unsigned long long size() const { return num_threads(); }
    DAVSIM_INTRINSIC unsigned long long thread_rank() const {
        return is_block() ? (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x
                          : __popc(lanes_ & lanemask_lt());
    }

    // The lanes of a warp run in step, so a fence is all that they need.
    DAVSIM_INTRINSIC void sync() const { is_block() ? asc_syncthreads() : asc_threadfence_block(); }

    // This thread's part, when the group is cut into runs of `threads` ranks.
    DAVSIM_INTRINSIC thread_group tile(uint32_t threads) const {
        ascendc_assert(threads <= warpSize && __popc(threads) == 1, "a tile has 1, 2, 4, 8, 16 or 32 threads");
        const uint32_t all = size(), place = thread_rank() / threads, count = min(threads, all - place * threads);
        const uint32_t first = is_block() ? laneid() & -threads : lane_of(place * threads);
        const uint32_t last = is_block() ? first + count - 1 : lane_of(place * threads + count - 1);
        const uint32_t span = ~0U << first & ~(~1U << last);
        return {is_block() ? span : span & lanes_, place, (all + threads - 1) / threads};
    }

protected:
    static constexpr uint32_t kWholeBlock = 0;

    DAVSIM_INTRINSIC bool is_block() const { return lanes_ == kWholeBlock; }

    DAVSIM_INTRINSIC uint32_t lane_of(uint32_t rank) const {
        uint32_t rest = lanes_;
        for (uint32_t passed = 0; passed < rank; ++passed) rest &= rest - 1;
        return __ffs(rest) - 1;
    }

    uint32_t lanes_;
    uint32_t place_, siblings_;  // among the parts of its parent
};

class thread_block : public thread_group {
public:
    DAVSIM_INTRINSIC thread_block() : thread_group(kWholeBlock, 0, 1) {}

    DAVSIM_INTRINSIC static void sync() { asc_syncthreads(); }
    DAVSIM_INTRINSIC static unsigned num_threads() { return thread_block().thread_group::num_threads(); }
    DAVSIM_INTRINSIC static unsigned size() { return num_threads(); }
    DAVSIM_INTRINSIC static unsigned thread_rank() { return thread_block().thread_group::thread_rank(); }
    DAVSIM_INTRINSIC static dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
    DAVSIM_INTRINSIC static dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
    DAVSIM_INTRINSIC static dim3 dim_threads() { return {blockDim.x, blockDim.y, blockDim.z}; }
    DAVSIM_INTRINSIC static dim3 group_dim() { return dim_threads(); }
};

// Any lanes of one warp. Its shuffles and ballots count in ranks.
class coalesced_group : public thread_group {
public:
    DAVSIM_INTRINSIC explicit coalesced_group(thread_group lanes) : thread_group(lanes) {}

    DAVSIM_INTRINSIC unsigned meta_group_rank() const { return place_; }
    DAVSIM_INTRINSIC unsigned meta_group_size() const { return siblings_; }

    DAVSIM_INTRINSIC int any(int predicate) const { return lanes_where(predicate) != 0; }
    DAVSIM_INTRINSIC int all(int predicate) const { return lanes_where(predicate) == lanes_; }
    DAVSIM_INTRINSIC unsigned ballot(int predicate) const {
        const uint32_t votes = lanes_where(predicate);
        uint32_t ranks = 0, bit = 1;
        for (uint32_t rest = lanes_; rest != 0; rest &= rest - 1, bit <<= 1)
            ranks |= (votes & rest & -rest) != 0 ? bit : 0;
        return ranks;
    }

    template <typename T>
    DAVSIM_INTRINSIC T shfl(T value, int rank) const {
        return asc_shfl(value, lane_of(static_cast<uint32_t>(rank) % __popc(lanes_)));
    }
    template <typename T>
    DAVSIM_INTRINSIC T shfl_up(T value, unsigned distance) const {
        return shfl(value, thread_rank() - (thread_rank() >= distance ? distance : 0));
    }
    template <typename T>
    DAVSIM_INTRINSIC T shfl_down(T value, unsigned distance) const {
        return shfl(value, thread_rank() + (thread_rank() + distance < size() ? distance : 0));
    }

    DAVSIM_INTRINSIC uint32_t lanes_where(int predicate) const { return asc_ballot(predicate) & lanes_; }
};

// `Size` neighbouring lanes, whose shuffles are single instructions.
template <unsigned Size, typename Parent = void>
class thread_block_tile : public coalesced_group {
    static_assert(Size <= warpSize, "the bundled headers have no tile that is wider than a warp");
    static_assert(Size > 0 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two");

public:
    DAVSIM_INTRINSIC explicit thread_block_tile(thread_group lanes) : coalesced_group(lanes) {}
    template <typename OtherParent>
    DAVSIM_INTRINSIC thread_block_tile(const thread_block_tile<Size, OtherParent>& other) : coalesced_group(other) {}

    DAVSIM_INTRINSIC static constexpr unsigned long long num_threads() { return Size; }
    DAVSIM_INTRINSIC static constexpr unsigned long long size() { return Size; }
    DAVSIM_INTRINSIC static unsigned long long thread_rank() { return laneid() & (Size - 1); }

    DAVSIM_INTRINSIC unsigned ballot(int predicate) const { return lanes_where(predicate) >> (laneid() & -Size); }

    template <typename T>
    DAVSIM_INTRINSIC T shfl(T value, int rank) const {
        return asc_shfl(value, rank, Size);
    }
    template <typename T>
    DAVSIM_INTRINSIC T shfl_up(T value, unsigned distance) const {
        return asc_shfl_up(value, distance, Size);
    }
    template <typename T>
    DAVSIM_INTRINSIC T shfl_down(T value, unsigned distance) const {
        return asc_shfl_down(value, distance, Size);
    }
    template <typename T>
    DAVSIM_INTRINSIC T shfl_xor(T value, unsigned rank_mask) const {
        return asc_shfl_xor(value, rank_mask, Size);
    }
};

DAVSIM_INTRINSIC thread_block this_thread_block() { return {}; }
DAVSIM_INTRINSIC coalesced_group coalesced_threads() { return coalesced_group({asc_activemask(), 0, 1}); }

DAVSIM_INTRINSIC coalesced_group tiled_partition(const thread_group& parent, unsigned threads) {
    return coalesced_group(parent.tile(threads));
}

DAVSIM_INTRINSIC coalesced_group binary_partition(const coalesced_group& parent, bool side) {
    const uint32_t chosen = parent.lanes_where(side), others = parent.lanes_where(!side);
    return coalesced_group({side ? chosen : others, side ? 1U : 0U, 2});
}

template <unsigned Size, typename Parent>
DAVSIM_INTRINSIC thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    return thread_block_tile<Size, Parent>(parent.tile(Size));
}

}  // namespace cooperative_groups
