// Prints what a kernel dumps, in the form that the vendor's runtime does.
#pragma once

#include <cstdint>

#include "model/hardware/scalar/processor.h"

namespace davsim::host {

struct Dump {
    isa::Type type;  // None for f64
    uint32_t label;
    uint32_t count;  // of elements
};

// These throw isa::Fault.
void dump_memory(model::Processor& processor, isa::Space memory, uint64_t address, const Dump& dump);
void dump_register(model::Processor& processor, isa::Value handle, const Dump& dump);

}  // namespace davsim::host
