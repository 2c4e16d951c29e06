// Feeds the cube from GM through two buffers in L1 and two in L0, so that MTE2, MTE1 and M all work at once.
#pragma once

#include "kernel_operator.h"

namespace example {

__aicore__ constexpr uint32_t pieces(uint32_t length, uint32_t piece) { return (length + piece - 1) / piece; }
__aicore__ constexpr uint32_t padded(uint32_t length, uint32_t piece) { return pieces(length, piece) * piece; }

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> global_tensor(GM_ADDR address) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

// a[m][k] times the transpose of b[n][k].
template <typename T>
struct Product {
    AscendC::GlobalTensor<T> a;
    AscendC::GlobalTensor<T> b;
    uint32_t m, n, k;
};

// Uses all of L0A and L0B, the start of L1, and ids 0 and 1 of the events between MTE2, MTE1 and M.
template <typename T>
class CubeFeeder {
    using Event = AscendC::HardEvent;
    using Position = AscendC::TPosition;
    using Tensor = AscendC::LocalTensor<T>;

public:
    static constexpr uint32_t kMostSide = 256;          // of a product
    static constexpr uint32_t kStep = 128 / sizeof(T);  // the depth that half of L0A or L0B holds
    static constexpr uint32_t kLoadDepth = 2 * kStep;   // of one load into L1
    static constexpr uint32_t kL1Bytes = 4 * kMostSide * kLoadDepth * sizeof(T);

    // Every buffer starts free.
    __aicore__ CubeFeeder() {
        for (int slot = 0; slot < 2; ++slot) {
            AscendC::SetFlag<Event::MTE1_MTE2>(slot);
            AscendC::SetFlag<Event::M_MTE1>(slot);
        }
    }

    __aicore__ ~CubeFeeder() {
        for (int slot = 0; slot < 2; ++slot) {
            AscendC::WaitFlag<Event::MTE1_MTE2>(slot);
            AscendC::WaitFlag<Event::M_MTE1>(slot);
        }
    }

    // Puts the part of the product from depth `start` to `start + kStep` in `c`, or adds it. Call it for each step of
    // a product in turn.
    template <typename Sum>
    __aicore__ void multiply(const AscendC::LocalTensor<Sum>& c, const Product<T>& product, uint32_t start, bool add) {
        const uint32_t in_load = start % kLoadDepth;
        const uint32_t depth = min(kStep, product.k - start);
        const Tensor a1 = buffer(Position::A1, l1_slot_, kLoadDepth),
                     b1 = buffer(Position::B1, 2 + l1_slot_, kLoadDepth);
        const Tensor a0 = buffer(Position::A2, l0_slot_, kStep), b0 = buffer(Position::B2, l0_slot_, kStep);

        if (in_load == 0) {
            AscendC::WaitFlag<Event::MTE1_MTE2>(l1_slot_);
            load_l1(a1, product.a[start], product.m, product.k - start, product.k);
            load_l1(b1, product.b[start], product.n, product.k - start, product.k);
            AscendC::SetFlag<Event::MTE2_MTE1>(l1_slot_);
            AscendC::WaitFlag<Event::MTE2_MTE1>(l1_slot_);
        }

        AscendC::WaitFlag<Event::M_MTE1>(l0_slot_);
        load_l0(a0, a1, product.m, in_load, depth);
        load_l0(b0, b1, product.n, in_load, depth);
        AscendC::SetFlag<Event::MTE1_M>(l0_slot_);
        if (in_load + kStep == kLoadDepth || start + depth == product.k) {
            AscendC::SetFlag<Event::MTE1_MTE2>(l1_slot_);
            l1_slot_ ^= 1;
        }

        AscendC::MmadParams params;
        params.m = product.m;
        params.n = product.n;
        params.k = depth;
        params.cmatrixInitVal = !add;
        params.disableGemv = true;
        AscendC::WaitFlag<Event::MTE1_M>(l0_slot_);
        // An Mmad of fewer than ten fractals may still be under way when the next one reads its result.
        if (add && (product.m / 16) * (product.n / 16) < 10) AscendC::PipeBarrier<PIPE_M>();
        AscendC::Mmad(c, a0, b0, params);
        AscendC::SetFlag<Event::M_MTE1>(l0_slot_);
        l0_slot_ ^= 1;
    }

private:
    __aicore__ static Tensor buffer(Position position, uint32_t index, uint32_t depth) {
        return Tensor(position, index * kMostSide * depth * sizeof(T), kMostSide * depth);
    }

    __aicore__ static void load_l1(const Tensor& l1, const AscendC::GlobalTensor<T>& gm, uint32_t rows,
                                   uint32_t depth_left, uint32_t pitch) {
        AscendC::Nd2NzParams params;
        params.ndNum = 1;
        params.nValue = rows;
        params.dValue = min(kLoadDepth, depth_left);
        params.srcDValue = pitch;
        params.dstNzC0Stride = padded(rows, 16);
        params.dstNzNStride = 1;
        AscendC::DataCopy(l1, gm, params);
    }

    // With k innermost, A and B both keep their layout.
    __aicore__ static void load_l0(const Tensor& l0, const Tensor& l1, uint32_t rows, uint32_t start, uint32_t depth) {
        constexpr uint32_t kFractalDepth = 32 / sizeof(T);
        AscendC::LoadData2DParamsV2 params;
        params.kStartPosition = start / kFractalDepth;
        params.mStep = pieces(rows, 16);
        params.kStep = pieces(depth, kFractalDepth);
        params.srcStride = params.mStep;
        params.dstStride = params.mStep;
        AscendC::LoadData(l0, l1, params);
    }

    uint32_t l1_slot_ = 0;
    uint32_t l0_slot_ = 0;
};

}  // namespace example
