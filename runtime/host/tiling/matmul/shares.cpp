// Shares a matmul out among cores.
#include <fmt/core.h>

#include <numeric>
#include <vector>

#include "runtime/host/tiling/matmul/plan.h"

namespace davsim::tiling::matmul {
namespace {

constexpr double kCyclesPerCore = 22;  // to start one more

// Shortest first.
std::vector<int64_t> share_sizes(const Axis& axis, int64_t cores) {
    if (axis.share.is_fixed() && axis.share.most <= axis.size) return {axis.share.most};
    std::vector<int64_t> sizes;
    const auto offer = [&](int64_t size) {
        if (axis.share.contains(size) && (sizes.empty() || size < sizes.back())) sizes.push_back(size);
    };
    offer(axis.size);
    const int64_t unit = std::lcm(axis.unit, axis.share_unit);
    // Whole base blocks, unless the program's range has no room for them.
    for (const int64_t grain : {axis.base.is_fixed() ? std::lcm(axis.base.most, axis.share_unit) : unit, unit}) {
        for (int64_t parts = 2; axis.may_split && parts <= cores; ++parts)
            offer(std::min(round_up(std::max(divide_up(axis.size, parts), axis.share.least), grain), axis.size));
        if (!sizes.empty()) break;
    }
    std::ranges::reverse(sizes);
    return sizes;
}

// The cores that the tiler's own choice takes. The kernel loops over any surplus of the shares that it fixed itself.
bool has_enough_cores(const Problem& problem, const Shape& counts) {
    const auto& [m, n, k] = problem.axes;
    int64_t left = problem.cores;
    int64_t chosen = 1;
    for (const auto& [axis, count] : {std::pair(&m, counts.m), std::pair(&n, counts.n), std::pair(&k, counts.k)}) {
        if (axis->share.is_fixed()) {
            left = std::max<int64_t>(left / count, 1);
        } else {
            chosen *= count;
        }
    }
    return chosen <= left;
}

// Many kernels handle only some splits, so one that is harder on them must be this much faster to win.
double inconvenience(const Problem& problem, const Plan& plan, const Shape& counts) {
    const auto& [m, n, k] = problem.axes;
    double factor = 1;
    if (m.size % plan.share.m != 0 || n.size % plan.share.n != 0) factor *= 1.25;
    if (k.size % plan.share.k != 0) factor *= 1.25;
    // Parts of K cost a cleared C and atomic additions, which the estimate leaves out.
    if (counts.k > 1) factor *= 1.2;
    // A mixed kernel starts a block for every two shares.
    if (problem.cores % 2 == 0 && counts.m * counts.n % 2 != 0 && counts.k % 2 != 0) factor *= 2;
    // With one column of blocks, a kernel that takes them one by one places each below the last.
    if (problem.c.memory == Memory::Ub && plan.blocks().n > 1) factor *= 1.5;
    // An operand that the kernel has already laid out in fractals on the chip is hard to cut up.
    const auto is_laid_out = [](const Operand& operand) {
        return operand.memory != Memory::Gm && operand.format == CubeFormat::NZ;
    };
    if (is_laid_out(problem.a) && (counts.m > 1 || counts.k > 1)) factor *= 1000;
    if (is_laid_out(problem.b) && (counts.n > 1 || counts.k > 1)) factor *= 1000;
    // Of two splits that are about as fast, the one with longer rows keeps each core's C together.
    return factor * (1 + 0.004 * counts.n / (counts.m + counts.n));
}

}  // namespace

Shape count_shares(const Problem& problem, const Shape& share) {
    const auto& [m, n, k] = problem.axes;
    return {divide_up(m.size, share.m), divide_up(n.size, share.n), k.may_split ? divide_up(k.size, share.k) : 1};
}

Plan best_plan(const Problem& problem) {
    const std::vector<int64_t> sizes_n = share_sizes(problem.axes.n, problem.cores);
    const std::vector<int64_t> sizes_k = share_sizes(problem.axes.k, problem.cores);
    std::optional<RatedPlan> best;
    std::optional<Shape> first_tried;
    for (const int64_t m : share_sizes(problem.axes.m, problem.cores)) {
        for (const int64_t n : sizes_n) {
            for (const int64_t k : sizes_k) {
                const Shape counts = count_shares(problem, {m, n, k});
                if (!has_enough_cores(problem, counts)) continue;
                if (best && mmad_cycles(problem, {m, n, k}) >= best->cost) break;
                if (!first_tried) first_tried = {m, n, k};
                std::optional<RatedPlan> rated = plan_share(problem, {m, n, k});
                if (!rated) continue;
                rated->cost += kCyclesPerCore * counts.m * counts.n * counts.k;
                rated->cost *= inconvenience(problem, rated->plan, counts);
                if (!best || rated->cost < best->cost) best = rated;
            }
        }
    }
    if (best) return best->plan;
    if (first_tried) throw Refusal(describe_misfit(problem, *first_tried));
    throw Refusal(fmt::format("shares that meet SetSingleRange and SetAlignSplit cannot cover {} x {} x {} on {} cores",
                              problem.axes.m.size, problem.axes.n.size, problem.axes.k.size, problem.cores));
}

}  // namespace davsim::tiling::matmul
