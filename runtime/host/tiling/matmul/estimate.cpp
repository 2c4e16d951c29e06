// A roofline for one core. Its rates are fixed, so that a change to a config's timing leaves a program's tiling alone.
#include "runtime/host/tiling/matmul/plan.h"

namespace davsim::tiling::matmul {
namespace {

constexpr double kGmBytesPerCycle = 100;
constexpr double kL0BytesPerCycle = 256;
constexpr double kFixpipeBytesPerCycle = 128;
constexpr double kFixpipeElementsPerCycle = 64;
constexpr double kGmLatency = 600;
constexpr int64_t kLineBytes = 128;
// The library's scalar work for each Mmad, and for each block of C.
constexpr double kStepCycles = 150;
constexpr double kBlockCycles = 200;

// Rows that are shorter than a line of L2 still fetch all of it.
double load_cycles(const Operand& operand, int64_t side, int64_t k) {
    if (operand.memory != Memory::Gm) return 0;
    if (operand.format == CubeFormat::NZ) return operand.bytes(side * k) / kGmBytesPerCycle;
    const auto [rows, row] = operand.k_is_inner ? std::pair(side, k) : std::pair(k, side);
    return rows * std::max(operand.bytes(row), kLineBytes) / kGmBytesPerCycle;
}

// How often the share of an operand is read from GM. It serves `uses` blocks of C, and has `own` blocks across K.
int64_t reads_of(const Staging& staging, bool stays_put, int64_t own, int64_t uses, int64_t k_blocks) {
    return staging.step_k >= k_blocks && (stays_put || staging.step >= own) ? 1 : uses;
}

}  // namespace

double mmad_cycles(const Problem& problem, const Shape& shape) {
    const int64_t depth = problem.a.bits == 32 ? 1 : problem.a.fractal_width();
    return static_cast<double>(shape.m) * shape.n * divide_up(shape.k, depth) / (kFractalRows * kFractalRows);
}

double estimate_cycles(const Problem& problem, const Plan& plan) {
    const Shape blocks = plan.blocks();
    const double results = static_cast<double>(blocks.m) * blocks.n;
    // The average block, since the last along each axis may be short.
    const int64_t m = divide_up(round_up(plan.share.m, kFractalRows), blocks.m);
    const int64_t n = divide_up(round_up(plan.share.n, kFractalRows), blocks.n);
    const int64_t k = divide_up(plan.share.k, blocks.k);

    const double mmad = mmad_cycles(problem, {m, n, k});
    const double to_l0 = problem.a.bytes((m + n) * k) / kL0BytesPerCycle;
    const double step = std::max(plan.input_buffers == 2 ? std::max(mmad, to_l0) : mmad + to_l0, kStepCycles);
    const double cube = results * (blocks.k * step + kBlockCycles);

    const double store = std::max(m * std::max(problem.c.bytes(n), kLineBytes) / kFixpipeBytesPerCycle,
                                  m * n / kFixpipeElementsPerCycle);
    const double stores = (results - 1) * store;

    const double load_a = load_cycles(problem.a, m, k);
    const double load_b = load_cycles(problem.b, n, k);
    const double loads = blocks.k * (load_a * blocks.m * reads_of(plan.a, !plan.m_first, blocks.m, blocks.n, blocks.k) +
                                     load_b * blocks.n * reads_of(plan.b, plan.m_first, blocks.n, blocks.m, blocks.k));
    // MDL computes nothing until its first loads have arrived, nor while it refills a single buffer.
    const auto waits = [&](const Staging& staging, double load, int64_t own) {
        const double one = load * staging.step * staging.step_k;
        if (staging.buffers == 2 || load == 0) return one;
        const double refills = staging.step_k >= blocks.k ? divide_up(own, staging.step) : results * blocks.k;
        return refills * one + (refills - 1) * kGmLatency;
    };
    const double computing = waits(plan.a, load_a, blocks.m) + waits(plan.b, load_b, blocks.n) +
                             (plan.result_buffers == 2 ? std::max(cube, stores) : cube + stores);
    // Pipes never overlap perfectly, so less traffic is better even where the cube is the bound.
    return kGmLatency + std::max(computing, loads + step) + loads / 8 + store;
}

}  // namespace davsim::tiling::matmul
