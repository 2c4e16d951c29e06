// Turns the numbers of a case file into bytes of a given type.
#pragma once

#include "tools/case/node.h"
#include "tools/data/tensor.h"

namespace davsim::cases {

// Refuses a name that is no type's. `place` is where it stands.
isa::Type type_at(const Node& place, const std::string& name);

// Sets element `index`. Floats are rounded, and a value outside the type's range is refused.
void put_number(const Node& value, isa::Type type, std::span<std::byte> bytes, uint64_t index);

// Of lists to any depth.
data::Shape shape_of(const Node& values);

// A number, or lists of them to any depth, in row-major order.
data::Tensor tensor_of(const Node& values, isa::Type type);

}  // namespace davsim::cases
