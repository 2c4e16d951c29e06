// Arrays of numbers as cases give them and kernels leave them: row-major and little-endian.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "davsim/encoding.h"

namespace davsim::data {

using Shape = std::vector<uint64_t>;

// The shape counts elements, so two 4-bit ones take a byte, the first in its low half.
struct Tensor {
    isa::Type type = isa::Type::None;
    Shape shape;
    std::vector<std::byte> bytes;
};

// Takes NumPy's, ml_dtypes' and davsim's names: "float32", "bfloat16", "float8_e4m3fn", "f32", "fp16", "e2m1".
std::optional<isa::Type> type_named(std::string_view name);
std::string name_of(isa::Type type);
// For a message about a name that is none of them.
std::string type_names();

// Throws BadInput if the size overflows.
uint64_t bytes_of(isa::Type type, const Shape& shape);

// Element `index` of packed bytes. 64-bit integers may lose their low bits.
double value_at(isa::Type type, std::span<const std::byte> bytes, uint64_t index);
// Rounds to the nearest value that the type has.
void set_value(isa::Type type, std::span<std::byte> bytes, uint64_t index, double value);

}  // namespace davsim::data
