// Which bytes of a vector instruction's results depend on which bytes of its operands.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "isa/vector/semantics/call.h"

namespace davsim::isa {

// Nothing is the source of a constant that is stored.
enum class Port : uint8_t { A, B, C, Mask, Result, SecondResult, Ub, Nothing };

using Ports = uint8_t;
constexpr Ports bit_of(Port port) { return 1U << static_cast<int>(port); }

// `bytes` bytes for each element, from `offset` on and `stride` apart.
struct Elements {
    Port port;
    uint32_t offset;
    uint32_t bytes;
    uint32_t stride;

    uint32_t at(uint32_t element) const { return offset + element * stride; }
    bool operator==(const Elements&) const = default;
};

// Each of `count` elements of `to` depends on the same element of `from`.
struct Flow {
    enum class Kind : uint8_t {
        Move,     // byte for byte, unchanged
        Bitwise,  // byte for byte
        Mix,      // every byte on every byte
    };

    Elements to;
    Elements from;
    uint32_t count;
    Kind kind;

    bool operator==(const Flow&) const = default;
};

// A byte of a result register that no flow reaches is a constant. A mask flows into every lane that it governs, active
// or not, so the bytes that a store writes are those that a flow from any other port reaches.
struct Flows {
    std::vector<Flow> list;
    uint32_t base = 0;   // where offsets in UB count from, so that the iterations of a loop have equal flows
    Ports steering = 0;  // the operands whose values, as masks or indices, chose these flows
};

// AR moves that of a vstur or a vstar on.
inline uint32_t base_of_flows(const Call& call) {
    return std::min<uint64_t>(call.instruction->address / kBlockBytes * kBlockBytes, call.ub.size());
}

// With Any, the flows of an instruction that does not access UB cover all that it could do under any mask.
enum class MaskValue { Actual, Any };

// For an instruction that has executed without a fault. It replaces what `flows` held.
void find_flows(const Call& call, MaskValue mask, Flows& flows);

}  // namespace davsim::isa
