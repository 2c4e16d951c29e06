// Analyses a launch's vector functions, once for each shape that one takes.
#pragma once

#include <map>
#include <tuple>

#include "model/base/events/vector_function.h"
#include "model/vector/analysis/analysis.h"

namespace davsim::model {

class VectorAnalyses {
public:
    explicit VectorAnalyses(const VectorSettings& settings) : settings_(settings) {}

    // Null once the budget is spent.
    const VectorAnalysis* of(const VectorFunction& function) {
        const Shape shape{function.site, function.instructions, function.cycles};
        if (const auto known = analyses_.find(shape); known != analyses_.end()) return &known->second;
        if (instructions_ > kMostInstructions) return nullptr;
        instructions_ += function.instructions;
        return &(analyses_[shape] =
                     analyse_vector_function(function.program.instructions(), function.sites, settings_));
    }

private:
    static constexpr uint64_t kMostInstructions = 500'000;

    // Calls that agree in these differ in little but addresses.
    using Shape = std::tuple<const isa::Site*, uint64_t, Cycles>;

    const VectorSettings& settings_;
    std::map<Shape, VectorAnalysis> analyses_;
    uint64_t instructions_ = 0;
};

}  // namespace davsim::model
