// A core's place in the launch, its CTRL register and its data cache.
#pragma once

#include <ascendc/tensor.h>

namespace AscendC {

__aicore__ inline int64_t GetBlockNum() { return get_block_num(); }
__aicore__ inline int64_t GetSubBlockIdx() { return g_coreType == AIV ? get_subblockid() : 0; }
__aicore__ inline int64_t GetSubBlockNum() { return g_coreType == AIV ? get_subblockdim() : 1; }
__aicore__ inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
__aicore__ inline int64_t GetTaskRation() { return GetSubBlockNum(); }

// Counts cores of this type, so the AIVs of block b in a 1:2 kernel are 2b and 2b + 1.
__aicore__ inline int64_t GetBlockIdx() { return get_block_idx() * GetSubBlockNum() + GetSubBlockIdx(); }

__aicore__ inline int64_t GetSystemCycle() { return get_sys_cnt(); }
__aicore__ inline void Trap() { trap(); }

__aicore__ constexpr int32_t CeilDivision(int32_t value, int32_t divisor) {
    return divisor == 0 ? 0 : (value + divisor - 1) / divisor;
}

__aicore__ constexpr uint32_t DivCeil(uint32_t value, uint32_t divisor) { return detail::divide_up(value, divisor); }
__aicore__ constexpr uint32_t AlignUp(uint32_t value, uint32_t step) { return detail::round_up(value, step); }

namespace detail {

inline constexpr uint64_t kCtrlAtReset = 0x1000000000000008;
inline constexpr uint64_t kOneLoopOfOne = 1 | 1 << 21;

template <int First, int Last>
__aicore__ constexpr uint64_t ctrl_bits() {
    static_assert(0 <= First && First <= Last && Last < 64, "CTRL has bits 0 to 63, and the lower one comes first");
    return ~uint64_t{0} >> (63 - (Last - First)) << First;
}

}  // namespace detail

template <int8_t First, int8_t Last>
__aicore__ inline int64_t GetCtrlSpr() {
    return static_cast<int64_t>((get_ctrl() & detail::ctrl_bits<First, Last>()) >> First);
}

template <int8_t First, int8_t Last>
__aicore__ inline void SetCtrlSpr(int64_t value) {
    constexpr uint64_t kBits = detail::ctrl_bits<First, Last>();
    const auto field = static_cast<uint64_t>(value);
    detail::require(field <= kBits >> First, "SetCtrlSpr: %lld does not fit bits %d to %d",
                    static_cast<long long>(value), First, Last);
    set_ctrl((get_ctrl() & ~kBits) | field << First);
}

template <int8_t First, int8_t Last>
__aicore__ inline void ResetCtrlSpr() {
    SetCtrlSpr<First, Last>((detail::kCtrlAtReset & detail::ctrl_bits<First, Last>()) >> First);
}

// Resets all that one kernel could leave to the next, except the saturation of floats in CTRL[48].
__aicore__ inline void InitSocState() {
    set_ctrl(detail::kCtrlAtReset | (get_ctrl() & detail::ctrl_bits<48, 48>()));
    set_st_atomic_cfg(ATOMIC_NONE, ATOMIC_SUM);
    if ASCEND_IS_AIV {
        set_vector_mask(~uint64_t{0}, ~uint64_t{0});
        set_loop_size_outtoub(detail::kOneLoopOfOne);
        set_loop_size_ubtoout(detail::kOneLoopOfOne);
    }
}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine Lines, DcciDst Destination = DcciDst::CACHELINE_ALL>
__aicore__ inline void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
    dcci(tensor.GetPhyAddr(), static_cast<uint64_t>(Lines), static_cast<uint64_t>(Destination));
}

}  // namespace AscendC
