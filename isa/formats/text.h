// Single elements, as people read them.
#pragma once

#include <cstdint>
#include <string>

#include "davsim/encoding.h"

namespace davsim::isa {

// The shortest text of the element's exact value as an integer or a float, such as "-3", "0.1" or "nan". Only as many
// low bits of `code` count as the type has. Without a type it is all of them, in hexadecimal.
std::string text_of(Type type, uint64_t code);

}  // namespace davsim::isa
