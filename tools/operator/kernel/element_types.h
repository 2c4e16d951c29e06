// The C++ type by which a kernel knows the elements of a tensor.
#pragma once

#include <cstdint>

namespace davsim::op {

// `number` is that of a ge::DataType. A type that kernels cannot hold gets a name that nothing declares.
constexpr const char* kernel_type_of(int32_t number) {
    switch (number) {
        case 0: return "float";
        case 1: return "half";
        case 2: return "int8_t";
        case 3: return "int32_t";
        case 4: return "uint8_t";
        case 6: return "int16_t";
        case 7: return "uint16_t";
        case 8: return "uint32_t";
        case 9: return "int64_t";
        case 10: return "uint64_t";
        case 11: return "double";
        case 12: return "bool";
        case 16: return "complex64";
        case 27: return "bfloat16_t";
        case 29: return "AscendC::int4b_t";
        case 30: return "AscendC::uint1b_t";
        case 31: return "AscendC::int2b_t";
        case 33: return "complex32";
        case 34: return "hifloat8_t";
        case 35: return "fp8_e5m2_t";
        case 36: return "fp8_e4m3fn_t";
        case 37: return "fp8_e8m0_t";
        case 40: return "fp4x2_e2m1_t";
        case 41: return "fp4x2_e1m2_t";
        default: return "type_that_kernels_lack";
    }
}

}  // namespace davsim::op
