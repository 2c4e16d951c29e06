// Where an instruction stands in the user's source. The compiler emits these as constants, so the layout is fixed.
#pragma once

#include <cstdint>

namespace davsim::isa {

struct Site {
    const char* file;
    const char* function;
    const Site* caller;  // the next frame outwards, or null in the kernel itself
    uint32_t line;
    uint32_t column;
};

}  // namespace davsim::isa
