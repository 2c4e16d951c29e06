// What the functions of this folder share: reading their arguments, and giving an answer or a refusal.
//
// Their figures are inferred from what the vendor's kernel code for this chip reads of a tiling and touches of its
// temporary space. That code works mostly in registers, so many fields of a tiling serve only older chips and stay 0.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <vector>

#include "graph/tensor.h"
#include "runtime/host/tiling/notes.h"

namespace davsim::tiling::calls {

constexpr uint64_t kBlockBytes = 32;
constexpr uint64_t kVectorBytes = 256;
constexpr uint64_t kFloatBytes = 4;
constexpr uint64_t kBlockFloats = kBlockBytes / kFloatBytes;
constexpr uint64_t kVectorFloats = kVectorBytes / kFloatBytes;
constexpr uint64_t kFractalSide = 16;

constexpr uint64_t pieces(uint64_t count, uint64_t piece) { return (count + piece - 1) / piece; }
constexpr uint64_t padded(uint64_t count, uint64_t piece) { return pieces(count, piece) * piece; }

// Bytes of temporary space: the least that gives right results, and the most that is of use.
struct Space {
    uint64_t min;
    uint64_t max = min;
};

// For a call that takes a buffer and never touches it. Programs hand the size to InitBuffer, which does not accept 0.
constexpr Space kUntouched{kBlockBytes};

// Space of `copies` times the input's bytes, plus `extra` bytes, is enough.
struct Factors {
    uint32_t copies;
    uint32_t extra;
};

// Programs divide by `copies`, so it is 1 and not 0.
constexpr Factors kUntouchedFactors{1, 0};

struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Each of these throws a Refusal for an argument that breaks a rule.
void require(bool holds, const std::string& rule);
void require_space(uint64_t given, uint64_t needed);
void require_type_size(uint32_t bytes, std::initializer_list<uint32_t> allowed = {1, 2, 4, 8});
uint32_t size_of(ge::DataType type);
// At most 2^32 - 1. A shape with no axes is a scalar.
uint64_t count_of(const ge::Shape& shape);
// The lengths of a shape that must have `rank` axes, none of them empty. `names` spells them for the message.
std::vector<uint32_t> axes_of(const ge::Shape& shape, size_t rank, const char* names);

// Each of these calls `compute`. After a refusal they print it, leave zeros and return false.
template <class Compute>
bool give_space(const char* function, uint32_t& max, uint32_t& min, Compute compute) try {
    const Space space = compute();
    require(space.min <= UINT32_MAX - kBlockBytes, "the temporary space would be over 4 GiB");
    min = padded(space.min, kBlockBytes);
    max = padded(std::clamp(space.max, space.min, UINT32_MAX - kBlockBytes), kBlockBytes);
    return true;
} catch (const Refusal& refusal) {
    max = min = 0;
    warn(function, refusal.what());
    return false;
}

template <class Compute>
void give_factors(const char* function, uint32_t& copies, uint32_t& extra, Compute compute) try {
    const Factors factors = compute();
    copies = factors.copies;
    extra = factors.extra;
} catch (const Refusal& refusal) {
    copies = extra = 0;
    warn(function, refusal.what());
}

template <class Tiling, class Fill>
bool give_tiling(const char* function, Tiling& tiling, Fill fill) try {
    tiling = {};
    fill();
    note_choice(std::string("the tiling from ") + function);
    return true;
} catch (const Refusal& refusal) {
    tiling = {};
    warn(function, refusal.what());
    return false;
}

// For the functions that return one of the two sizes.
template <class Compute>
Space space_or_zeros(const char* function, Compute compute) {
    uint32_t max = 0;
    uint32_t min = 0;
    give_space(function, max, min, compute);
    return {min, max};
}

inline Space untouched(const ge::Shape& shape, uint32_t type_size) {
    count_of(shape);
    require_type_size(type_size);
    return kUntouched;
}

}  // namespace davsim::tiling::calls
