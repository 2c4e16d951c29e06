// Elements as the bits that are stored.
#pragma once

#include "isa/formats/types.h"
#include "tools/data/tensor.h"

namespace davsim::data {

// Integers, with int4 among them.
inline bool is_whole(isa::Type type) { return isa::is_integer(type) || type == isa::Type::S4; }
inline bool is_signed_whole(isa::Type type) { return isa::is_signed_integer(type) || type == isa::Type::S4; }

uint64_t code_at(isa::Type type, std::span<const std::byte> bytes, uint64_t index);
// Keeps as many low bits of `code` as the type has.
void set_code(isa::Type type, std::span<std::byte> bytes, uint64_t index, uint64_t code);

// The code of a signed integer, with its sign extended.
int64_t signed_value(isa::Type type, uint64_t code);
double value_of(isa::Type type, uint64_t code);

// Throws BadInput if the count overflows.
uint64_t elements_of(const Shape& shape);
// Such as "[2, 3]".
std::string text_of(const Shape& shape);

}  // namespace davsim::data
