// The device's number types and registers.
#pragma once

#include <davsim/encoding.h>
#include <davsim/language/qualifiers.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

using half = _Float16;
using float16_t = half;
using bfloat16_t = __bf16;
using float32_t = float;

// Enums, because Clang cannot assign a struct from one address space to another.
enum float8_e4m3_t : uint8_t {};
enum float8_e5m2_t : uint8_t {};
enum float8_e8m0_t : uint8_t {};
enum hifloat8_t : uint8_t {};
enum float4_e2m1x2_t : uint8_t {};
enum float4_e1m2x2_t : uint8_t {};
enum hifloat4x2_t : uint8_t {};
enum int4x2_t : uint8_t {};

namespace davsim {

struct PredicateTag;
struct AlignTag;

// A predicate has a bit for each byte of a vector, and an unaligned access holds back one block.
template <typename T>
inline constexpr size_t kRegisterSize = isa::kRegisterBytes;
template <>
inline constexpr size_t kRegisterSize<PredicateTag> = isa::kRegisterBytes / 8;
template <>
inline constexpr size_t kRegisterSize<AlignTag> = isa::kBlockBytes;

// Never used. The compiler drops copies of it by its name, which the optimiser would not keep with a single member.
template <size_t Bytes>
struct RegisterFiller {
    uint32_t first;
    uint8_t rest[Bytes - sizeof(uint32_t)];
};

// A register names a value that the V pipe computes later, and has the size of the chip's. Libraries cast references
// between register types, so all begin alike.
template <typename T>
struct Register {
    DAVSIM_INTRINSIC Register() {}  // `= default` would have Register{} clear the filler
    // A cast keeps the bits.
    template <typename U>
    DAVSIM_INTRINSIC explicit Register(Register<U> other) : value(other.value) {}

    isa::Value value = isa::kUnwritten;
    RegisterFiller<kRegisterSize<T> - sizeof(isa::Value)> filler;
};

template <typename T>
constexpr isa::Type type_of() {
    using isa::Type;
    if constexpr (std::is_same_v<T, float>) return Type::F32;
    if constexpr (std::is_same_v<T, half>) return Type::F16;
    if constexpr (std::is_same_v<T, bfloat16_t>) return Type::BF16;
    if constexpr (std::is_same_v<T, float8_e4m3_t>) return Type::E4M3;
    if constexpr (std::is_same_v<T, float8_e5m2_t>) return Type::E5M2;
    if constexpr (std::is_same_v<T, float8_e8m0_t>) return Type::E8M0;
    if constexpr (std::is_same_v<T, hifloat8_t>) return Type::HiF8;
    if constexpr (std::is_same_v<T, float4_e2m1x2_t>) return Type::E2M1;
    if constexpr (std::is_same_v<T, float4_e1m2x2_t>) return Type::E1M2;
    if constexpr (std::is_same_v<T, int4x2_t>) return Type::S4;
    if constexpr (sizeof(T) == 1) return std::is_signed_v<T> ? Type::S8 : Type::U8;
    if constexpr (sizeof(T) == 2) return std::is_signed_v<T> ? Type::S16 : Type::U16;
    if constexpr (sizeof(T) == 4) return std::is_signed_v<T> ? Type::S32 : Type::U32;
    return std::is_signed_v<T> ? Type::S64 : Type::U64;
}

template <typename T>
inline constexpr bool kIsFp4 = isa::is_fp4(type_of<T>());

// Libraries wrap registers in classes that convert to them, and template deduction does not see through a conversion.
// Overload resolution does, so there is one overload for each element type.
template <typename T>
struct RegisterMatch {
    static T match(const Register<T>&);
};
template <typename... Ts>
struct RegisterMatches : RegisterMatch<Ts>... {
    using RegisterMatch<Ts>::match...;
};
using AnyRegister = RegisterMatches<uint8_t, int8_t, uint16_t, int16_t, uint32_t, int32_t, uint64_t, int64_t, half,
                                    bfloat16_t, float, float8_e4m3_t, float8_e5m2_t, float8_e8m0_t, hifloat8_t,
                                    float4_e2m1x2_t, float4_e1m2x2_t, int4x2_t>;

// The element type of a vector register or of a wrapper of one.
template <typename R>
using ElementOf = decltype(AnyRegister::match(std::declval<R&>()));
template <typename R>
using RegisterOf = Register<ElementOf<R>>;
template <typename R>
inline constexpr isa::Type kTypeOf = type_of<ElementOf<R>>();

}  // namespace davsim

// Makes a constant of a struct from its bytes, as for tiling data that is known when the kernel is compiled.
template <typename T>
DAVSIM_INTRINSIC constexpr T convert_from_bytes(const uint8_t* bytes) {
    struct {
        uint8_t bytes[sizeof(T)];
    } copy{};
    __builtin_memcpy(copy.bytes, bytes, sizeof(T));
    return __builtin_bit_cast(T, copy);
}

inline constexpr uint32_t CCE_VL = davsim::isa::kRegisterBytes;
inline constexpr uint32_t ELE_CNT_B8 = CCE_VL;
inline constexpr uint32_t ELE_CNT_B16 = CCE_VL / 2;
inline constexpr uint32_t ELE_CNT_B32 = CCE_VL / 4;

using vector_u8 = davsim::Register<uint8_t>;
using vector_s8 = davsim::Register<int8_t>;
using vector_u16 = davsim::Register<uint16_t>;
using vector_s16 = davsim::Register<int16_t>;
using vector_u32 = davsim::Register<uint32_t>;
using vector_s32 = davsim::Register<int32_t>;
using vector_u64 = davsim::Register<uint64_t>;
using vector_s64 = davsim::Register<int64_t>;
using vector_f16 = davsim::Register<half>;
using vector_bf16 = davsim::Register<bfloat16_t>;
using vector_f32 = davsim::Register<float>;
using vector_f8e4m3 = davsim::Register<float8_e4m3_t>;
using vector_f8e5m2 = davsim::Register<float8_e5m2_t>;
using vector_f8e8m0 = davsim::Register<float8_e8m0_t>;
using vector_hif8 = davsim::Register<hifloat8_t>;
using vector_f4e2m1x2 = davsim::Register<float4_e2m1x2_t>;
using vector_f4e1m2x2 = davsim::Register<float4_e1m2x2_t>;
using vector_s4x2 = davsim::Register<int4x2_t>;

using vector_bool = davsim::Register<davsim::PredicateTag>;
using vector_align = davsim::Register<davsim::AlignTag>;
