// What a host asks to have traced in one launch.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "davsim/encoding.h"

namespace davsim::model {

// An allocation, as its host knows it.
struct NamedTensor {
    std::string name;
    uint64_t address = 0;
    isa::Type type = isa::Type::None;  // if it has none, its elements are whatever an instruction takes them for
    std::vector<uint64_t> shape = {};
    bool is_input = true;  // or else its bytes mean nothing until the launch writes them
};

struct TracedElement {
    uint64_t address;
    isa::Type type;
    bool is_second = false;  // of the two 4-bit elements in its byte
};

struct TraceRequest {
    std::vector<NamedTensor> tensors;
    std::vector<TracedElement> elements;
};

}  // namespace davsim::model
