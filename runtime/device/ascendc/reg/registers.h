// Register types, and the options that calls of several kinds share.
#pragma once

#include <ascendc/types.h>

namespace AscendC {
namespace Reg {

// Most calls take their element types as leading template arguments. The registers decide, so these go unnamed.
struct DefaultType {};

struct RegTrait {
    int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1};
inline constexpr RegTrait RegTraitNumTwo{2};

template <typename T, const RegTrait& Trait = RegTraitNumOne>
struct RegTensor : davsim::Register<std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>> {
    static_assert(Trait.REG_NUM == 1, "the bundled Ascend C has no register pairs (RegTraitNumTwo)");
    using ActualT = T;
};

using MaskReg = vector_bool;
using UnalignReg = vector_align;
using UnalignRegForLoad = vector_align;
using UnalignRegForStore = vector_align;

// Numbered like the intrinsics' options.
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class HighLowPart { LOWEST, HIGHEST };

}  // namespace Reg

namespace MicroAPI = Reg;

namespace detail {

template <typename T>
inline constexpr uint32_t kLanes = CCE_VL / sizeof(T);

template <size_t Bytes>
using Unsigned = std::conditional_t<Bytes == 1, uint8_t, std::conditional_t<Bytes == 2, uint16_t, uint32_t>>;

// The intrinsics' option that has the same number as `Choice`.
template <typename Enum, auto Choice>
inline constexpr davsim::Encoded<Enum, Choice> kOption;

// Intrinsics skip an option of a type that they do not know.
inline constexpr davsim::Option<0> kNoOption;

template <Reg::MaskMergeMode Merge>
inline constexpr auto kMode = kOption<Mode, Merge>;

// The same register, read as lanes of another type.
template <typename To, typename From>
__simd_callee__ inline Reg::RegTensor<To>& as(Reg::RegTensor<From>& reg) {
    return reinterpret_cast<Reg::RegTensor<To>&>(reg);
}

template <typename T, typename Choice>
__aicore__ constexpr Choice by_width(Choice b8, Choice b16, Choice b32) {
    return sizeof(T) == 1 ? b8 : sizeof(T) == 2 ? b16 : b32;
}

}  // namespace detail
}  // namespace AscendC
