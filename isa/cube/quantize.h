// The arithmetic of Fixpipe: ReLU, scaling and conversion, on one column of fractals.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "isa/formats/float_layout.h"

namespace davsim::isa {

enum class Relu : uint8_t { Off, Plain, Leaky };

struct Quantization {
    Type from = Type::None;
    Type to = Type::None;  // S8 stands for both 8-bit integers, since each parameter says which
    bool scaled = false;
    Relu relu = Relu::Off;
    float negative_scale = 0;  // replaces the scale for Relu::Leaky
    Narrowing narrowing{};
    float ceiling = std::numeric_limits<float>::infinity();  // of a clipped ReLU, for 8-bit integers and f16
};

// A scale is an f32 without the low bits of its mantissa.
inline constexpr uint32_t kScaleMask = 0xFFFFE000;

// One for each column of a fractal.
using QuantParameters = std::array<uint64_t, 16>;

// Converts rows of 16 values, `stride` bytes apart, into contiguous rows of the output type. S4 takes a byte each.
void quantize(const Quantization& how, const QuantParameters& parameters, const std::byte* from, size_t rows,
              size_t stride, std::byte* to);

}  // namespace davsim::isa
