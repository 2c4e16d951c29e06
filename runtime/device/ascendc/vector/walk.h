// The two ways in which a call steps through its tensors, a register at a time. `Lane` is the widest element type of
// the call; narrower elements sit at the bottom of such lanes, where conversions want them.
#pragma once

#include <ascendc/reg/reg.h>
#include <ascendc/tensor.h>
#include <ascendc/vector/mask.h>
#include <davsim/state_notes.h>

namespace AscendC::detail {

// A tensor's place in UB. Only the repeat form heeds the strides, which are in blocks of 32 bytes.
template <typename T>
struct Strided {
    __ubuf__ T* first;
    uint32_t block_stride = DEFAULT_BLK_STRIDE;
    uint32_t repeat_stride = DEFAULT_REPEAT_STRIDE;

    __simd_callee__ __ubuf__ T* at(uint32_t repeat) const {
        return first + repeat * repeat_stride * (ONE_BLK_SIZE / sizeof(T));
    }
};

template <typename T>
__aicore__ inline Strided<T> strided(const LocalTensor<T>& tensor, uint32_t block_stride, uint32_t repeat_stride) {
    return {in_ub(tensor), block_stride, repeat_stride};
}

// The count form: the first `count` elements.
template <typename Lane>
class CountWalk {
public:
    static constexpr bool kHasStrides = false;

    __aicore__ explicit CountWalk(uint32_t count) : count_(count), steps_(get_repeat_ceiling(count, kLanes<Lane>)) {}

    __aicore__ uint32_t steps() const { return steps_; }
    __aicore__ bool counts() const { return true; }

    __simd_callee__ void start() { left_ = count_; }
    __simd_callee__ Reg::MaskReg next() { return Reg::UpdateMask<Lane>(left_); }

    template <typename T>
    __simd_callee__ static void load(Reg::RegTensor<T>& value, Strided<T> from, uint32_t step, Reg::MaskReg) {
        using Reg::LoadDist;
        constexpr LoadDist kTwice = sizeof(T) == 1 ? LoadDist::DIST_UNPACK_B8 : LoadDist::DIST_UNPACK_B16;
        constexpr LoadDist kHow = by_slots<T>(LoadDist::DIST_NORM, kTwice, LoadDist::DIST_UNPACK4_B8);
        Reg::LoadAlign<T, kHow>(value, from.first + step * kPerStep<T>);
    }

    template <typename T>
    __simd_callee__ static void store(Strided<T> to, Reg::RegTensor<T>& value, uint32_t step, Reg::MaskReg active) {
        using Reg::StoreDist;
        constexpr StoreDist kHalved = sizeof(T) == 1 ? StoreDist::DIST_PACK_B16 : StoreDist::DIST_PACK_B32;
        constexpr StoreDist kHow = by_slots<T>(StoreDist::DIST_NORM, kHalved, StoreDist::DIST_PACK4_B32);
        Reg::StoreAlign<T, kHow>(to.first + step * kPerStep<T>, value, active);
    }

private:
    template <typename T>
    static constexpr uint32_t kPerStep = kLanes<T> / kSlots<T, Lane>;

    template <typename T, typename Choice>
    __aicore__ static constexpr Choice by_slots(Choice one, Choice two, Choice four) {
        return kSlots<T, Lane> == 1 ? one : kSlots<T, Lane> == 2 ? two : four;
    }

    uint32_t count_;
    uint32_t steps_;
    uint32_t left_ = 0;
};

// The repeat form: the masked lanes of each repeat, or in counter mode as many repeats as the count needs.
template <typename Lane>
class RepeatWalk {
public:
    static_assert(sizeof(Lane) == 2 || sizeof(Lane) == 4, "a call with a mask takes 16-bit or 32-bit elements");
    static constexpr bool kHasStrides = true;

    __aicore__ RepeatWalk(LaneBits mask, bool counts, uint32_t repeats)
        : mask_(mask), counts_(counts), steps_(counts ? get_repeat_ceiling(mask.low, kLanes<Lane>) : repeats) {}

    __aicore__ uint32_t steps() const { return steps_; }
    __aicore__ bool counts() const { return counts_; }

    __simd_callee__ void start() {
        left_ = mask_.low;
        if (!counts_) active_ = lanes_from<Lane>(mask_);
    }

    __simd_callee__ Reg::MaskReg next() { return counts_ ? Reg::UpdateMask<Lane>(left_) : active_; }

    // Block-strided accesses have no distributions, so narrow elements are spread and packed in registers.
    template <typename T>
    __simd_callee__ static void load(Reg::RegTensor<T>& value, Strided<T> from, uint32_t step, Reg::MaskReg active) {
        Reg::LoadAlign<T, Reg::DataCopyMode::DATA_BLOCK_COPY>(value, from.at(step), from.block_stride,
                                                              packed<T>(active));
        if constexpr (kSpans<T, 1>) Reg::UnPack(as<uint16_t>(value), as<uint8_t>(value));
        if constexpr (kSpans<T, 2>) Reg::UnPack(as<uint32_t>(value), as<uint16_t>(value));
    }

    template <typename T>
    __simd_callee__ static void store(Strided<T> to, Reg::RegTensor<T> value, uint32_t step, Reg::MaskReg active) {
        if constexpr (kSpans<T, 2>) Reg::Pack(as<uint16_t>(value), as<uint32_t>(value));
        if constexpr (kSpans<T, 1>) Reg::Pack(as<uint8_t>(value), as<uint16_t>(value));
        Reg::StoreAlign<T, Reg::DataCopyMode::DATA_BLOCK_COPY>(to.at(step), value, to.block_stride, packed<T>(active));
    }

private:
    // Whether the way from a packed T to its lane includes the doubling from this many bytes.
    template <typename T, size_t Bytes>
    static constexpr bool kSpans = sizeof(T) <= Bytes && Bytes < sizeof(T) * kSlots<T, Lane>;

    template <typename T>
    __simd_callee__ static Reg::MaskReg packed(Reg::MaskReg active) {
        if constexpr (kSlots<T, Lane> >= 2) Reg::Pack(active, active);
        if constexpr (kSlots<T, Lane> == 4) Reg::Pack(active, active);
        return active;
    }

    LaneBits mask_;
    bool counts_;
    uint32_t steps_;
    uint32_t left_ = 0;
    Reg::MaskReg active_;
};

// One function serves both forms of a call: this stands for the number of repeats when none is given.
struct CountForm {};

template <typename Lane, bool SetMask>
__aicore__ inline CountWalk<Lane> walk_of(Extent extent, CountForm) {
    const auto count = static_cast<int32_t>(extent.count);
    require(extent.bits == nullptr, "a call with a mask needs a number of repeats");
    require(count >= 0, "a vector call cannot work on %d elements", count);
    return CountWalk<Lane>(count);
}

template <typename Lane, bool SetMask>
__aicore__ inline RepeatWalk<Lane> walk_of(Extent extent, int32_t repeats) {
    if constexpr (SetMask) {
        using davsim::isa::StateNote;
        const bool has_bits = extent.bits != nullptr;
        davsim_state_note(nullptr,
                          static_cast<uint32_t>(has_bits ? StateNote::CallsWithBits : StateNote::CallsWithNumber),
                          has_bits ? extent.bits[0] : extent.count, static_cast<uint32_t>(repeats));
    }
    const bool counts = mask_counts();
    require(counts || repeats >= 0, "a vector call cannot repeat %d times", repeats);
    return {mask_of_call<Lane, SetMask>(extent, counts), counts, static_cast<uint32_t>(repeats)};
}

// Element-wise calls take their repeats as a byte, so 256 is 0 here as it is on the device.
template <typename Repeats>
using ByteOf = std::conditional_t<std::is_same_v<Repeats, CountForm>, CountForm, uint8_t>;

}  // namespace AscendC::detail
