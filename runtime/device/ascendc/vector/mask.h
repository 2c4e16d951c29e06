// The core's vector mask, which says what the repeat form of a call works on.
#pragma once

#include <ascendc/reg/reg.h>
#include <ascendc/require.h>

namespace AscendC {

// The mask has a bit for each lane of a repeat, or it counts the elements of all repeats together.
enum class MaskMode : uint8_t { NORMAL, COUNTER };

inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

namespace detail {

__aicore__ constexpr uint64_t low_bits(uint64_t count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

__aicore__ inline bool mask_counts() { return (get_ctrl() >> 56 & 1) != 0; }

}  // namespace detail

__aicore__ inline void SetMaskCount() {
    if ASCEND_IS_AIV
        set_mask_count();
}

__aicore__ inline void SetMaskNorm() {
    if ASCEND_IS_AIV
        set_mask_norm();
}

template <typename T, MaskMode = MaskMode::NORMAL>
__aicore__ inline void SetVectorMask(uint64_t high, uint64_t low) {
    if ASCEND_IS_AIV
        set_vector_mask(high, low);
}

template <typename T, MaskMode Kind = MaskMode::NORMAL>
__aicore__ inline void SetVectorMask(int32_t count) {
    if constexpr (Kind == MaskMode::COUNTER) {
        SetVectorMask<T>(0, count);
    } else {
        SetVectorMask<T>(count > 64 ? detail::low_bits(count - 64) : 0, detail::low_bits(count));
    }
}

__aicore__ inline void ResetMask() { SetVectorMask<half>(UINT64_MAX, UINT64_MAX); }

namespace detail {

// The argument that says which elements a call works on: a number of them, or an array of mask bits.
struct Extent {
    __aicore__ Extent(uint64_t elements) : count(elements) {}
    template <typename Word>  // a template, so that a literal 0 is a number
    __aicore__ Extent(Word* words) : bits(words) {}

    uint64_t count = 0;
    const uint64_t* bits = nullptr;
};

struct LaneBits {
    uint64_t low;
    uint64_t high;
};

// The mask of one call. With SetMask, that is the call's own, and it stays in force afterwards.
template <typename Lane, bool SetMask>
__aicore__ inline LaneBits mask_of_call(Extent extent, bool counts) {
    constexpr bool kHasHigh = kLanes<Lane> > 64;
    if constexpr (SetMask) {
        LaneBits mask{extent.count, 0};
        if (extent.bits != nullptr) {
            mask = {extent.bits[0], kHasHigh ? extent.bits[1] : 0};
        } else if (!counts) {
            require(extent.count <= kLanes<Lane>, "the mask asks for %d elements of a repeat, which has %d",
                    static_cast<int32_t>(extent.count), kLanes<Lane>);
            mask = {low_bits(extent.count), extent.count > 64 ? low_bits(extent.count - 64) : 0};
        }
        set_vector_mask(mask.high, mask.low);
        return mask;
    } else {
        const uint64_t low = davsim::read(davsim::Special::VectorMaskLow);
        const uint64_t high = kHasHigh ? davsim::read(davsim::Special::VectorMaskHigh) : 0;
        return {low, high};
    }
}

// Lane i of 64 is active if bit i is set. The chip can load a predicate from the mask, but davsim cannot.
__simd_callee__ inline Reg::MaskReg lanes_from_word(uint64_t bits) {
    Reg::MaskReg all = Reg::CreateMask<int32_t>(), lower_half = Reg::CreateMask<int32_t, Reg::MaskPattern::H>();
    Reg::RegTensor<int32_t> word, bit, wrapped;
    Reg::Duplicate(word, bits >> 32);
    Reg::Duplicate<int32_t, Reg::MaskMergeMode::MERGING>(word, bits, lower_half);
    Reg::Arange(bit, 0);
    Reg::Arange(wrapped, -32);
    Reg::Select(bit, bit, wrapped, lower_half);
    Reg::ShiftRight(word, word, bit, all);
    Reg::ShiftLefts(word, word, 31, all);
    Reg::MaskReg active;
    Reg::Compares<int32_t, CMPMODE::NE>(active, word, 0, all);
    return active;
}

template <typename Lane>
__simd_callee__ inline Reg::MaskReg lanes_from(LaneBits mask) {
    uint32_t count = __builtin_popcountll(mask.low) + __builtin_popcountll(mask.high);
    const bool is_prefix = mask.low == low_bits(count) && (count <= 64 || mask.high == low_bits(count - 64));
    if (is_prefix) return Reg::UpdateMask<Lane>(count);

    Reg::MaskReg active = lanes_from_word(mask.low);
    if constexpr (sizeof(Lane) == 2) {
        Reg::MaskReg upper = lanes_from_word(mask.high), odd;
        Reg::DeInterleave<Lane>(active, odd, active, upper);
    }
    return active;
}

}  // namespace detail
}  // namespace AscendC
