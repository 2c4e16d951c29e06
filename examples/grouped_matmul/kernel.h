// Grouped fp8 matmul. Each group has its own rows of a[rows][k] and its own b[n][k]. Each 1 x 128 tile of a and each
// 128 x 128 block of b has a scale, so the AIC multiplies 128 terms at a time and its two AIVs scale and sum them.
#pragma once

#include "../support/cube_feeder.h"
#include "job.h"

using namespace example;
using AscendC::HardEvent;
using AscendC::LocalTensor;
using AscendC::TPosition;

// The layout of each AIV's UB. It works on half of a tile's rows.
constexpr uint32_t kHalfTile = kMostTileRows / 2 * kBlock;
constexpr uint32_t kSumsAt = 2 * kHalfTile * sizeof(float);  // after the ping and pong slots
constexpr uint32_t kResultAt = kSumsAt + kHalfTile * sizeof(float);
constexpr uint32_t kAScalesAt = kResultAt + kHalfTile * sizeof(bfloat16_t);
constexpr uint32_t kBScalesAt = kAScalesAt + kMostTileRows / 2 * kMostSteps * sizeof(float);

// Cross-core flags between the AIC and one AIV. Add the slot; the AIC also adds 16 to reach the second AIV.
constexpr uint8_t kPairwise = 4;
constexpr uint16_t kSlotFull = 0, kSlotFree = 2, kSecondAiv = 16;

constexpr AscendC::FixpipeConfig kRowsToUb = {AscendC::CO2Layout::ROW_MAJOR, true};

struct Tile {
    uint32_t group, row, col, m, n;
};

__aicore__ inline LocalTensor<float> slot_in_ub(uint32_t slot) {
    return LocalTensor<float>(TPosition::VECCALC, slot * kHalfTile * sizeof(float), kHalfTile);
}

class CubeHalf {
public:
    __aicore__ explicit CubeHalf(const Job& job) : job_(job) {}

    // Takes the last releases, so that no flag is left set.
    __aicore__ ~CubeHalf() {
        for (uint32_t half_of_l0c = 0; half_of_l0c < min(2U, steps_); ++half_of_l0c)
            AscendC::WaitFlag<HardEvent::FIX_M>(half_of_l0c);
        for (uint32_t slot = 0; slot < min(job_.slots, steps_); ++slot) await_free(slot);
    }

    __aicore__ void work_on(const Tile& tile) {
        const uint64_t b_row = tile.group * job_.n + tile.col;
        const Product<fp8_e4m3fn_t> product{global_tensor<fp8_e4m3fn_t>(job_.a)[uint64_t{tile.row} * job_.k],
                                            global_tensor<fp8_e4m3fn_t>(job_.b)[b_row * job_.k], tile.m, tile.n,
                                            job_.k};
        for (uint32_t start = 0; start < job_.k; start += kBlock, ++steps_) {
            const uint32_t half_of_l0c = steps_ % 2;
            const LocalTensor<float> partial(TPosition::CO1, half_of_l0c * kMostTileRows * kBlock * sizeof(float),
                                             kMostTileRows * kBlock);
            if (steps_ >= 2) AscendC::WaitFlag<HardEvent::FIX_M>(half_of_l0c);
            feeder_.multiply(partial, product, start, false);
            AscendC::SetFlag<HardEvent::M_FIX>(half_of_l0c);
            AscendC::WaitFlag<HardEvent::M_FIX>(half_of_l0c);
            send(partial, tile);
            AscendC::SetFlag<HardEvent::FIX_M>(half_of_l0c);
        }
    }

private:
    static_assert(CubeFeeder<fp8_e4m3fn_t>::kStep == kBlock);

    // One Fixpipe gives each AIV half of the rows.
    __aicore__ void send(const LocalTensor<float>& partial, const Tile& tile) const {
        AscendC::FixpipeParamsArch3510<AscendC::CO2Layout::ROW_MAJOR> params;
        params.mSize = padded(tile.m, 2);
        params.nSize = padded(tile.n, 16);
        params.srcStride = padded(tile.m, 16);
        params.dstStride = kBlock;
        params.dualDstCtl = 1;

        const uint32_t slot = steps_ % job_.slots;
        if (steps_ >= job_.slots) await_free(slot);
        AscendC::Fixpipe<float, float, kRowsToUb>(slot_in_ub(slot), partial, params);
        AscendC::CrossCoreSetFlag<kPairwise, PIPE_FIX>(kSlotFull + slot);
        AscendC::CrossCoreSetFlag<kPairwise, PIPE_FIX>(kSlotFull + slot + kSecondAiv);
    }

    __aicore__ static void await_free(uint32_t slot) {
        AscendC::CrossCoreWaitFlag<kPairwise, PIPE_FIX>(kSlotFree + slot);
        AscendC::CrossCoreWaitFlag<kPairwise, PIPE_FIX>(kSlotFree + slot + kSecondAiv);
    }

    const Job& job_;
    CubeFeeder<fp8_e4m3fn_t> feeder_;
    uint32_t steps_ = 0;
};

// sums += partial * (a_scale of the row * b_scale), where the first step has nothing to add to.
template <bool First>
__simd_vf__ inline void accumulate(__ubuf__ float* sums, __ubuf__ float* partial, __ubuf__ float* a_scales,
                                   __ubuf__ float* b_scale, uint16_t rows, uint32_t steps) {
    namespace Reg = AscendC::Reg;
    constexpr uint16_t kLanes = 64;
    Reg::MaskReg all = Reg::CreateMask<float>();
    Reg::RegTensor<float> block_scale, scale, term, sum;
    Reg::LoadAlign<float, Reg::LoadDist::DIST_BRC_B32>(block_scale, b_scale);
    for (uint16_t row = 0; row < rows; ++row) {
        Reg::LoadAlign<float, Reg::LoadDist::DIST_BRC_B32>(scale, a_scales + row * steps);
        Reg::Mul(scale, scale, block_scale, all);
#pragma unroll
        for (uint16_t piece = 0; piece < kBlock / kLanes; ++piece) {
            const uint32_t at = row * kBlock + piece * kLanes;
            Reg::LoadAlign(term, partial + at);
            Reg::Mul(term, term, scale, all);
            if constexpr (!First) {
                Reg::LoadAlign(sum, sums + at);
                Reg::Add(term, sum, term, all);
            }
            Reg::StoreAlign(sums + at, term, all);
        }
    }
}

class VectorHalf {
public:
    __aicore__ explicit VectorHalf(const Job& job) : job_(job) {}

    // An AIV with no rows in a tile still frees each slot.
    __aicore__ void work_on(const Tile& tile) {
        const uint32_t share = pieces(tile.m, 2);
        const bool second = AscendC::GetSubBlockIdx() == 1;
        const uint32_t row = tile.row + (second ? share : 0);
        const auto rows = static_cast<uint16_t>(second ? tile.m - share : share);
        const uint32_t steps = pieces(job_.k, kBlock);

        order<HardEvent::V_MTE2>();  // the last tile's scales have been read
        load(a_scales_, job_.a_scales, row * steps, rows * steps);
        load(b_scales_, job_.b_scales, (tile.group * pieces(job_.n, kBlock) + tile.col / kBlock) * steps, steps);
        order<HardEvent::MTE2_V>();

        for (uint32_t step = 0; step < steps; ++step, slot_ = (slot_ + 1) % job_.slots) {
            __ubuf__ float* partial = address(slot_in_ub(slot_));
            AscendC::CrossCoreWaitFlag<kPairwise, PIPE_V>(kSlotFull + slot_);
            if (step == 0) {
                accumulate<true>(address(sums_), partial, address(a_scales_), address(b_scales_), rows, steps);
            } else {
                accumulate<false>(address(sums_), partial, address(a_scales_) + step, address(b_scales_) + step, rows,
                                  steps);
            }
            AscendC::CrossCoreSetFlag<kPairwise, PIPE_V>(kSlotFree + slot_);
        }
        if (rows > 0) store(uint64_t{row} * job_.n + tile.col, rows, tile.n);
    }

private:
    // Later work on the event's second pipe waits for earlier work on its first.
    template <HardEvent Event>
    __aicore__ static void order() {
        AscendC::SetFlag<Event>(0);
        AscendC::WaitFlag<Event>(0);
    }

    __aicore__ static __ubuf__ float* address(const LocalTensor<float>& tensor) {
        return (__ubuf__ float*)tensor.GetPhyAddr();
    }

    __aicore__ static void load(const LocalTensor<float>& to, GM_ADDR from, uint32_t first, uint32_t count) {
        const AscendC::DataCopyExtParams burst(1, count * sizeof(float), 0, 0, 0);
        if (count > 0)
            AscendC::DataCopyPad(to, global_tensor<float>(from)[first], burst, AscendC::DataCopyPadExtParams<float>());
    }

    __aicore__ void store(uint64_t first, uint16_t rows, uint32_t cols) const {
        constexpr uint32_t kBytes = sizeof(bfloat16_t);
        const AscendC::DataCopyExtParams bursts(rows, cols * kBytes, (kBlock - cols) * kBytes / 32,
                                                (job_.n - cols) * kBytes, 0);
        order<HardEvent::MTE3_V>();  // the last tile's result has left UB
        AscendC::Cast(result_, sums_, AscendC::RoundMode::CAST_RINT, rows * kBlock);
        order<HardEvent::V_MTE3>();
        AscendC::DataCopyPad(global_tensor<bfloat16_t>(job_.y)[first], result_, bursts);
    }

    const Job& job_;
    const LocalTensor<float> sums_{TPosition::VECCALC, kSumsAt, kHalfTile};
    const LocalTensor<bfloat16_t> result_{TPosition::VECOUT, kResultAt, kHalfTile};
    const LocalTensor<float> a_scales_{TPosition::VECIN, kAScalesAt, kMostTileRows / 2 * kMostSteps};
    const LocalTensor<float> b_scales_{TPosition::VECIN, kBScalesAt, kMostSteps};
    uint32_t slot_ = 0;
};

// The three cores of a block walk the same tiles, and the blocks take tiles in turn.
template <typename Half>
__aicore__ inline void walk_tiles(const Job& job, uint32_t tile_rows) {
    Half worker(job);
    const uint32_t block = AscendC::GetBlockIdx() / AscendC::GetTaskRatio();
    const uint32_t blocks = AscendC::GetBlockNum();
    uint32_t tiles_before = 0, rows_before = 0;
    for (uint32_t group = 0; group < job.groups; ++group) {
        const uint32_t tiles_across = pieces(job.n, kBlock);
        const uint32_t tiles = pieces(job.rows[group], tile_rows) * tiles_across;
        for (uint32_t tile = (block + blocks - tiles_before % blocks) % blocks; tile < tiles; tile += blocks) {
            const uint32_t row = tile / tiles_across * tile_rows, col = tile % tiles_across * kBlock;
            worker.work_on(
                {group, rows_before + row, col, min(tile_rows, job.rows[group] - row), min(kBlock, job.n - col)});
        }
        tiles_before += tiles;
        rows_before += job.rows[group];
    }
}

// The work of one core, which the program grouped_matmul and the operator GroupedMatmul share.
__aicore__ inline void multiply_groups(const Job& job, uint32_t tile_rows) {
    AscendC::InitSocState();
    if ASCEND_IS_AIC {
        walk_tiles<CubeHalf>(job, tile_rows);
    } else {
        walk_tiles<VectorHalf>(job, tile_rows);
    }
}
