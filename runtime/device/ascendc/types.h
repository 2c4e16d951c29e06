// The names, constants and traits that every part of Ascend C uses.
#pragma once

#include <davsim/language/types.h>

#include <cstdint>
#include <type_traits>

#define GM_ADDR __gm__ uint8_t*

using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e5m2_t = float8_e5m2_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;

namespace AscendC {

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;

}  // namespace AscendC

// The type of core that this pass of the compiler is for.
#ifdef __DAV_CUBE__
inline constexpr int32_t g_coreType = AscendC::AIC;
#elif defined(__DAV_VEC__)
inline constexpr int32_t g_coreType = AscendC::AIV;
#else
inline constexpr int32_t g_coreType = AscendC::MIX;
#endif

// Written as `if ASCEND_IS_AIC { ... }`.
#define ASCEND_IS_AIC constexpr(g_coreType == ::AscendC::AIC)
#define ASCEND_IS_AIV constexpr(g_coreType == ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != ::AscendC::AIV)

namespace AscendC {

// Kernels mix these with their own integers in templates, so the types matter.
inline constexpr uint16_t ONE_BLK_SIZE = 32;
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr int32_t BLOCK_CUBE = 16;
inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr uint8_t MAX_REPEAT_TIMES = 255;
inline constexpr uint32_t VECTOR_REG_WIDTH = 256;

inline constexpr uint32_t TOTAL_UB_SIZE = davsim::kUsableUbBytes;
inline constexpr uint32_t TOTAL_L1_SIZE = 512 * 1024;
inline constexpr uint32_t TOTAL_L0A_SIZE = 64 * 1024;
inline constexpr uint32_t TOTAL_L0B_SIZE = 64 * 1024;
inline constexpr uint32_t TOTAL_L0C_SIZE = 256 * 1024;

enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
    CAST_HYBRID,
    UNKNOWN = 255,  // in a CastTrait whose conversion does not round
};

// What a buffer is for, which decides the memory that it is in.
enum class TPosition : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

__aicore__ constexpr Hardware GetPhyType(TPosition position) {
    switch (position) {
        case TPosition::GM:
        case TPosition::SPM:
        case TPosition::CO2: return Hardware::GM;
        case TPosition::VECIN:
        case TPosition::VECOUT:
        case TPosition::VECCALC: return Hardware::UB;
        case TPosition::A1:
        case TPosition::B1:
        case TPosition::C1:
        case TPosition::TSCM: return Hardware::L1;
        case TPosition::A2: return Hardware::L0A;
        case TPosition::B2: return Hardware::L0B;
        case TPosition::CO1: return Hardware::L0C;
        case TPosition::C2: return Hardware::BIAS;
        case TPosition::C2PIPE2GM: return Hardware::FIXBUF;
        default: return Hardware::MAX;
    }
}

template <typename A, typename B>
struct IsSameType : std::is_same<A, B> {};

template <bool Condition, typename IfTrue, typename IfFalse>
struct Conditional : std::conditional<Condition, IfTrue, IfFalse> {};

template <typename T, typename... Choices>
__aicore__ constexpr bool SupportType() {
    return (std::is_same_v<T, Choices> || ...);
}

// The element type of a tensor of T.
template <typename T>
using PrimT = T;

__aicore__ constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
__aicore__ constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
__aicore__ constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }

namespace detail {

using davsim::kIsFp4;

// Sizes, offsets and counts are in fp4 values, of which a byte holds two.
template <typename T>
__aicore__ constexpr uint64_t bytes_of(uint64_t count) {
    return kIsFp4<T> ? count / 2 : count * sizeof(T);
}

template <typename T>
__aicore__ constexpr uint64_t count_of(uint64_t bytes) {
    return kIsFp4<T> ? bytes * 2 : bytes / sizeof(T);
}

__aicore__ constexpr uint32_t divide_up(uint32_t value, uint32_t divisor) { return (value + divisor - 1) / divisor; }
__aicore__ constexpr uint32_t round_up(uint32_t value, uint32_t step) { return divide_up(value, step) * step; }

}  // namespace detail
}  // namespace AscendC
