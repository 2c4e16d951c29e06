// The arithmetic of Mmad, on operands as they lie in L0.
#pragma once

#include <cstddef>
#include <cstdint>

#include "davsim/encoding.h"

namespace davsim::isa {

inline constexpr uint32_t kScaleGroup = 32;  // elements along k that share an MX scale

// A, or B transposed: `rows` rows of k elements, cut into columns of 32-byte blocks.
struct Factor {
    Type type = Type::None;
    uint32_t rows = 0;
    uint32_t pitch = 0;        // bytes from one column of blocks to the next
    uint32_t scale_pitch = 0;  // bytes from one pair of a row's scales to the next
    const std::byte* data = nullptr;
    const std::byte* scales = nullptr;  // null without MX

    // Scales lie in blocks of 16 rows by two groups, and a band of 16 rows is contiguous.
    size_t scale_offset(uint32_t k, uint32_t row, uint32_t group) const {
        return size_t{row} / 16 * 16 * (k / kScaleGroup) + size_t{row} % 16 * 2 + size_t{group} / 2 * scale_pitch +
               group % 2;
    }
};

struct Product {
    Factor a, b;
    uint32_t k = 0;
    bool hf32 = false;
    bool hf32_ties_to_zero = false;
    bool saturate = false;
};

// Adds the product to the whole fractals at `c`. Each float takes its terms one by one in the order of k, and every
// product and sum is rounded to f32. An integer takes their exact total, saturating.
void accumulate(const Product& product, std::byte* c);

}  // namespace davsim::isa
