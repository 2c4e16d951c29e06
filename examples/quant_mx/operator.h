// One use of the QuantMX operator: its shapes, types and modes, and the rules that they must keep.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "../support/float_format.h"
#include "../support/mx_reference.h"

namespace quant_mx {

inline constexpr size_t kMostRank = 4;
inline constexpr uint32_t kMostElements = 1U << 28;
inline constexpr uint32_t kMxPair = 2 * example::kMxGroup;  // scales are addressed in pairs

enum class Source { Fp32, Bf16, Fp16 };
enum class Element { E4m3, E2m1 };

using Extents = std::vector<uint32_t>;

struct Operator {
    Extents shape;
    Extents view;  // cuts the tensor
    Extents tile;  // cuts each view
    Source from;
    Element to;
    example::ScaleRule rule;
    bool by_columns;  // axis -2
    bool performance_mode;

    // The first rule that is broken, in the words of the command line. The rest may be used only if there is none.
    std::optional<std::string> broken_rule() const;

    const example::FloatFormat& source_format() const;
    const example::FloatFormat& element_format() const { return to == Element::E4m3 ? example::kE4m3 : example::kE2m1; }
    uint32_t source_bytes() const { return from == Source::Fp32 ? 4 : 2; }

    size_t size() const;
};

// Runs the operator on `blocks` vector cores. `x` is the tensor's bytes, in row-major order.
example::MxMatrix run(const Operator& op, const std::vector<uint8_t>& x, uint32_t blocks);

}  // namespace quant_mx
