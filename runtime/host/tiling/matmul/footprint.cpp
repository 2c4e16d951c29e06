// The on-chip memory that the kernel's Matmul object takes under a plan.
#include <fmt/core.h>

#include <array>

#include "runtime/host/tiling/matmul/plan.h"

namespace davsim::tiling::matmul {
namespace {

constexpr int64_t kQuantFactorBytes = 8;
// More than any memory holds. Capping each product at it keeps absurd requests from overflowing.
constexpr int64_t kHuge = int64_t{1} << 40;

int64_t times(int64_t a, int64_t b) { return b != 0 && a > kHuge / b ? kHuge : a * b; }

// `side` is along M or N.
int64_t padded_bytes(const Problem& problem, const Operand& operand, int64_t side, int64_t k) {
    const int64_t fractal = std::max(kFractalRows, operand.fractal_width());
    return operand.bytes(
        times(round_up(side, operand.k_is_inner ? kFractalRows : fractal), round_up(k, problem.axes.k.unit)));
}

int64_t scale_bytes(int64_t side, int64_t k) {
    return times(round_up(side, 2 * kFractalRows), round_up(k, 2 * kScaleGroup) / kScaleGroup);
}

// What starts on the chip is there whole, and only what starts in GM comes in steps.
void add_input(Memory memory, int64_t whole, int64_t staged, Footprint& footprint) {
    if (memory == Memory::L1) {
        footprint.tscm += whole;
    } else {
        footprint.l1 += memory == Memory::Gm ? staged : whole;
    }
}

void add_operand(const Problem& problem, const Plan& plan, Role role, Footprint& footprint) {
    const bool is_a = role == Role::A;
    const Operand& operand = is_a ? problem.a : problem.b;
    const Staging& staging = is_a ? plan.a : plan.b;
    const int64_t share = is_a ? plan.share.m : plan.share.n;
    const int64_t base = is_a ? plan.base.m : plan.base.n;

    const int64_t block = padded_bytes(problem, operand, base, plan.base.k);
    const int64_t whole = times(padded_bytes(problem, operand, share, plan.share.k), operand.batches);
    (is_a ? footprint.l0a : footprint.l0b) = block * plan.input_buffers;
    add_input(operand.memory, whole, problem.batching == Batching::Layout ? whole : times(block, staging.depth()),
              footprint);
    if (!problem.has_mx_scales) return;
    add_input(operand.scales, scale_bytes(share, plan.share.k),
              times(scale_bytes(base, plan.base.k), staging.depth() * staging.scale_loads), footprint);
}

struct Demand {
    const char* memory;
    int64_t needed, available;
};

std::optional<Demand> unmet_demand(const Problem& problem, const Plan& plan) {
    const Footprint need = footprint_of(problem, plan);
    const Capacity& has = problem.capacity;
    for (const Demand& demand :
         std::array<Demand, 7>{{{"L0C", need.l0c, has.l0c},
                                {"L0A", need.l0a, has.l0a},
                                {"L0B", need.l0b, has.l0b},
                                {"the bias table", need.bias_table, has.bias_table},
                                {"UB", need.ub, has.ub},
                                {"L1", need.l1, has.l1},
                                {"L1, with what is in TSCM", need.l1 + need.tscm, has.whole_l1}}}) {
        if (demand.needed > demand.available) return demand;
    }
    return std::nullopt;
}

}  // namespace

Footprint footprint_of(const Problem& problem, const Plan& plan) {
    Footprint footprint;
    add_operand(problem, plan, Role::A, footprint);
    add_operand(problem, plan, Role::B, footprint);

    // An outer product works on two blocks of C at a time.
    const int64_t results = problem.schedule == ScheduleType::OUTER_PRODUCT ? 2 : 1;
    const int64_t block = times(plan.base.m, plan.base.n);
    footprint.l0c = block * kAccumulatorBytes * results * plan.result_buffers;
    if (problem.c.memory == Memory::Ub) footprint.ub = problem.c.bytes(block);
    if (problem.quantizes) footprint.l1 += plan.base.n * kQuantFactorBytes;
    if (!problem.has_bias) return footprint;

    footprint.bias_table = plan.base.n * kAccumulatorBytes * results;
    const int64_t whole = times(problem.bias.bytes(round_up(plan.share.n, problem.axes.n.unit)),
                                std::max(problem.a.batches, problem.b.batches));
    add_input(problem.bias.memory, whole,
              problem.batching == Batching::Layout ? whole : problem.bias.bytes(plan.base.n * results), footprint);
    return footprint;
}

bool fits(const Problem& problem, const Plan& plan) { return !unmet_demand(problem, plan); }

std::string describe_shortage(const Problem& problem, const Plan& plan) {
    const Demand demand = unmet_demand(problem, plan).value();
    return fmt::format(
        "with base blocks of {} x {} x {}, a core's share of {} x {} x {} needs {} bytes of {}, and may use {}",
        plan.base.m, plan.base.n, plan.base.k, plan.share.m, plan.share.n, plan.share.k, demand.needed, demand.memory,
        demand.available);
}

bool fits_in_halves_of_l1(const Problem& problem, const Plan& plan) {
    const auto in_gm = [](const Operand& operand) {
        return operand.memory == Memory::Gm && operand.scales == Memory::Gm;
    };
    if (!problem.uses_mdl || problem.batching != Batching::None || problem.schedule == ScheduleType::N_BUFFER_33)
        return false;
    if (!in_gm(problem.a) || !in_gm(problem.b) || problem.bias.memory != Memory::Gm) return false;
    Plan half = plan;
    half.a.buffers = half.b.buffers = 1;
    // The second buffers start at the middle of L1, so the program must have left all of it to the matmul.
    return problem.capacity.l1 == problem.capacity.whole_l1 &&
           footprint_of(problem, half).l1 <= problem.capacity.l1 / 2;
}

}  // namespace davsim::tiling::matmul
