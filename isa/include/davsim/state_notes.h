// What a program tells the checks about its use of CTRL and the vector mask, through davsim_state_note. The numbers
// are as fixed as those in encoding.h. This header is C++17, because kernels include it.
#pragma once

#include <cstdint>

namespace davsim::isa {

// The comments give each note's words.
enum class StateNote : uint32_t {
    KeepsCtrlBits,    // the bits that the next write of CTRL only copies from a read of it
    TestsMaskMode,    // a call chooses its way by CTRL[56]
    ReadsMask,        // the SpecialRegister of the half that a call reads
    CallsWithNumber,  // the mask and the repeats that a call is given, where the mask is a number of elements
    CallsWithBits,    // the same, where it is the first word of an array
    MaskIsCount,      // the next mask is meant for counter mode
    MaskIsLanes,      // the next mask is meant for normal mode
};

}  // namespace davsim::isa
