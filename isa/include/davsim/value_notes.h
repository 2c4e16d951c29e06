// How integers that wrap and unset variables are found without changing a kernel's code, whose scalar work is counted.
//
// The compiler gives a kernel a shadow: its scalar code alone, with a tag beside each value that says where the value
// went wrong. The kernel notes whatever it learns from outside, and afterwards the shadow runs on those inputs. Like
// calls.h, this header is only ever added to.
#pragma once

#include <cstddef>
#include <cstdint>

#include "davsim/site.h"

namespace davsim::isa {

// What a kernel tells davsim_value_note, with the words that follow.
enum class ValueNote : uint32_t {
    Shadow,  // a block starts: its ShadowProgram, and the bytes of that program's variables
    Word,    // an argument, a special register or the result of an atomic access: its bits
    Read,    // a scalar read: the address read, or 0 for an argument; where the bytes are now; and their count
};

// What a shadow asks of the simulator, with its operands.
enum class ShadowCall : uint32_t {
    Stop,     // it can follow the kernel no further; this does not return
    Word,     // gives the next noted word
    Move,     // to, from, bytes, and the options below
    Fill,     // to, byte, bytes, and the byte's tag
    Declare,  // gives the tag of a new variable's bytes
    Wrap,     // an Arithmetic, the bits of its result, the exact result and the operands' tag; gives the result's tag
    Use,      // a ValueUse, and the tag of what is used
};

inline constexpr uint64_t kMoveIsNoted = 1;    // the kernel noted what it read
inline constexpr uint64_t kMoveMustBeSet = 2;  // if it leaves the shadow's variables

using ShadowService = uint64_t (*)(const Site* site, void* run, ShadowCall call, uint64_t a, uint64_t b, uint64_t c,
                                   uint64_t d);
// `frame` has room for its variables, and then as much again for a tag for each byte. It stops once its loops have
// gone round `rounds` times.
using ShadowProgram = void (*)(void* run, ShadowService service, std::byte* frame, uint64_t rounds);

enum class Arithmetic : uint32_t { Narrowing, Signed, UnsignedSum, UnsignedDifference, UnsignedProduct };

enum class ValueUse : uint32_t {
    Transfer,       // an address, length, count or stride of an instruction
    ScalarAddress,  // of a scalar access
    LoopBound,
    Branch,
    Operand,  // any other of an instruction
    Stored,   // by scalar code, to UB or GM
};

// A tag's top two bits are its grade, and the rest number its origin from 1. Tag 0 is that of a sound value. Where
// values meet, the greater tag wins.
using Tag = uint8_t;

enum class Grade : Tag {
    TopBitSet = 0x00,  // it is right unless it is read as signed
    Negative = 0x40,   // it is right only if it is read as signed
    Wrapped = 0x80,
    Unset = 0xC0,
};

inline constexpr Tag kOriginMask = 0x3F;
// Of a hash or a random number, which is meant to wrap.
inline constexpr Tag kScrambled = static_cast<Tag>(Grade::Wrapped) | kOriginMask;

constexpr Grade grade_of(Tag tag) { return static_cast<Grade>(tag & ~kOriginMask); }
constexpr Tag with_grade(Tag tag, Grade grade) { return (tag & kOriginMask) | static_cast<Tag>(grade); }

}  // namespace davsim::isa
