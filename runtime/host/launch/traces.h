// The traces that each thread has asked of its next launch.
#pragma once

#include "model/observers/origins/trace_request.h"

namespace davsim::host {

// For davsim's own host programs, which know their tensors' names.
void trace_next_launch(model::TraceRequest request);

model::TraceRequest take_trace_request();

}  // namespace davsim::host
