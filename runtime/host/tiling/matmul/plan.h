// A way to cut a matmul up, and the steps of the search for a good one.
#pragma once

#include <optional>
#include <string>

#include "runtime/host/tiling/matmul/problem.h"

namespace davsim::tiling::matmul {

// How base blocks of A or of B wait in L1.
struct Staging {
    int64_t depth() const { return step * step_k * buffers; }

    int64_t step = 1;    // blocks that one load brings along M or N
    int64_t step_k = 1;  // and along K
    int64_t buffers = 1;
    int64_t scale_loads = 1;  // one load of MX scales serves this many along K
};

struct Plan {
    Shape blocks() const {
        return {divide_up(share.m, base.m), divide_up(share.n, base.n), divide_up(share.k, base.k)};
    }

    Shape share;                 // of one core
    Shape base;                  // of one Mmad
    int64_t input_buffers = 1;   // in L0A and L0B
    int64_t result_buffers = 1;  // in L0C
    bool m_first = true;         // the order of C's base blocks
    Staging a = {}, b = {};
};

// Bytes.
struct Footprint {
    int64_t l1 = 0, l0a = 0, l0b = 0, l0c = 0, ub = 0, bias_table = 0;
    int64_t tscm = 0;  // L1 that the program fills itself
};

Footprint footprint_of(const Problem& problem, const Plan& plan);
bool fits(const Problem& problem, const Plan& plan);
// Which memory is too small for a plan that does not fit.
std::string describe_shortage(const Problem& problem, const Plan& plan);
// Whether each double buffer can have its two parts in different halves of L1.
bool fits_in_halves_of_l1(const Problem& problem, const Plan& plan);

// The cube's time alone, which no plan for that shape beats.
double mmad_cycles(const Problem& problem, const Shape& shape);
// Roughly, the cycles of one core. Only their order among plans matters.
double estimate_cycles(const Problem& problem, const Plan& plan);

struct RatedPlan {
    Plan plan;
    double cost;
};

// The best way for one core to work through `share`, if any fits.
std::optional<RatedPlan> plan_share(const Problem& problem, const Shape& share);
// Why there is none.
std::string describe_misfit(const Problem& problem, const Shape& share);

// How many shares there are along each axis.
Shape count_shares(const Problem& problem, const Shape& share);
// Throws Refusal.
Plan best_plan(const Problem& problem);

}  // namespace davsim::tiling::matmul
