// Sums up the loads, stores and barriers of a vector function.
#pragma once

#include <cstdint>
#include <span>

#include "model/observers/tracing/vector_trace.h"

namespace davsim::model {

struct UbEvent {
    uint8_t access = 0;  // such as isa::kVectorLoad, or 0 for a barrier
    isa::Barrier barrier = {};
    uint32_t base = 0;
    std::span<const ByteRange> ranges = {};  // for a load, only the bytes that are used
    const isa::Site* site = nullptr;
};

// The reads, writes and hazards of events that are in program order.
VectorAccesses accesses_of(std::span<const UbEvent> events);

}  // namespace davsim::model
