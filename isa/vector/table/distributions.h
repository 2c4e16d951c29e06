// How many UB bytes each distribution of vlds and vsts covers, and how its address must be aligned.
#pragma once

#include <cstdint>
#include <string_view>

#include "davsim/encoding.h"

namespace davsim::isa {

// All zero for an unknown distribution.
struct Extent {
    uint32_t bytes = 0;
    uint32_t alignment = 0;
    std::string_view name;  // as kernels spell it
};

constexpr Extent extent_of(LoadDistribution distribution) {
    using enum LoadDistribution;
    switch (distribution) {
        case Normal: return {256, 32, "NORM"};
        case BroadcastB8: return {1, 1, "BRC_B8"};
        case BroadcastB16: return {2, 2, "BRC_B16"};
        case BroadcastB32: return {4, 4, "BRC_B32"};
        case UpsampleB8: return {128, 32, "US_B8"};
        case UpsampleB16: return {128, 32, "US_B16"};
        case DownsampleB8: return {512, 32, "DS_B8"};
        case DownsampleB16: return {512, 32, "DS_B16"};
        case DeinterleaveBlocks: return {512, 32, "BDINTLV"};
        case DeinterleaveB8: return {512, 32, "DINTLV_B8"};
        case DeinterleaveB16: return {512, 32, "DINTLV_B16"};
        case DeinterleaveB32: return {512, 32, "DINTLV_B32"};
        case UnpackB8: return {128, 32, "UNPK_B8"};
        case UnpackB16: return {128, 32, "UNPK_B16"};
        case UnpackB32: return {128, 32, "UNPK_B32"};
        case Unpack4B8: return {64, 32, "UNPK4_B8"};
        case Block: return {32, 32, "BLK"};
        case ElementToBlockB16: return {16, 16, "E2B_B16"};
        case ElementToBlockB32: return {32, 32, "E2B_B32"};
    }
    return {};
}

constexpr Extent extent_of(StoreDistribution distribution) {
    using enum StoreDistribution;
    switch (distribution) {
        case NormalB8: return {256, 32, "NORM_B8"};
        case NormalB16: return {256, 32, "NORM_B16"};
        case NormalB32: return {256, 32, "NORM_B32"};
        case FirstB8: return {1, 1, "ONEPT_B8"};
        case FirstB16: return {2, 2, "ONEPT_B16"};
        case FirstB32: return {4, 4, "ONEPT_B32"};
        case PackB16: return {128, 32, "PK_B16"};
        case PackB32: return {128, 32, "PK_B32"};
        case PackB64: return {128, 32, "PK_B64"};
        case Pack4B32: return {64, 32, "PK4_B32"};
        case InterleaveB8: return {512, 32, "INTLV_B8"};
        case InterleaveB16: return {512, 32, "INTLV_B16"};
        case InterleaveB32: return {512, 32, "INTLV_B32"};
    }
    return {};
}

}  // namespace davsim::isa
