// Prints what a kernel dumps, in the form that the vendor's runtime does.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "model/hardware/scalar/processor.h"

namespace davsim::host {

struct Dump {
    uint32_t type;  // as davsim_dump takes it
    uint32_t label;
    uint32_t count;  // of elements
    std::span<const uint32_t> shape = {};
};

// As in "[AIV Block 3/8] ". Cores of one type are counted, so a mixed kernel may have two vector cores for each block.
std::string heading_of(model::Processor& processor);

// These throw isa::Fault.
void dump_memory(model::Processor& processor, isa::Space memory, uint64_t address, const Dump& dump);
void dump_register(model::Processor& processor, isa::Value handle, const Dump& dump);

}  // namespace davsim::host
