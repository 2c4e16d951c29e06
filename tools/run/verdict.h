// Whether a case's launch did what the case expects.
#pragma once

#include <functional>
#include <optional>

#include "tools/data/compare.h"
#include "tools/run/summary.h"

namespace davsim::run {

struct ComparedArgument {
    std::string name;
    data::Tolerance tolerance;
    data::Comparison comparison;
    std::optional<data::Allowance> allowance;
    uint64_t beyond_bound = 0;  // mismatches that the allowance does not cover, however few they are

    static ComparedArgument of(std::string name, std::span<const std::byte> got, const data::Tensor& expected,
                               const data::Tolerance& tolerance, const std::optional<data::Allowance>& allowance);

    bool passes() const;
    // A few lines, without the name.
    std::string describe() const;
};

struct Verdict {
    std::string file;
    size_t variant = 1;
    std::string variant_name;
    std::optional<uint64_t> max_cycles;
    bool completed = false;
    uint64_t cycles = 0;
    std::vector<ComparedArgument> arguments;
    std::vector<std::string> notes = {};
    bool has_short_data = false;           // which is bad input that only the run could show
    std::vector<std::string> traces = {};  // as JSON
    std::string printed_traces = {};

    bool too_slow() const { return max_cycles && cycles > *max_cycles; }
    // Findings aside.
    bool met() const;
    // Ends with a line that says whether the case passed, which it did if `status` is 0.
    std::string describe(int status) const;
};

// Called once the program has ended.
using Judge = std::function<Verdict(const Summary&)>;

}  // namespace davsim::run
