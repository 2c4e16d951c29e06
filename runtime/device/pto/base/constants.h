// Qualifiers, sizes and option types that PTO kernels name.
#pragma once

#include <cstddef>
#include <cstdint>

#define AICORE __aicore__
#define PTO_INTERNAL AICORE inline __attribute__((always_inline))
#define PTO_INST PTO_INTERNAL

namespace pto {

// In place of an extent or a stride that is given at run time.
inline constexpr int DYNAMIC = -1;

inline constexpr int REPEAT_BYTE = 256;  // one vector register
inline constexpr int BLOCK_BYTE_SIZE = 32;
inline constexpr int BLOCK_SIZE = BLOCK_BYTE_SIZE;
inline constexpr int C0_SIZE_BYTE = 32;  // one row of a fractal
inline constexpr int FRACTAL_NZ_ROW = 16;
inline constexpr int CUBE_BLOCK_SIZE = FRACTAL_NZ_ROW * C0_SIZE_BYTE;

enum class RoundMode { CAST_NONE, CAST_RINT, CAST_ROUND, CAST_FLOOR, CAST_CEIL, CAST_TRUNC, CAST_ODD };
enum class SaturationMode { ON, OFF };

enum class QuantType { MXFP8, MXFP4_E2M1, INT8_SYM, INT8_ASYM };
enum class QuantScaleAlg { OCP, NV };

// The unit flag, with which M and FIX hand over an Acc tile block by block. Numbered like the instructions' operand.
enum class AccPhase : uint8_t { Unspecified = 0, Partial = 2, Final = 3 };
enum class STPhase : uint8_t { Unspecified = 0, Partial = 2, Final = 3 };

enum class ReluPreMode : uint8_t { NoRelu, NormalRelu };
enum class AccToVecMode : uint8_t { SingleModeVec0, SingleModeVec1, DualModeSplitM, DualModeSplitN };
enum class AtomicType : uint8_t { AtomicNone, AtomicAdd };

enum class DivAlgorithm { DEFAULT, HIGH_PRECISION };
enum class ExpAlgorithm { DEFAULT, HIGH_PRECISION };
enum class LogAlgorithm { DEFAULT, HIGH_PRECISION };
enum class RecipAlgorithm { DEFAULT, HIGH_PRECISION };
enum class RsqrtAlgorithm { DEFAULT, HIGH_PRECISION };
enum class SqrtAlgorithm { DEFAULT, HIGH_PRECISION };

AICORE constexpr uint32_t CeilDivision(uint32_t count, uint32_t divisor) {
    return divisor == 0 ? 0 : (count + divisor - 1) / divisor;
}

}  // namespace pto
