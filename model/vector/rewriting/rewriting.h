// Writes a run of tensor calls as the one register function that a kernel's author would put in their place. Only
// timing sees the result.
#pragma once

#include <functional>

#include "model/base/chip/cycles.h"
#include "model/base/settings/vector_settings.h"
#include "model/vector/compiler/listing.h"

namespace davsim::model {

struct TensorCall {
    std::vector<VectorCode> functions;
    std::vector<uint64_t> scalar_reads = {};  // of UB, since the call before
    bool starts_iteration = false;            // of a scalar loop
};

struct RegisterFunction {
    Cycles cycles = 0;
    uint32_t loops = 0;  // in its source, where a scalar loop's iterations share theirs
    bool has_barriers = false;
    bool computes_again = false;  // values of an earlier loop
};

// Whether anything after the calls reads these bytes of UB.
using IsReadLater = std::function<bool(uint64_t address, uint64_t bytes)>;

// Calls over the same elements share a loop, and pass their values in registers. A later loop gets a value through UB,
// behind a barrier, or computes it again if that is about as fast. Stores that nothing reads go.
RegisterFunction as_register_function(std::span<const TensorCall> calls, const IsReadLater& is_read_later,
                                      const VectorSettings& settings);

}  // namespace davsim::model
