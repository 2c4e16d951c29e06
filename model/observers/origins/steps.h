// Folds the executions that a trace meets, latest first, into one step for each instruction of the source.
#pragma once

#include <map>

#include "model/observers/origins/element.h"
#include "model/observers/origins/history.h"
#include "model/observers/origins/value_trace.h"

namespace davsim::model::origins {

class Steps {
public:
    using Id = uint32_t;

    // A `routine` one, such as a mask that leaves the lane on, is left out if its line has another step.
    Id add(const Effect& effect, const isa::Site* site, std::string instruction, std::string detail,
           bool routine = false);
    // An execution that had no part, but perhaps should have. It is not folded with those that had.
    Id add_aside(const Effect& effect, const isa::Site* site, std::string instruction, const std::string& detail);
    void alert(Id step, std::string text);
    // For a result that is not finite. Returns whether it arose there, and did not come from an operand.
    bool note_odd_result(Id step, const std::string& detail, Element result, std::span<const Element> operands);

    std::vector<TraceStep> finish(bool ends_finite);

private:
    struct Step {
        TraceStep shown;
        std::string last, first;
        CoreId first_core;
        bool routine;
    };

    struct Oddity {
        Id step;
        std::string detail;
    };

    void alert(const std::optional<Oddity>& oddity, std::string_view words);

    std::vector<Step> steps_;
    std::map<std::pair<const isa::Site*, std::string>, Id> ids_;
    std::optional<Oddity> first_nan_, first_infinity_, first_seen_;
};

}  // namespace davsim::model::origins
