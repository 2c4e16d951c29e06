// SIMT code is not simulated. The compiler skips the bodies of its functions, and starting one is a finding. These are
// the names that their declarations and their launches need.
#pragma once

#include <davsim/intrinsics/issue.h>

namespace cce {

struct dim3 {
    constexpr dim3(uint32_t along_x = 1, uint32_t along_y = 1, uint32_t along_z = 1)
        : x(along_x), y(along_y), z(along_z) {}

    uint32_t x, y, z;
};

template <auto Function, typename... Operands>
DAVSIM_INTRINSIC void async_invoke(dim3, Operands...) {
    davsim_unsupported(nullptr, "SIMT code");
}

}  // namespace cce

inline constexpr int warpSize = 32;

namespace davsim {

template <typename T, int Count>
struct ShortVector {
    T elements[Count];
};

// A kernel that reads its thread's place is SIMT code, though nothing else may say so.
struct ThreadPlace {
    struct Coordinate {
        DAVSIM_INTRINSIC operator uint32_t() const { davsim_unsupported(nullptr, "SIMT code"); }
    };
    Coordinate x, y, z;
};

}  // namespace davsim

inline constexpr davsim::ThreadPlace threadIdx{}, blockDim{}, blockIdx{}, gridDim{};

using int1 = davsim::ShortVector<int, 1>;
using int2 = davsim::ShortVector<int, 2>;
using int3 = davsim::ShortVector<int, 3>;
using int4 = davsim::ShortVector<int, 4>;
using long1 = davsim::ShortVector<long, 1>;
using long2 = davsim::ShortVector<long, 2>;
using long3 = davsim::ShortVector<long, 3>;
using long4 = davsim::ShortVector<long, 4>;
using float1 = davsim::ShortVector<float, 1>;
using float2 = davsim::ShortVector<float, 2>;
using float3 = davsim::ShortVector<float, 3>;
using float4 = davsim::ShortVector<float, 4>;
using half2 = davsim::ShortVector<half, 2>;
using bfloat16x2_t = davsim::ShortVector<bfloat16_t, 2>;
