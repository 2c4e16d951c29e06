// Traces a vector function ahead of its data, which may still be on its way on another thread.
#pragma once

#include "model/observers/tracing/vector_trace.h"

namespace davsim::model {

// Runs the program on scratch memory. True if it has neither faulted nor let data steer it, so that the trace holds for
// any contents of UB. The trace must carry no marks.
bool trace_without_data(const isa::VectorProgram& program, isa::Ctrl ctrl, uint32_t ub_bytes, VectorTrace& trace);

}  // namespace davsim::model
