// Cuts one core's share into base blocks, and decides how those wait in L1.
#include <fmt/core.h>

#include <bit>
#include <vector>

#include "runtime/host/tiling/matmul/plan.h"

namespace davsim::tiling::matmul {
namespace {

constexpr int64_t kLongestSide = 256;
// A longer load only delays the first Mmad.
constexpr int64_t kLongestLoadBytes = 128 << 10;
// Along M and along K, under N_BUFFER_33.
constexpr int64_t kMostNBufferBlocks = 3;
constexpr int64_t kMostScaleLoads = 16;

// Shortest first. None if the program asks for more than the share, padded to `padding`.
std::vector<int64_t> base_sides(const Axis& axis, int64_t share, int64_t padding) {
    const int64_t padded = round_up(share, std::max(padding, axis.unit));
    if (axis.base.is_fixed()) return axis.base.most <= padded ? std::vector{axis.base.most} : std::vector<int64_t>{};
    // Within a range that holds no multiple of the unit, the manual rounds up.
    const int64_t least = round_up(std::max<int64_t>(axis.base.least, 1), axis.unit);
    const int64_t most = std::min(round_up(share, axis.unit), std::max(least, std::min(axis.base.most, kLongestSide)));
    std::vector<int64_t> sides;
    for (int64_t side = least; side <= most; side += axis.unit) sides.push_back(side);
    return sides;
}

std::vector<int64_t> sides_along_m(const Problem& problem, const Shape& share) {
    return base_sides(problem.axes.m, share.m, kFractalRows);
}

std::vector<int64_t> sides_along_n(const Problem& problem, const Shape& share) {
    return base_sides(problem.axes.n, share.n, problem.b.fractal_width());
}

int64_t least_base_k(const Problem& problem, const Shape& share) {
    const Axis& axis = problem.axes.k;
    if (axis.base.is_fixed()) return axis.base.most;
    int64_t least = std::max<int64_t>(axis.base.least, 1);
    if (problem.schedule == ScheduleType::N_BUFFER_33) least = std::max(least, divide_up(share.k, kMostNBufferBlocks));
    if (problem.schedule == ScheduleType::OUTER_PRODUCT) least = std::max(least, share.k);
    return round_up(least, axis.unit);
}

// The plan with these blocks that takes the least memory.
Plan leanest_plan(const Problem& problem, const Shape& share, const Shape& base) {
    Plan plan{.share = share, .base = base, .m_first = problem.traverse != MatrixTraverse::FIRSTN};
    if (problem.schedule == ScheduleType::OUTER_PRODUCT) {
        // Two blocks of one operand take turns in L0.
        (plan.m_first ? plan.b : plan.a).step = 2;
        plan.input_buffers = 2;
    } else if (problem.schedule == ScheduleType::N_BUFFER_33) {
        const Shape blocks = plan.blocks();
        plan.a = {.step = blocks.m, .step_k = blocks.k};
        plan.b = {.step_k = blocks.k, .buffers = 2};
    }
    return plan;
}

bool suits_schedule(const Problem& problem, const Plan& plan) {
    const Shape blocks = plan.blocks();
    if (problem.schedule == ScheduleType::N_BUFFER_33) return std::max(blocks.m, blocks.k) <= kMostNBufferBlocks;
    return problem.schedule != ScheduleType::OUTER_PRODUCT || blocks.k == 1;
}

// Keeps the change only if the plan still fits.
template <typename Change>
bool try_to(const Problem& problem, Plan& plan, Change change) {
    Plan changed = plan;
    change(changed);
    if (!fits(problem, changed)) return false;
    plan = changed;
    return true;
}

// Double buffers come first, and then the deepest block that leaves room for them.
Plan deepen(const Problem& problem, Plan plan) {
    try_to(problem, plan, [](Plan& p) { p.input_buffers = 2; });
    try_to(problem, plan, [](Plan& p) { p.result_buffers = 2; });
    if (problem.schedule == ScheduleType::N_BUFFER_33) return plan;
    try_to(problem, plan, [](Plan& p) { p.a.buffers = p.b.buffers = 2; });

    const Axis& axis = problem.axes.k;
    const int64_t whole = round_up(plan.share.k, axis.unit);
    for (int64_t k = whole; !axis.base.is_fixed() && k > plan.base.k;
         k = std::bit_floor(static_cast<uint64_t>(k - 1))) {
        if (k <= axis.base.most && try_to(problem, plan, [&](Plan& p) { p.base.k = k; })) break;
    }
    return plan;
}

// Sets the steps along K of the operands that stream through L1. They are equal, as MDL needs one to divide the other.
void lengthen_loads(const Problem& problem, Plan& plan, bool of_a, bool of_b) {
    const int64_t step_bytes = problem.a.bytes(((of_a ? plan.base.m : 0) + (of_b ? plan.base.n : 0)) * plan.base.k);
    for (int64_t steps = std::min(divide_up(plan.blocks().k, 2), kLongestLoadBytes / step_bytes); steps > 1;
         steps /= 2) {
        const auto lengthen = [&](Plan& p) {
            if (of_a) p.a.step_k = steps;
            if (of_b) p.b.step_k = steps;
        };
        if (try_to(problem, plan, lengthen)) return;
    }
}

// A row of scales for one load is a few bytes, so they come for several loads at once.
void gather_scales(const Problem& problem, Plan& plan, Staging Plan::* operand) {
    const int64_t load_k = plan.base.k * (plan.*operand).step_k;
    if (plan.share.k % load_k != 0) return;
    for (int64_t loads = kMostScaleLoads; loads > 1; --loads) {
        if (plan.share.k / load_k % loads == 0 &&
            try_to(problem, plan, [&](Plan& p) { (p.*operand).scale_loads = loads; }))
            return;
    }
}

// Steps along M or N are 1 or the whole of the axis that is walked first, so C's blocks come in the plain order.
std::vector<Plan> stagings_of(const Problem& problem, const Plan& plan) {
    if (problem.schedule != ScheduleType::INNER_PRODUCT || problem.batching == Batching::Layout) return {plan};
    std::vector<Plan> plans = {plan};
    lengthen_loads(problem, plans.back(), true, true);

    const Shape blocks = plan.blocks();
    // Kernels that take C block by block mostly assume M first.
    const bool any_order = problem.traverse == MatrixTraverse::NOSET && problem.c.memory == Memory::Gm;
    for (const bool m_first : {true, false}) {
        const int64_t walked = m_first ? blocks.m : blocks.n;
        if (walked == 1 || (m_first != plan.m_first && !any_order)) continue;
        // One operand stays in L1 while the other walks past it.
        Staging Plan::* const stays = m_first ? &Plan::b : &Plan::a;
        Staging Plan::* const walks = m_first ? &Plan::a : &Plan::b;
        Plan held = plan;
        held.m_first = m_first;
        if (!try_to(problem, held, [&](Plan& p) { p.*stays = {.step_k = blocks.k}; })) continue;
        if ((m_first ? blocks.n : blocks.m) > 1) try_to(problem, held, [&](Plan& p) { (p.*stays).buffers = 2; });

        Plan both = held;
        if (problem.batching == Batching::None &&
            try_to(problem, both, [&](Plan& p) { p.*walks = {.step = walked, .step_k = blocks.k}; }))
            plans.push_back(both);
        lengthen_loads(problem, held, m_first, !m_first);
        plans.push_back(held);
    }
    return plans;
}

// Many kernels handle only some tilings, so a plan that is harder on them must be this much faster to win.
double awkwardness(const Problem& problem, const Plan& plan) {
    const Shape blocks = plan.blocks();
    double factor = blocks.m * blocks.n > 1 ? 1.5 : 1;
    const bool has_tails =
        (blocks.m > 1 && plan.share.m % plan.base.m != 0) || (blocks.n > 1 && plan.share.n % plan.base.n != 0);
    if (problem.c.memory != Memory::Ub) return has_tails ? 1.02 * factor : factor;
    if (has_tails) factor *= 1.5;
    // The vector code needs UB for its own results.
    if (3 * footprint_of(problem, plan).ub > problem.capacity.ub) factor *= 4;
    return factor;
}

}  // namespace

std::optional<RatedPlan> plan_share(const Problem& problem, const Shape& share) {
    std::optional<RatedPlan> best;
    const std::vector<int64_t> sides_n = sides_along_n(problem, share);
    for (const int64_t m : sides_along_m(problem, share)) {
        for (const int64_t n : sides_n) {
            const Plan leanest = leanest_plan(problem, share, {m, n, least_base_k(problem, share)});
            if (!suits_schedule(problem, leanest) || !fits(problem, leanest)) continue;
            for (const Plan& plan : stagings_of(problem, deepen(problem, leanest))) {
                const double cost = estimate_cycles(problem, plan) * awkwardness(problem, plan);
                if (!best || cost < best->cost) best = {plan, cost};
            }
        }
    }
    if (!best) return best;
    best->cost = estimate_cycles(problem, best->plan);
    if (problem.has_mx_scales && problem.uses_mdl) {
        if (problem.a.scales == Memory::Gm) gather_scales(problem, best->plan, &Plan::a);
        if (problem.b.scales == Memory::Gm) gather_scales(problem, best->plan, &Plan::b);
    }
    return best;
}

std::string describe_misfit(const Problem& problem, const Shape& share) {
    const std::vector<int64_t> sides_m = sides_along_m(problem, share);
    const std::vector<int64_t> sides_n = sides_along_n(problem, share);
    if (sides_m.empty())
        return fmt::format("a baseM of {} exceeds a core's M of {}", problem.axes.m.base.least, share.m);
    if (sides_n.empty())
        return fmt::format("a baseN of {} exceeds a core's N of {}", problem.axes.n.base.least, share.n);
    for (const int64_t m : sides_m) {
        const Plan leanest = leanest_plan(problem, share, {m, sides_n.front(), least_base_k(problem, share)});
        if (suits_schedule(problem, leanest)) return describe_shortage(problem, leanest);
    }
    return problem.schedule == ScheduleType::OUTER_PRODUCT
               ? fmt::format("OUTER_PRODUCT needs a core's K of {} in one base block", share.k)
               : fmt::format("N_BUFFER_33 needs a core's {} x {} of A in 3 x 3 base blocks", share.m, share.k);
}

}  // namespace davsim::tiling::matmul
