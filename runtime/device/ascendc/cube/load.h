// LoadData, which moves fractals of 16 rows by 32 bytes from L1 to L0A and L0B, and Fill.
#pragma once

#include <ascendc/tensor.h>

namespace AscendC {

// m counts 16 rows and k 32 bytes. The strides count fractals, from one k to the next.
struct LoadData2DParamsV2 {
    LoadData2DParamsV2() = default;
    __aicore__ LoadData2DParamsV2(uint32_t m_start, uint32_t k_start, uint16_t m_step, uint16_t k_step,
                                  int32_t source_stride, uint16_t destination_stride, bool transpose, uint8_t stream)
        : mStartPosition(m_start),
          kStartPosition(k_start),
          mStep(m_step),
          kStep(k_step),
          srcStride(source_stride),
          dstStride(destination_stride),
          ifTranspose(transpose),
          sid(stream) {}

    uint32_t mStartPosition = 0;
    uint32_t kStartPosition = 0;
    uint16_t mStep = 0;
    uint16_t kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
};

// The form of earlier chips: one run of fractals, each transposed by itself.
struct LoadData2DParams {
    LoadData2DParams() = default;
    __aicore__ LoadData2DParams(uint16_t first, uint8_t fractals, uint16_t source_stride, uint8_t stream,
                                uint16_t destination_gap, bool transpose, uint8_t backwards)
        : startIndex(first),
          repeatTimes(fractals),
          srcStride(source_stride),
          sid(stream),
          dstGap(destination_gap),
          ifTranspose(transpose),
          addrMode(backwards) {}

    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0;
    uint8_t sid = 0;
    uint16_t dstGap = 0;
    bool ifTranspose = false;
    uint8_t addrMode = 0;
};

// MX scales come in blocks of 16 rows by 2. x counts blocks down and y across, and the strides run from x to x + 1.
struct LoadData2DMxParams {
    uint16_t xStartPosition = 0;
    uint16_t yStartPosition = 0;
    uint8_t xStep = 0;
    uint8_t yStep = 0;
    uint16_t srcStride = 0;
    uint16_t dstStride = 0;
};

// `repeatTimes` runs of `blockNum` 32-byte blocks, with `dstGap` blocks between them.
template <typename T>
struct InitConstValueParams {
    InitConstValueParams() = default;
    __aicore__ InitConstValueParams(uint16_t runs, uint16_t blocks, uint16_t gap, T value)
        : repeatTimes(runs), blockNum(blocks), dstGap(gap), initValue(value) {}

    uint16_t repeatTimes = 0;
    uint16_t blockNum = 0;
    uint16_t dstGap = 0;
    T initValue{};
};

template <typename T>
__aicore__ inline void LoadData(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                const LoadData2DParamsV2& params) {
    __cbuf__ T* l1 = detail::in_l1(from, "LoadData: the source");
    const auto load = [&](auto... window) {
        if (to.memory() == Hardware::L0A) {
            auto* l0 = (__ca__ T*)to.GetPhyAddr();
            detail::kIsFp4<T> ? load_cbuf_to_ca_s4(l0, l1, window...) : load_cbuf_to_ca(l0, l1, window...);
        } else {
            detail::require(to.memory() == Hardware::L0B,
                            "LoadData: the destination must be in L0A or L0B, and is in %s",
                            detail::name_of(to.memory()));
            auto* l0 = (__cb__ T*)to.GetPhyAddr();
            detail::kIsFp4<T> ? load_cbuf_to_cb_s4(l0, l1, window...) : load_cbuf_to_cb(l0, l1, window...);
        }
    };
    load(params.mStartPosition, params.kStartPosition, params.mStep, params.kStep, params.srcStride, params.dstStride,
         params.ifTranspose);
}

template <typename T>
__aicore__ inline void LoadData(const LocalTensor<T>& to, const LocalTensor<T>& from, const LoadData2DParams& params) {
    detail::require(params.addrMode == 0, "LoadData: addrMode must be 0 for loads into L0");
    detail::require(!params.ifTranspose || sizeof(T) == 2,
                    "LoadData: LoadData2DParams transposes 16-bit elements only");
    const auto pitch = static_cast<uint16_t>(params.dstGap + 1);
    LoadData2DParamsV2 run(params.startIndex, 0, 1, params.repeatTimes, params.srcStride, pitch, params.ifTranspose, 0);
    if (!params.ifTranspose || params.dstGap == 0) return LoadData(to, from, run);

    // A transposed run lands with no gaps, so each fractal needs a load of its own.
    constexpr uint32_t kFractal = detail::count_of<T>(512);
    run.kStep = 1;
    for (uint32_t i = 0; i < params.repeatTimes; ++i)
        LoadData(to[i * pitch * kFractal], from[i * params.srcStride * kFractal], run);
}

// Loads an MX operand with its scales. These have a memory of their own, at a sixteenth of the operand's address.
template <typename T, typename U>
__aicore__ inline void LoadData(const LocalTensor<U>& to, const LocalTensor<T>& from,
                                const LocalTensor<fp8_e8m0_t>& scales, const LoadData2DParamsV2& params,
                                const LoadData2DMxParams& mx) {
    static_assert(std::is_same_v<T, U> && (detail::kIsFp4<T> || SupportType<T, fp8_e4m3fn_t, fp8_e5m2_t>()),
                  "LoadData: an MX operand is fp8 or fp4, and keeps its type");
    LoadData(to, from, params);
    __cbuf__ fp8_e8m0_t* l1 = detail::in_l1(scales, "LoadData: the source of the scales");
    const uint64_t address = to.GetPhyAddr() / 16;
    if (to.memory() == Hardware::L0A) {
        load_cbuf_to_ca_mx(address, l1, mx.xStartPosition, mx.yStartPosition, mx.xStep, mx.yStep, mx.srcStride,
                           mx.dstStride);
    } else {
        load_cbuf_to_cb_mx(address, l1, mx.xStartPosition, mx.yStartPosition, mx.xStep, mx.yStep, mx.srcStride,
                           mx.dstStride);
    }
}

template <typename T>
__aicore__ inline void Fill(const LocalTensor<T>& to, const InitConstValueParams<T>& params) {
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "Fill: elements must have 16 or 32 bits");
    const auto pattern = static_cast<uint32_t>(davsim::bits_of(params.initValue) * (sizeof(T) == 2 ? 0x10001 : 1));
    const uint64_t config = params.repeatTimes | uint64_t{params.blockNum} << 16 | uint64_t{params.dstGap} << 32;
    create_cbuf_matrix(detail::in_l1(to, "Fill: the destination"), config, pattern);
}

template <typename T>
__aicore__ inline void InitConstValue(const LocalTensor<T>& to, const InitConstValueParams<T>& params) {
    Fill(to, params);
}

}  // namespace AscendC
