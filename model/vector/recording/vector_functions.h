// The vector functions of a launch. Cores and loop iterations mostly repeat one another, so each distinct recording is
// prepared and timed once.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "model/base/events/vector_function.h"
#include "model/base/results/launch_result.h"
#include "model/base/settings/vector_settings.h"
#include "model/vector/recording/fused_functions.h"

namespace davsim::model {

class VectorFunctions {
public:
    // Without timing, each instruction counts as one cycle.
    VectorFunctions(const VectorSettings& settings, bool timed)
        : timed_(timed), schedules_(settings), fused_(schedules_) {}

    // Throws isa::Fault, with `instruction` set.
    std::shared_ptr<const VectorFunction> prepare(const Recording& recording);

    // For a function that the vendor's compiler may fuse with the row that ends in `tail`. It then ends that row.
    VectorShare fuse(FusedFunctions::Tail& tail, const std::shared_ptr<const VectorFunction>& function) {
        return timed_ ? fused_.append(tail, function) : VectorShare::of(*function);
    }

    Recording& spare_recording() { return spare_; }

    void count_call(const std::shared_ptr<const VectorFunction>& function, const VectorShare& share);
    // In order of first call.
    const std::vector<VectorFunctionResult>& results() const { return results_; }

private:
    std::shared_ptr<const VectorFunction> find_or_make(const Recording& recording);

    bool timed_;
    KnownSchedules schedules_;
    FusedFunctions fused_;
    std::unordered_multimap<uint64_t, std::shared_ptr<const VectorFunction>> known_;
    size_t known_instructions_ = 0;
    std::shared_ptr<const VectorFunction> latest_;
    Recording spare_;
    std::unordered_map<const isa::Site*, size_t> result_indices_;
    std::vector<VectorFunctionResult> results_;
};

}  // namespace davsim::model
