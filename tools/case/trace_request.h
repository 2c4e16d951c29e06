// How `davsim run` and Python tell the host program of a launch what to trace.
#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "model/observers/origins/trace_request.h"

namespace davsim::cases {

// Each of its "tensors" has a "region" and an "offset" in it, a "name", "type" and "shape", and "is_input". Each of its
// "elements" is the index of a tensor and a row-major offset in that. `regions` has their addresses in GM.
model::TraceRequest read_trace_request(const nlohmann::json& request, std::span<void* const> regions);

}  // namespace davsim::cases
