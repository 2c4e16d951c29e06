// GetTiling, and the calls that read its result. The three tilers differ only in their setters.
#include <fmt/core.h>

#include <bit>
#include <tuple>

#include "runtime/host/tiling/matmul/plan.h"
#include "runtime/host/tiling/notes.h"
#include "tiling/matmul/bmm_tiling.h"
#include "tiling/matmul/matmul_tiling.h"

namespace davsim::tiling::matmul {
namespace {

using matmul_tiling::MatmulApiTilingBase;
using HostTiling = optiling::TCubeTiling;
using KernelTiling = AscendC::tiling::TCubeTiling;

// mxTypePara has a byte each for how many loads along Ka, Kb, M and N one load of scales serves.
constexpr int32_t kOneLoadAlongMAndN = 0x0101'0000;

// Shares that the program fixed may outnumber the cores.
int64_t used_cores(const Problem& problem, const Plan& plan) {
    const Shape counts = count_shares(problem, plan.share);
    return std::min(std::min(counts.m * counts.n, problem.cores) * counts.k, problem.cores);
}

void write_plan(const Problem& problem, const Plan& plan, HostTiling& t) {
    t.usedCoreNum = used_cores(problem, plan);
    std::tie(t.singleCoreM, t.singleCoreN, t.singleCoreK) = std::tuple(plan.share.m, plan.share.n, plan.share.k);
    std::tie(t.baseM, t.baseN, t.baseK) = std::tuple(plan.base.m, plan.base.n, plan.base.k);
    std::tie(t.stepM, t.stepKa, t.depthA1) = std::tuple(plan.a.step, plan.a.step_k, plan.a.depth());
    std::tie(t.stepN, t.stepKb, t.depthB1) = std::tuple(plan.b.step, plan.b.step_k, plan.b.depth());
    t.dbL0A = t.dbL0B = plan.input_buffers;
    t.dbL0C = plan.result_buffers;
    t.iterateOrder = plan.m_first ? 0 : 1;
    if (problem.has_mx_scales) t.mxTypePara = kOneLoadAlongMAndN | plan.b.scale_loads << 8 | plan.a.scale_loads;

    const Footprint footprint = footprint_of(problem, plan);
    t.shareL1Size = footprint.l1;
    t.shareL0CSize = footprint.l0c;
    t.transLength = footprint.ub;
    if (problem.batching != Batching::Normal) return;
    // The kernel takes as many whole matrices as there is room for.
    Problem whole = problem;
    whole.batching = Batching::Layout;
    t.shareL1Size = std::clamp(footprint_of(whole, plan).l1, footprint.l1, problem.capacity.l1);
}

Plan read_plan(const HostTiling& t) {
    const auto staging = [](int64_t step, int64_t step_k, int64_t depth, int64_t scale_loads) {
        return Staging{step, step_k, depth / (step * step_k), std::max<int64_t>(scale_loads & 0x7f, 1)};
    };
    return {.share = {t.singleCoreM, t.singleCoreN, t.singleCoreK},
            .base = {t.baseM, t.baseN, t.baseK},
            .a = staging(t.stepM, t.stepKa, t.depthA1, t.mxTypePara),
            .b = staging(t.stepN, t.stepKb, t.depthB1, t.mxTypePara >> 8)};
}

// The fields that only pass the program's settings on.
HostTiling settings_of(const MatmulApiTilingBase& s, const Problem& problem) {
    HostTiling t;
    t.M = std::max<int64_t>(s.orgM, problem.axes.m.size);
    t.N = std::max<int64_t>(s.orgN, problem.axes.n.size);
    t.Ka = std::max<int64_t>(s.orgKa, problem.axes.k.size);
    t.Kb = std::max<int64_t>(s.orgKb, problem.axes.k.size);
    t.isBias = s.isBias;
    t.batchM = t.batchN = t.singleBatchM = t.singleBatchN = 1;
    t.BatchNum = s.batchNum == 0 && s.isBMNKBmm ? s.cLayoutInfoB : s.batchNum;
    std::tie(t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD) =
        std::tie(s.aLayoutInfoB, s.aLayoutInfoS, s.aLayoutInfoN, s.aLayoutInfoG, s.aLayoutInfoD);
    std::tie(t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD) =
        std::tie(s.bLayoutInfoB, s.bLayoutInfoS, s.bLayoutInfoN, s.bLayoutInfoG, s.bLayoutInfoD);
    std::tie(t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2) =
        std::tie(s.cLayoutInfoB, s.cLayoutInfoS1, s.cLayoutInfoN, s.cLayoutInfoG, s.cLayoutInfoS2);
    return t;
}

std::string describe(const Problem& problem, const Plan& plan) {
    const auto text = [](const Shape& shape) { return fmt::format("{} x {} x {}", shape.m, shape.n, shape.k); };
    const Shape counts = count_shares(problem, plan.share);
    const int64_t cores = used_cores(problem, plan);
    const bool loops = counts.m * counts.n > cores / counts.k;
    return fmt::format("matmul {}: {} {} shares of {}, in base blocks of {}",
                       text({problem.axes.m.size, problem.axes.n.size, problem.axes.k.size}),
                       cores == 1 ? "1 core" : fmt::format("{} cores", cores), loops ? "must loop over" : "with",
                       text(plan.share), text(plan.base));
}

int64_t compute(MatmulApiTilingBase& tiler) try {
    tiler.tiling_ = {};
    const Problem problem = problem_of(tiler);
    const Plan plan = best_plan(problem);
    tiler.tiling_ = settings_of(tiler, problem);
    write_plan(problem, plan, tiler.tiling_);
    std::tie(tiler.baseM, tiler.baseN, tiler.baseK) = std::tuple(plan.base.m, plan.base.n, plan.base.k);
    note_choice(describe(problem, plan));
    return 0;
} catch (const Refusal& refusal) {
    warn("GetTiling", refusal.what());
    return -1;
}

template <typename Tiling>
int64_t hand_over(int64_t status, const HostTiling& result, Tiling& tiling) {
    if (status == 0) tiling = std::bit_cast<Tiling>(result);
    return status;
}

template <typename Tiling>
bool is_filled(const char* call, const Tiling& tiling) {
    if (tiling.usedCoreNum <= 0) warn(call, "it needs the result of a GetTiling that succeeded");
    return tiling.usedCoreNum > 0;
}

int32_t count_cores(const MatmulApiTilingBase& tiler, int32_t& cores, int32_t& along_m, int32_t& along_n) {
    const HostTiling& t = tiler.tiling_;
    if (!is_filled("GetCoreNum", t)) return -1;
    cores = t.usedCoreNum;
    along_m = divide_up(tiler.singleM > 0 ? tiler.singleM : t.M, t.singleCoreM);
    along_n = divide_up(tiler.singleN > 0 ? tiler.singleN : t.N, t.singleCoreN);
    return 0;
}

bool can_avoid_bank_conflicts(const MatmulApiTilingBase& tiler) try {
    return is_filled("EnableL1BankConflictOptimise", tiler.tiling_) &&
           fits_in_halves_of_l1(problem_of(tiler), read_plan(tiler.tiling_));
} catch (const Refusal& refusal) {
    warn("EnableL1BankConflictOptimise", refusal.what());
    return false;
}

template <typename Tiling>
int32_t temporary_sizes(const char* call, const Tiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
    if (!is_filled(call, tiling)) return -1;
    sizes = {.ubSize = tiling.transLength, .l1Size = tiling.shareL1Size, .l0cSize = tiling.shareL0CSize};
    return 0;
}

}  // namespace
}  // namespace davsim::tiling::matmul

namespace matmul_tiling {

namespace matmul = davsim::tiling::matmul;

int64_t MatmulApiTiling::Compute() { return matmul::compute(*this); }
int64_t MatmulApiTiling::GetTiling(matmul::HostTiling& tiling) { return matmul::hand_over(Compute(), tiling_, tiling); }
int64_t MatmulApiTiling::GetTiling(matmul::KernelTiling& tiling) {
    return matmul::hand_over(Compute(), tiling_, tiling);
}
bool MatmulApiTiling::EnableL1BankConflictOptimise() { return matmul::can_avoid_bank_conflicts(*this); }

int64_t MultiCoreMatmulTiling::Compute() { return matmul::compute(*this); }
int64_t MultiCoreMatmulTiling::GetTiling(matmul::HostTiling& tiling) {
    return matmul::hand_over(Compute(), tiling_, tiling);
}
int64_t MultiCoreMatmulTiling::GetTiling(matmul::KernelTiling& tiling) {
    return matmul::hand_over(Compute(), tiling_, tiling);
}
bool MultiCoreMatmulTiling::EnableL1BankConflictOptimise() { return matmul::can_avoid_bank_conflicts(*this); }

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& m, int32_t& n, int32_t& k) {
    if (!matmul::is_filled(__func__, tiling_)) return -1;
    std::tie(m, n, k) = std::tie(tiling_.singleCoreM, tiling_.singleCoreN, tiling_.singleCoreK);
    return 0;
}

int32_t MultiCoreMatmulTiling::GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n) {
    return matmul::count_cores(*this, cores, along_m, along_n);
}

int64_t BatchMatmulTiling::Compute() { return matmul::compute(*this); }
int64_t BatchMatmulTiling::GetTiling(matmul::HostTiling& tiling) {
    return matmul::hand_over(Compute(), tiling_, tiling);
}
int64_t BatchMatmulTiling::GetTiling(matmul::KernelTiling& tiling) {
    return matmul::hand_over(Compute(), tiling_, tiling);
}

int32_t BatchMatmulTiling::GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n, int32_t& batch_m,
                                      int32_t& batch_n) {
    batch_m = batch_n = 1;
    return matmul::count_cores(*this, cores, along_m, along_n);
}

}  // namespace matmul_tiling

int32_t MatmulGetTmpBufSize(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
    return davsim::tiling::matmul::temporary_sizes(__func__, tiling, sizes);
}

int32_t MatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
    return davsim::tiling::matmul::temporary_sizes(__func__, tiling, sizes);
}

int32_t MultiCoreMatmulGetTmpBufSize(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
    return davsim::tiling::matmul::temporary_sizes(__func__, tiling, sizes);
}

int32_t MultiCoreMatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling,
                                       matmul_tiling::SysTilingTempBufSize& sizes) {
    return davsim::tiling::matmul::temporary_sizes(__func__, tiling, sizes);
}

int32_t BatchMatmulGetTmpBufSize(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
    return davsim::tiling::matmul::temporary_sizes(__func__, tiling, sizes);
}

int32_t BatchMatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
    return davsim::tiling::matmul::temporary_sizes(__func__, tiling, sizes);
}
