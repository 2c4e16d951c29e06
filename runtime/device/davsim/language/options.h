// The options of vector intrinsics. Each is an integral_constant of a global enum. Libraries cast their own enums
// to these, so the numbers are the vendor's.
#pragma once

#include <davsim/encoding.h>

#include <type_traits>

namespace davsim {

template <auto Choice>
using Option = std::integral_constant<decltype(Choice), Choice>;

// An option that has the same number in the instruction encoding.
template <typename Enum, auto Choice>
using Encoded = Option<static_cast<Enum>(Choice)>;

}  // namespace davsim

enum class Mode { Unknown, Merging, Zeroing };
inline constexpr davsim::Option<Mode::Unknown> MODE_UNKNOWN;
inline constexpr davsim::Option<Mode::Merging> MODE_MERGING;
inline constexpr davsim::Option<Mode::Zeroing> MODE_ZEROING;

enum class Post { Keep, Update };
inline constexpr davsim::Option<Post::Keep> NO_POST_UPDATE;
inline constexpr davsim::Option<Post::Update> POST_UPDATE;

enum class ROUND { R, A, F, C, Z, O, H };
inline constexpr davsim::Option<ROUND::R> ROUND_R;
inline constexpr davsim::Option<ROUND::A> ROUND_A;
inline constexpr davsim::Option<ROUND::F> ROUND_F;
inline constexpr davsim::Option<ROUND::C> ROUND_C;
inline constexpr davsim::Option<ROUND::Z> ROUND_Z;
inline constexpr davsim::Option<ROUND::O> ROUND_O;
inline constexpr davsim::Option<ROUND::H> ROUND_H;

namespace __cce_simd {
using RoundRType = davsim::Option<ROUND::R>;
using RoundAType = davsim::Option<ROUND::A>;
using RoundFType = davsim::Option<ROUND::F>;
using RoundCType = davsim::Option<ROUND::C>;
using RoundZType = davsim::Option<ROUND::Z>;
using RoundOType = davsim::Option<ROUND::O>;
using RoundHType = davsim::Option<ROUND::H>;
}  // namespace __cce_simd

enum class RoundingSaturation { RS_DISABLE_VALUE, RS_ENABLE_VALUE };
inline constexpr davsim::Option<RoundingSaturation::RS_DISABLE_VALUE> RS_DISABLE;
inline constexpr davsim::Option<RoundingSaturation::RS_ENABLE_VALUE> RS_ENABLE;

enum class Part { Even, Odd };
inline constexpr davsim::Option<Part::Even> PART_EVEN;
inline constexpr davsim::Option<Part::Odd> PART_ODD;

enum class Part_T { P0, P1, P2, P3 };
inline constexpr davsim::Option<Part_T::P0> PART_P0;
inline constexpr davsim::Option<Part_T::P1> PART_P1;
inline constexpr davsim::Option<Part_T::P2> PART_P2;
inline constexpr davsim::Option<Part_T::P3> PART_P3;

enum class HiloPart { Lower, Higher };
inline constexpr davsim::Option<HiloPart::Lower> LOWER;
inline constexpr davsim::Option<HiloPart::Higher> HIGHER;

enum class Pos { Lowest, Highest };
inline constexpr davsim::Option<Pos::Lowest> POS_LOWEST;
inline constexpr davsim::Option<Pos::Highest> POS_HIGHEST;

enum class Order { Increasing, Decreasing };
inline constexpr davsim::Option<Order::Increasing> INC_ORDER;
inline constexpr davsim::Option<Order::Decreasing> DEC_ORDER;

// Only older chips take this, but the C API names it for all.
enum class Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

enum class StoreMode { NotStored, Stored };
inline constexpr davsim::Option<StoreMode::NotStored> MODE_NO_STORED;
inline constexpr davsim::Option<StoreMode::Stored> MODE_STORED;

enum class Bin { N0, N1 };
inline constexpr davsim::Option<Bin::N0> Bin_N0;
inline constexpr davsim::Option<Bin::N1> Bin_N1;

enum class Pat {};
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::All> PAT_ALL;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::Vl1> PAT_VL1;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::Vl2> PAT_VL2;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::Vl3> PAT_VL3;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::Vl4> PAT_VL4;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::Vl8> PAT_VL8;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::Vl16> PAT_VL16;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::Vl32> PAT_VL32;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::Vl64> PAT_VL64;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::Vl128> PAT_VL128;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::M3> PAT_M3;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::M4> PAT_M4;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::Half> PAT_H;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::Quarter> PAT_Q;
inline constexpr davsim::Encoded<Pat, davsim::isa::Pattern::None> PAT_ALLF;

// The named ones are those of predicate loads.
enum class Dist { DIST_NORM, DIST_US, DIST_DS };
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::Normal> NORM;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::BroadcastB8> BRC_B8;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::BroadcastB16> BRC_B16;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::BroadcastB32> BRC_B32;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::UpsampleB8> US_B8;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::UpsampleB16> US_B16;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::DownsampleB8> DS_B8;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::DownsampleB16> DS_B16;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::DeinterleaveBlocks> BDINTLV;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::DeinterleaveB8> DINTLV_B8;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::DeinterleaveB16> DINTLV_B16;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::DeinterleaveB32> DINTLV_B32;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::UnpackB8> UNPK_B8;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::UnpackB16> UNPK_B16;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::UnpackB32> UNPK_B32;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::Unpack4B8> UNPK4_B8;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::Block> BLK;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::ElementToBlockB16> E2B_B16;
inline constexpr davsim::Encoded<Dist, davsim::isa::LoadDistribution::ElementToBlockB32> E2B_B32;

enum class DistVST {};
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::NormalB8> NORM_B8;
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::NormalB16> NORM_B16;
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::NormalB32> NORM_B32;
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::FirstB8> ONEPT_B8;
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::FirstB16> ONEPT_B16;
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::FirstB32> ONEPT_B32;
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::PackB16> PK_B16;
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::PackB32> PK_B32;
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::PackB64> PK_B64;
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::Pack4B32> PK4_B32;
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::InterleaveB8> INTLV_B8;
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::InterleaveB16> INTLV_B16;
inline constexpr davsim::Encoded<DistVST, davsim::isa::StoreDistribution::InterleaveB32> INTLV_B32;

namespace davsim {

// The choice of `Enum` among an intrinsic's options, whose order and presence vary.
template <typename Enum, typename... Options>
constexpr int chosen(int absent) {
    int choice = absent;
    ((choice = std::is_same_v<typename Options::value_type, Enum> ? static_cast<int>(Options::value) : choice), ...);
    return choice;
}

template <typename... Options>
inline constexpr bool kMerges = chosen<Mode, Options...>(0) == static_cast<int>(Mode::Merging);

template <typename... Options>
inline constexpr bool kPostUpdates = chosen<Post, Options...>(0) == static_cast<int>(Post::Update);

}  // namespace davsim
