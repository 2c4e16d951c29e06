// The form of a vector instruction: which one it is, with its types and options, but without its operands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "davsim/encoding.h"

namespace davsim::isa {

inline uint64_t form_of(const VectorInstruction& instruction) {
    uint64_t form = 0;
    static_assert(offsetof(VectorInstruction, a) == sizeof form);
    std::memcpy(&form, &instruction, sizeof form);
    return form;
}

}  // namespace davsim::isa
