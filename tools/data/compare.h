// Compares a kernel's output with what was expected, and says where it goes wrong.
#pragma once

#include "tools/data/mismatch_map.h"
#include "tools/data/tensor.h"

namespace davsim::data {

// With none of these the bits must be equal, except that any NaN matches any other. Otherwise an element passes if it
// is within atol + rtol * |expected|, or within `ulps` steps.
struct Tolerance {
    std::optional<double> rtol, atol;
    std::optional<uint64_t> ulps;

    bool is_exact() const { return !rtol && !atol && !ulps; }
};

// Elements that miss their tolerance and still pass.
struct Allowance {
    double share = 0;  // of all elements, at most
    Tolerance bound;   // that each must meet; without one it may be off by any finite amount
};

struct Mismatch {
    Shape index;
    std::string got, expected;  // such as "1.5 (0x3e00)"
    double error = 0;           // absolute; infinite where only one is NaN
    uint64_t ulps = 0;
};

struct Comparison {
    uint64_t elements = 0;
    uint64_t mismatches = 0;
    std::vector<Mismatch> first;  // a few
    std::optional<Mismatch> worst;
    std::string pattern;             // such as "all in the last 8 columns of each row"; empty if there is none
    std::optional<MismatchMap> map;  // if there are mismatches
};

// `got` has the type and the size of `expected`.
Comparison compare(std::span<const std::byte> got, const Tensor& expected, const Tolerance& tolerance);

// How many elements miss even the allowance's bound.
uint64_t count_beyond(std::span<const std::byte> got, const Tensor& expected, const Tolerance& tolerance,
                      const Allowance& allowance);

// A few lines for the terminal.
std::string describe(const Comparison& comparison);

}  // namespace davsim::data
