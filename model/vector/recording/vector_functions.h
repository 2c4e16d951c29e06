// The vector functions of a launch. Cores and loop iterations mostly repeat one another, so each distinct recording is
// prepared and timed once.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "model/base/events/vector_function.h"
#include "model/base/results/launch_result.h"
#include "model/base/settings/vector_settings.h"

namespace davsim::model {

class VectorFunctions {
public:
    // Without timing, each instruction counts as one cycle.
    VectorFunctions(const VectorSettings& settings, bool timed) : settings_(settings), timed_(timed) {}

    // Throws isa::Fault, with `instruction` set.
    std::shared_ptr<const VectorFunction> prepare(const Recording& recording);

    Recording& spare_recording() { return spare_; }

    void count_call(const std::shared_ptr<const VectorFunction>& function);
    // In order of first call.
    const std::vector<VectorFunctionResult>& results() const { return results_; }

private:
    std::shared_ptr<const VectorFunction> find_or_make(const Recording& recording);

    const VectorSettings& settings_;
    bool timed_;
    std::unordered_multimap<uint64_t, std::shared_ptr<const VectorFunction>> known_;
    size_t known_instructions_ = 0;
    std::shared_ptr<const VectorFunction> latest_;
    Recording spare_;
    std::unordered_map<const isa::Site*, size_t> result_indices_;
    std::vector<VectorFunctionResult> results_;
};

}  // namespace davsim::model
