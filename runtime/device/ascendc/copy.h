// DataCopy and DataCopyPad. The tensors' positions choose the instruction, and so the pipe.
#pragma once

#include <ascendc/copy_params.h>
#include <ascendc/system.h>
#include <ascendc/tensor.h>

namespace AscendC {
namespace detail {

// Bursts between GM and the chip, with everything in bytes and strides from start to start.
struct Bursts {
    uint32_t count;
    uint32_t bytes;
    uint64_t gm_stride;
    uint32_t chip_stride;
};

struct Padding {
    uint8_t left = 0;
    uint8_t right = 0;
    bool constant = false;
};

// A count that does not fill its last 32-byte block loses that block, as on a card.
template <typename T>
__aicore__ constexpr uint32_t whole_blocks_of(uint32_t count) {
    return static_cast<uint32_t>(bytes_of<T>(count) / ONE_BLK_SIZE);
}

__aicore__ constexpr Bursts block_bursts(uint32_t count, uint32_t blocks, uint32_t gm_gap, uint32_t chip_gap) {
    return {count, blocks * ONE_BLK_SIZE, uint64_t{blocks + gm_gap} * ONE_BLK_SIZE, (blocks + chip_gap) * ONE_BLK_SIZE};
}

template <PaddingMode Mode>
__aicore__ constexpr Bursts byte_bursts(uint32_t count, uint32_t bytes, uint32_t padding, int64_t gm_gap,
                                        int64_t chip_gap) {
    const auto padded = static_cast<uint32_t>(round_up(bytes + padding, ONE_BLK_SIZE) + chip_gap * ONE_BLK_SIZE);
    return {count, bytes, static_cast<uint64_t>(bytes + gm_gap), Mode == PaddingMode::Compact ? bytes : padded};
}

// An AIV loads into UB, and an AIC into L1.
template <typename T>
DAVSIM_INTRINSIC void load_bursts(const LocalTensor<T>& to, const GlobalTensor<T>& from, Bursts bursts,
                                  Padding padding = {}) {
    if ASCEND_IS_AIV {
        copy_gm_to_ubuf_align_v2(in_ub(to, "DataCopy: on a vector core, the destination"), from.GetPhyAddr(), 0,
                                 bursts.count, bursts.bytes, padding.left, padding.right, padding.constant,
                                 from.l2_hint(), bursts.gm_stride, bursts.chip_stride);
    } else {
        copy_gm_to_cbuf_align_v2(in_l1(to, "DataCopy: on a cube core, the destination"), from.GetPhyAddr(), 0,
                                 bursts.count, bursts.bytes, padding.left, padding.right, padding.constant,
                                 from.l2_hint(), bursts.gm_stride, bursts.chip_stride);
    }
}

template <typename T>
DAVSIM_INTRINSIC void store_bursts(const GlobalTensor<T>& to, const LocalTensor<T>& from, Bursts bursts) {
    copy_ubuf_to_gm_align_v2(to.GetPhyAddr(0), in_ub(from, "DataCopy: the source of a copy to GM"), 0, bursts.count,
                             bursts.bytes, to.l2_hint(), bursts.gm_stride, bursts.chip_stride);
}

template <typename Value>
DAVSIM_INTRINSIC void set_padding_value(Value value) {
    if ASCEND_IS_AIV {
        set_pad_val_outtoub(davsim::bits_of(value));
    } else {
        set_pad_val_outtol1(davsim::bits_of(value));
    }
}

template <PaddingMode Mode, typename T, typename Value>
DAVSIM_INTRINSIC void load_padded(const LocalTensor<T>& to, const GlobalTensor<T>& from,
                                  const DataCopyExtParams& params, const DataCopyPadExtParams<Value>& pad) {
    Padding padding{0, 0, pad.isPad || pad.leftPadding + pad.rightPadding > 0};
    if constexpr (Mode == PaddingMode::Normal) {
        padding.left = pad.leftPadding;
        padding.right = pad.rightPadding;
    }
    if (pad.isPad) set_padding_value(pad.paddingValue);
    const uint32_t added = (padding.left + padding.right) * sizeof(T);
    load_bursts(to, from,
                byte_bursts<Mode>(params.blockCount, params.blockLen, added, params.srcStride, params.dstStride),
                padding);
}

template <typename T, typename U>
DAVSIM_INTRINSIC void copy_on_chip(const LocalTensor<T>& to, const LocalTensor<U>& from, uint32_t bursts,
                                   uint32_t length, uint32_t from_gap, uint32_t to_gap) {
    constexpr bool kWidens = std::is_same_v<T, float> && SupportType<U, half, bfloat16_t>();
    static_assert(std::is_same_v<T, U> || kWidens,
                  "DataCopy: only a bias changes type, from half or bfloat16_t to float");
    const uint64_t target = to.GetPhyAddr(), source = from.GetPhyAddr();
    const auto joins = [&](Hardware a, Hardware b) { return from.memory() == a && to.memory() == b; };
    if constexpr (g_coreType == AIV && !kWidens) {
        if (joins(Hardware::UB, Hardware::UB)) {
            return copy_ubuf_to_ubuf((__ubuf__ T*)target, (__ubuf__ T*)source, 0, bursts, length, from_gap, to_gap);
        }
        if (joins(Hardware::UB, Hardware::L1)) {
            return copy_ubuf_to_cbuf((__cbuf__ T*)target, (__ubuf__ T*)source, 0, bursts, length, from_gap, to_gap);
        }
    } else if constexpr (g_coreType == AIC) {
        if (joins(Hardware::L1, Hardware::BIAS)) {
            return copy_cbuf_to_bt(target, (__cbuf__ U*)source, kWidens, bursts, length, from_gap, to_gap);
        }
        if (joins(Hardware::L1, Hardware::FIXBUF) && !kWidens) {
            return copy_cbuf_to_fbuf((__fbuf__ T*)target, (__cbuf__ U*)source, bursts, length, from_gap, to_gap);
        }
    }
    fail("DataCopy: a %s core has no such copy from %s to %s", g_coreType == AIV ? "vector" : "cube",
         name_of(from.memory()), name_of(to.memory()));
}

template <typename T, typename Params>
DAVSIM_INTRINSIC void set_nz_layout(uint64_t matrices, const Params& params) {
    const uint64_t matrix_stride = params.dstNzMatrixStride * sizeof(T) / ONE_BLK_SIZE;
    set_mte2_nz_para(matrices | uint64_t{params.dstNzNStride} << 16 | uint64_t{params.dstNzC0Stride} << 32 |
                     matrix_stride << 48);
}

}  // namespace detail

// From GM to UB or L1.
template <typename T>
__aicore__ inline void DataCopy(const LocalTensor<T>& to, const GlobalTensor<T>& from, const DataCopyParams& params) {
    detail::load_bursts(to, from,
                        detail::block_bursts(params.blockCount, params.blockLen, params.srcGap, params.dstGap));
}

template <typename T>
__aicore__ inline void DataCopy(const LocalTensor<T>& to, const GlobalTensor<T>& from, uint32_t count) {
    detail::load_bursts(to, from, detail::block_bursts(1, detail::whole_blocks_of<T>(count), 0, 0));
}

template <typename T, PaddingMode Mode = PaddingMode::Normal>
__aicore__ inline void DataCopyPad(const LocalTensor<T>& to, const GlobalTensor<T>& from,
                                   const DataCopyExtParams& params, const DataCopyPadExtParams<T>& pad) {
    detail::load_padded<Mode>(to, from, params, pad);
}

// Here DataCopyParams count as DataCopyExtParams do. Their type is deduced, so that braces choose the overload above.
template <typename T, PaddingMode Mode = PaddingMode::Normal, typename Params,
          typename = std::enable_if_t<std::is_same_v<Params, DataCopyParams>>>
__aicore__ inline void DataCopyPad(const LocalTensor<T>& to, const GlobalTensor<T>& from, const Params& params,
                                   const DataCopyPadParams& pad) {
    detail::load_padded<Mode>(to, from, {params.blockCount, params.blockLen, params.srcGap, params.dstGap}, pad);
}

// From UB to GM.
template <typename T>
__aicore__ inline void DataCopy(const GlobalTensor<T>& to, const LocalTensor<T>& from, const DataCopyParams& params) {
    detail::store_bursts(to, from,
                         detail::block_bursts(params.blockCount, params.blockLen, params.dstGap, params.srcGap));
}

template <typename T>
__aicore__ inline void DataCopy(const GlobalTensor<T>& to, const LocalTensor<T>& from, uint32_t count) {
    detail::store_bursts(to, from, detail::block_bursts(1, detail::whole_blocks_of<T>(count), 0, 0));
}

template <typename T, PaddingMode Mode = PaddingMode::Normal>
__aicore__ inline void DataCopyPad(const GlobalTensor<T>& to, const LocalTensor<T>& from,
                                   const DataCopyExtParams& params) {
    detail::store_bursts(
        to, from, detail::byte_bursts<Mode>(params.blockCount, params.blockLen, 0, params.dstStride, params.srcStride));
}

template <typename T, PaddingMode Mode = PaddingMode::Normal, typename Params,
          typename = std::enable_if_t<std::is_same_v<Params, DataCopyParams>>>
__aicore__ inline void DataCopyPad(const GlobalTensor<T>& to, const LocalTensor<T>& from, const Params& params) {
    DataCopyPad<T, Mode>(to, from, DataCopyExtParams(params.blockCount, params.blockLen, params.srcGap, params.dstGap));
}

// From UB to UB or L1, and from L1 to the bias table or the Fixpipe buffer, whose lengths count 64 bytes.
template <typename T, typename U>
__aicore__ inline void DataCopy(const LocalTensor<T>& to, const LocalTensor<U>& from, const DataCopyParams& params) {
    detail::copy_on_chip(to, from, params.blockCount, params.blockLen, params.srcGap, params.dstGap);
}

template <typename T>
__aicore__ inline void DataCopy(const LocalTensor<T>& to, const LocalTensor<T>& from, uint32_t count) {
    const uint32_t blocks = detail::whole_blocks_of<T>(count);
    detail::copy_on_chip(to, from, 1, to.memory() == Hardware::FIXBUF ? detail::divide_up(blocks, 2) : blocks, 0, 0);
}

// From the AIC's L1 to the UB of one of its AIVs.
template <typename T, uint8_t SubBlock = 0>
__aicore__ inline void DataCopyL1ToUB(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                      const DataCopyParams& params) {
    static_assert(SubBlock < 2, "DataCopyL1ToUB: the sub-block must be 0 or 1");
    copy_cbuf_to_ubuf(detail::in_ub(to, "DataCopyL1ToUB: the destination"),
                      detail::in_l1(from, "DataCopyL1ToUB: the source"), SubBlock, params.blockCount, params.blockLen,
                      params.srcGap, params.dstGap);
}

template <typename T, uint8_t SubBlock = 0>
__aicore__ inline void DataCopyL1ToUB(const LocalTensor<T>& to, const LocalTensor<T>& from, uint32_t count) {
    copy_cbuf_to_ubuf(detail::in_ub(to, "DataCopyL1ToUB: the destination"),
                      detail::in_l1(from, "DataCopyL1ToUB: the source"), SubBlock, 1, detail::whole_blocks_of<T>(count),
                      0, 0);
}

// From GM to L1, into fractals.
template <typename T, bool SmallC0 = false>
__aicore__ inline void DataCopy(const LocalTensor<T>& to, const GlobalTensor<T>& from, const Nd2NzParams& params) {
    __cbuf__ T* l1 = detail::in_l1(to, "DataCopy: the destination of ND to NZ");
    detail::set_nz_layout<T>(params.ndNum, params);
    copy_gm_to_cbuf_multi_nd2nz(l1, from.GetPhyAddr(), 0, params.srcDValue * sizeof(T), from.l2_hint(), params.nValue,
                                params.dValue, params.srcNdMatrixStride * sizeof(T), SmallC0);
}

template <typename T, bool SmallC0 = false, typename Params,
          typename = std::enable_if_t<std::is_same_v<Params, Dn2NzParams>>>
__aicore__ inline void DataCopy(const LocalTensor<T>& to, const GlobalTensor<T>& from, const Params& params) {
    __cbuf__ T* l1 = detail::in_l1(to, "DataCopy: the destination of DN to NZ");
    detail::set_nz_layout<T>(params.dnNum, params);
    copy_gm_to_cbuf_multi_dn2nz(l1, from.GetPhyAddr(), 0, params.srcDValue * sizeof(T), from.l2_hint(), params.nValue,
                                params.dValue, params.srcDnMatrixStride * sizeof(T), SmallC0);
}

template <typename T, TPosition Position = TPosition::MAX>
__aicore__ inline void SetPadValue(T value) {
    detail::set_padding_value(value);
}

// The loops stay in force until ResetLoopModePara.
__aicore__ inline void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType direction) {
    const uint64_t sizes = loops.loop1Size | uint64_t{loops.loop2Size} << 21;
    if (direction == DataCopyMVType::OUT_TO_UB) {
        set_loop_size_outtoub(sizes);
        set_loop1_stride_outtoub(loops.loop1SrcStride | loops.loop1DstStride << 40);
        set_loop2_stride_outtoub(loops.loop2SrcStride | loops.loop2DstStride << 40);
    } else {
        set_loop_size_ubtoout(sizes);
        set_loop1_stride_ubtoout(loops.loop1DstStride | loops.loop1SrcStride << 40);
        set_loop2_stride_ubtoout(loops.loop2DstStride | loops.loop2SrcStride << 40);
    }
}

__aicore__ inline void ResetLoopModePara(DataCopyMVType direction) { SetLoopModePara({1, 1}, direction); }

}  // namespace AscendC
