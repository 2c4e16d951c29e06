// What the kernels do to a tile of rows: each as a run of tensor calls, and as the register function that replaces it.
#pragma once

#include <kernel_operator.h>

using namespace AscendC;

constexpr uint32_t kRows = 8, kCols = 1024, kTile = kRows * kCols;
constexpr uint32_t kLanes = 64;  // of floats

using Floats = Reg::RegTensor<float>;

template <typename Result>
struct Tile {
    LocalTensor<Result> result;
    LocalTensor<half> x, y;  // y is the second input, or the weights of one row
    LocalTensor<float> first, second, small;
};

constexpr Reg::CastTrait kWiden{Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING,
                                RoundMode::UNKNOWN};
constexpr Reg::CastTrait kNarrow{Reg::RegLayout::ZERO, Reg::SatMode::SAT, Reg::MaskMergeMode::ZEROING,
                                 RoundMode::CAST_RINT};

__simd_callee__ inline void load(Floats& value, __ubuf__ half* from, Reg::MaskReg all) {
    Reg::RegTensor<half> narrow;
    Reg::LoadAlign<half, Reg::LoadDist::DIST_UNPACK_B16>(narrow, from);
    Reg::Cast<float, half, kWiden>(value, narrow, all);
}

__simd_callee__ inline void store(__ubuf__ half* to, Floats& value, Reg::MaskReg all) {
    Reg::RegTensor<half> narrow;
    Reg::Cast<half, float, kNarrow>(narrow, value, all);
    Reg::StoreAlign<half, Reg::StoreDist::DIST_PACK_B32>(to, narrow, all);
}

__simd_callee__ inline void store(__ubuf__ int8_t* to, Floats& value, Reg::MaskReg all) {
    Reg::RegTensor<half> narrow;
    Reg::RegTensor<int8_t> bytes;
    Reg::Cast<half, float, kNarrow>(narrow, value, all);
    Reg::Cast<int8_t, half, kNarrow>(bytes, narrow, all);
    Reg::StoreAlign<int8_t, Reg::StoreDist::DIST_PACK4_B32>(to, bytes, all);
}

template <HardEvent Event>
__aicore__ inline void order() {
    const TEventID id = GetTPipePtr()->FetchEventID(Event);
    SetFlag<Event>(id);
    WaitFlag<Event>(id);
}

// x + y, in fp32.
struct Addition {
    using Result = half;
    static constexpr bool kHasSecondInput = true;

    __aicore__ static void with_calls(const Tile<half>& tile) {
        Cast(tile.first, tile.x, RoundMode::CAST_NONE, kTile);  // the calls of Addition
        Cast(tile.second, tile.y, RoundMode::CAST_NONE, kTile);
        PipeBarrier<PIPE_V>();
        Add(tile.first, tile.first, tile.second, kTile);
        PipeBarrier<PIPE_V>();
        Cast(tile.result, tile.first, RoundMode::CAST_RINT, kTile);
    }

    __simd_vf__ static void in_registers(__ubuf__ half* result, __ubuf__ half* x, __ubuf__ half* y) {
        Reg::MaskReg all = Reg::CreateMask<float>();
        for (uint16_t step = 0; step < kTile / kLanes; ++step) {
            Floats left, right;
            load(left, x + step * kLanes, all);
            load(right, y + step * kLanes, all);
            Reg::Add(left, left, right, all);
            store(result + step * kLanes, left, all);
        }
    }
};

// Each row over the root of its mean square, times the weights.
struct Normalization {
    using Result = half;
    static constexpr bool kHasSecondInput = false;
    static constexpr float kEpsilon = 1e-6F;

    __aicore__ static void with_calls(const Tile<half>& tile) {
        for (uint32_t row = 0; row < kRows; ++row) {
            Cast(tile.first, tile.x[row * kCols], RoundMode::CAST_NONE, kCols);  // the calls of Normalization
            Mul(tile.second, tile.first, tile.first, kCols);
            ReduceSum(tile.small, tile.second, tile.second, kCols);
            Muls(tile.small, tile.small, 1.0F / kCols, 1);
            Adds(tile.small, tile.small, kEpsilon, 1);
            Sqrt(tile.small, tile.small, 1);
            order<HardEvent::V_S>();
            const float scale = 1 / tile.small.GetValue(0);
            order<HardEvent::S_V>();
            Muls(tile.first, tile.first, scale, kCols);
            Cast(tile.second, tile.y, RoundMode::CAST_NONE, kCols);
            Mul(tile.first, tile.first, tile.second, kCols);
            Cast(tile.result[row * kCols], tile.first, RoundMode::CAST_RINT, kCols);
        }
    }

    __simd_vf__ static void in_registers(__ubuf__ half* result, __ubuf__ half* x, __ubuf__ half* weights) {
        Reg::MaskReg all = Reg::CreateMask<float>();
        for (uint16_t row = 0; row < kRows; ++row) {
            Floats value, weight, sums, scale;
            Reg::Duplicate(sums, 0.0F);
            for (uint16_t step = 0; step < kCols / kLanes; ++step) {
                load(value, x + row * kCols + step * kLanes, all);
                Reg::Mul(value, value, value, all);
                Reg::Add(sums, sums, value, all);
            }
            Reg::Reduce<ReduceType::SUM>(sums, sums, all);
            Reg::Muls(sums, sums, 1.0F / kCols, all);
            Reg::Adds(sums, sums, kEpsilon, all);
            Reg::Sqrt(sums, sums, all);
            Reg::Duplicate(scale, 1.0F);
            Reg::Div(scale, scale, sums, all);
            Reg::Duplicate(scale, scale, all);
            for (uint16_t step = 0; step < kCols / kLanes; ++step) {
                load(value, x + row * kCols + step * kLanes, all);
                load(weight, weights + step * kLanes, all);
                Reg::Mul(value, value, scale, all);
                Reg::Mul(value, value, weight, all);
                store(result + row * kCols + step * kLanes, value, all);
            }
        }
    }
};

// To int8, with one scale and one offset.
struct Quantization {
    using Result = int8_t;
    static constexpr bool kHasSecondInput = false;
    static constexpr float kScale = 50, kOffset = 3;

    __aicore__ static void with_calls(const Tile<int8_t>& tile) {
        const LocalTensor<half> narrow = tile.second.ReinterpretCast<half>();
        Cast(tile.first, tile.x, RoundMode::CAST_NONE, kTile);  // the calls of Quantization
        Muls(tile.first, tile.first, kScale, kTile);
        Adds(tile.first, tile.first, kOffset, kTile);
        Cast(narrow, tile.first, RoundMode::CAST_RINT, kTile);
        Cast(tile.result, narrow, RoundMode::CAST_RINT, kTile);
    }

    __simd_vf__ static void in_registers(__ubuf__ int8_t* result, __ubuf__ half* x, __ubuf__ half* /*unused*/) {
        Reg::MaskReg all = Reg::CreateMask<float>();
        for (uint16_t step = 0; step < kTile / kLanes; ++step) {
            Floats value;
            load(value, x + step * kLanes, all);
            Reg::Muls(value, value, kScale, all);
            Reg::Adds(value, value, kOffset, all);
            store(result + step * kLanes, value, all);
        }
    }
};

// To int8, with each row's largest magnitude at 127.
struct RowQuantization {
    using Result = int8_t;
    static constexpr bool kHasSecondInput = false;

    __aicore__ static void with_calls(const Tile<int8_t>& tile) {
        const LocalTensor<half> narrow = tile.second.ReinterpretCast<half>();
        for (uint32_t row = 0; row < kRows; ++row) {
            Cast(tile.first, tile.x[row * kCols], RoundMode::CAST_NONE, kCols);  // the calls of RowQuantization
            Abs(tile.second, tile.first, kCols);
            ReduceMax(tile.small, tile.second, tile.second, kCols);
            order<HardEvent::V_S>();
            const float scale = 127 / tile.small.GetValue(0);
            order<HardEvent::S_V>();
            Muls(tile.first, tile.first, scale, kCols);
            Cast(narrow, tile.first, RoundMode::CAST_RINT, kCols);
            Cast(tile.result[row * kCols], narrow, RoundMode::CAST_RINT, kCols);
        }
    }

    __simd_vf__ static void in_registers(__ubuf__ int8_t* result, __ubuf__ half* x, __ubuf__ half* /*unused*/) {
        Reg::MaskReg all = Reg::CreateMask<float>();
        for (uint16_t row = 0; row < kRows; ++row) {
            Floats value, largest, scale;
            Reg::Duplicate(largest, 0.0F);
            for (uint16_t step = 0; step < kCols / kLanes; ++step) {
                load(value, x + row * kCols + step * kLanes, all);
                Reg::Abs(value, value, all);
                Reg::Max(largest, largest, value, all);
            }
            Reg::Reduce<ReduceType::MAX>(largest, largest, all);
            Reg::Duplicate(scale, 127.0F);
            Reg::Div(scale, scale, largest, all);
            Reg::Duplicate(scale, scale, all);
            for (uint16_t step = 0; step < kCols / kLanes; ++step) {
                load(value, x + row * kCols + step * kLanes, all);
                Reg::Mul(value, value, scale, all);
                store(result + row * kCols + step * kLanes, value, all);
            }
        }
    }
};
