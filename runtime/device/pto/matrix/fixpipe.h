// How an Acc tile leaves L0C: the conversion that its types ask for, and the layout that its destination has.
#pragma once

#include <pto/matrix/load.h>

namespace pto::detail {

// The third operand of a transfer is this, a 64-bit parameter for all columns, or a Scaling tile with one for each.
struct Unscaled {};

template <typename From, typename To>
AICORE constexpr QuantMode_t cast_mode() {
    static_assert(std::is_same_v<From, To> || (std::is_same_v<From, float> && kIsFloat<To>),
                  "without a parameter, an Acc tile keeps its type or goes from float to half or bfloat16_t");
    if (std::is_same_v<From, To>) return NoQuant;
    return std::is_same_v<To, half> ? F322F16 : F322BF16;
}

template <typename From, typename To>
AICORE constexpr QuantMode_t scaling_mode(bool per_column) {
    constexpr bool kFromFloat = std::is_same_v<From, float>;
    static_assert(kIsOneOf<To, int8_t, uint8_t, half, bfloat16_t> ||
                      (kFromFloat && kIsOneOf<To, float, float8_e4m3_t, hifloat8_t>),
                  "FIX has no quantization from this Acc tile to this type");
    if (!kFromFloat) {
        if (std::is_same_v<To, half>) return per_column ? VDEQF16 : DEQF16;
        if (std::is_same_v<To, bfloat16_t>) return per_column ? VQS322BF16_PRE : QS322BF16_PRE;
        return per_column ? VREQ8 : REQ8;
    }
    if (std::is_same_v<To, float>) return per_column ? VQF322F32_PRE : QF322F32_PRE;
    if (std::is_same_v<To, half>) return per_column ? VQF322F16_PRE : QF322F16_PRE;
    if (std::is_same_v<To, bfloat16_t>) return per_column ? VQF322BF16_PRE : QF322BF16_PRE;
    if (std::is_same_v<To, float8_e4m3_t>) return per_column ? VQF322FP8_PRE : QF322FP8_PRE;
    if (std::is_same_v<To, hifloat8_t>) return per_column ? VQF322HIF8_PRE : QF322HIF8_PRE;
    return per_column ? VQF322B8_PRE : QF322B8_PRE;
}

// Hands FIX its parameters, and returns the mode that reads them.
template <typename From, typename To, typename Scale>
PTO_INTERNAL QuantMode_t prepare_conversion(const Scale& scale) {
    if constexpr (std::is_same_v<Scale, Unscaled>) {
        return cast_mode<From, To>();
    } else if constexpr (std::is_same_v<Scale, uint64_t>) {
        constexpr uint64_t kSigned = uint64_t{1} << 46;
        set_quant_pre(std::is_same_v<To, int8_t> ? scale | kSigned : scale & ~kSigned);
        return scaling_mode<From, To>(false);
    } else {
        static_assert(Scale::Loc == TileType::Scaling, "parameters for each column must be in a Scaling tile");
        constexpr uint64_t kUnit = 128;
        const auto address = (uint64_t)scale.data();
        if (address % kUnit != 0) trap();  // a Scaling tile starts at a multiple of 128 bytes
        pipe_barrier(PIPE_FIX);            // the TMOV that filled the tile is on this pipe too
        set_fpc(address / kUnit << 8);
        return scaling_mode<From, To>(true);
    }
}

struct Destination {
    Layout order;
    uint32_t stride;        // in elements, between rows (ND), columns (DN) or columns of fractals (NZ)
    uint32_t fractal_cols;  // for NZ
};

template <typename TileData>
AICORE constexpr Destination destination_of() {
    using T = typename TileData::DType;
    static_assert(!TileData::isBoxedLayout || (kIsNz<TileData> && (kFractalRowBytes<TileData> == BLOCK_BYTE_SIZE ||
                                                                   kFractalRowBytes<TileData> == 16 * sizeof(T))),
                  "an Acc tile goes to a row-major or column-major tile, or to NZ fractals of 32 bytes or 16 columns");
    static_assert(!kIsNz<TileData> || TileData::Rows % FRACTAL_NZ_ROW == (TileData::Compact == CompactMode::RowPlusOne),
                  "an NZ tile has a multiple of 16 rows, or one more with CompactMode::RowPlusOne");
    constexpr uint32_t kFractalCols = kFractalRowBytes<TileData> / sizeof(T);
    if (kIsNz<TileData>) return {Layout::NZ, TileData::Rows * kFractalCols, kFractalCols};
    return kIsNd<TileData> ? Destination{Layout::ND, TileData::Cols, 0} : Destination{Layout::DN, TileData::Rows, 0};
}

template <typename GlobalData>
PTO_INTERNAL Destination destination_of(const GlobalData& tensor) {
    constexpr Layout kOrder = GlobalData::layout;
    static_assert(!kIsMxLayout<kOrder>, "an Acc tile goes to an ND, DN or NZ tensor");
    if constexpr (kOrder != Layout::NZ) {
        require_one_matrix<3>(tensor);
    } else if (tensor.GetShape(0) > 1 && tensor.GetStride(0) != tensor.GetShape(1) * tensor.GetStride(1)) {
        trap();  // the columns of fractals must be evenly spaced
    }
    const int dimension = kOrder == Layout::NZ ? 1 : kOrder == Layout::ND ? 3 : 4;
    return {kOrder, static_cast<uint32_t>(tensor.GetStride(dimension)), static_cast<uint32_t>(tensor.GetShape(4))};
}

// The one of `Options` that has this type, or else the type's first value.
template <typename Option, auto... Options>
inline constexpr auto kOption =
    static_cast<Option>(((std::is_same_v<decltype(Options), Option> ? static_cast<int>(Options) : 0) + ... + 0));

// `to` points into GM, L1 or UB. `Options` are any of an STPhase, a ReluPreMode and an AccToVecMode.
template <typename To, auto... Options, typename Pointer, typename Acc, typename Scale>
PTO_INTERNAL void drain(Pointer to, const Destination& destination, const Acc& acc, const Scale& scale) {
    static_assert(kIsAccumulator<Acc>, "an Acc tile is a TileAcc of float or int32_t");
    static_assert((kIsOneOf<decltype(Options), STPhase, ReluPreMode, AccToVecMode, AtomicType> && ...),
                  "the options of a transfer from an Acc tile are an STPhase, an AccToVecMode and a ReluPreMode");
    static_assert(kOption<AtomicType, Options...> == AtomicType::AtomicNone, "the bundled PTO has no atomic stores");
    constexpr auto kUnitFlag = static_cast<uint8_t>(kOption<STPhase, Options...>);
    constexpr auto kRelu = static_cast<uint8_t>(kOption<ReluPreMode, Options...>);
    constexpr AccToVecMode kRoute = kOption<AccToVecMode, Options...>;

    const bool to_nd = destination.order == Layout::ND, to_dn = destination.order == Layout::DN;
    const bool to_nz = !to_nd && !to_dn;
    const bool splits_channels = to_nz && destination.fractal_cols < FRACTAL_NZ_ROW;
    // The rows of fractals are written whole. So are the fractals of a tile, and the blocks of a line in UB.
    constexpr bool kToUb = std::is_same_v<Pointer, __ubuf__ To*>;
    constexpr uint32_t kLineStep = kToUb ? kPerBlock<To> : 1;
    constexpr uint32_t kRowStep = kRoute == AccToVecMode::DualModeSplitM ? 2 : 1;
    constexpr uint32_t kBandRows = std::is_same_v<Pointer, __gm__ To*> ? 1 : FRACTAL_NZ_ROW;
    const uint32_t m = round_up(acc.GetValidRow(), to_nz ? kBandRows : to_dn ? kLineStep : kRowStep);
    const uint32_t n = round_up(acc.GetValidCol(), to_nz ? destination.fractal_cols : to_nd ? kLineStep : 1);
    // A tile that names another's product has only its own type to go by.
    const uint32_t declared_rows = Acc::Compact == CompactMode::Null ? Acc::Rows : acc.GetValidRow();
    const uint32_t pitch = acc.product_rows() != 0 ? acc.product_rows() : round_up(declared_rows, FRACTAL_NZ_ROW);

    const QuantMode_t mode = prepare_conversion<typename Acc::DType, To>(scale);
    if (!to_nz) set_loop3_para(1);                   // one matrix
    if (to_dn) set_channel_para(uint64_t{1} << 48);  // every row of it

    // The second stage is off throughout.
    if constexpr (kToUb) {
        constexpr uint8_t kSplit = kRoute < AccToVecMode::DualModeSplitM ? 0 : static_cast<uint8_t>(kRoute) - 1;
        copy_matrix_cc_to_ub(to, acc.data(), 0, n, m, destination.stride, pitch, kSplit,
                             kRoute == AccToVecMode::SingleModeVec1, 0, kUnitFlag, mode, kRelu, splits_channels, to_nd,
                             0, 0, false, false, 0, false, false, false, false, false, to_dn);
    } else if constexpr (std::is_same_v<Pointer, __cbuf__ To*>) {
        copy_matrix_cc_to_cbuf(to, acc.data(), 0, n, m, destination.stride, pitch, 0, 0, kUnitFlag, mode, kRelu,
                               splits_channels, to_nd, 0, 0, false, false, 0, false, false, false, false, false, to_dn);
    } else {
        copy_matrix_cc_to_gm(to, acc.data(), 0, n, m, destination.stride, pitch, 0, 0, kUnitFlag, mode, kRelu,
                             splits_channels, to_nd, 0, 0, false, false, 0, false, false, false, false, false, to_dn);
    }
}

template <auto... Options, typename GlobalData, typename Acc, typename Scale, typename... Events>
PTO_INTERNAL RecordEvent store_result(GlobalData& dst, Acc& acc, const Scale& scale, Events&... events) {
    static_assert(!(std::is_same_v<decltype(Options), AccToVecMode> || ...), "an AccToVecMode needs a Vec tile");
    TSYNC(events...);
    drain<typename GlobalData::RawDType, Options...>(dst.data(), destination_of(dst), acc, scale);
    return {};
}

template <auto... Options, typename Dst, typename Acc, typename Scale, typename... Events>
PTO_INTERNAL RecordEvent move_result(Dst& dst, Acc& acc, const Scale& scale, Events&... events) {
    using To = typename Dst::DType;
    constexpr AccToVecMode kRoute = kOption<AccToVecMode, Options...>;
    static_assert(Dst::Loc == TileType::Vec || (Dst::Loc == TileType::Mat && kRoute == AccToVecMode::SingleModeVec0),
                  "an Acc tile goes to a Vec tile, or without an AccToVecMode to a Mat tile");
    static_assert(kRoute < AccToVecMode::DualModeSplitM ||
                      (std::is_same_v<To, typename Acc::DType> && std::is_same_v<Scale, Unscaled> && !kIsDn<Dst> &&
                       kOption<ReluPreMode, Options...> == ReluPreMode::NoRelu),
                  "a split between the vector cores allows no conversion, no ReLU and no column-major tile");
    constexpr uint32_t kMostRows = Dst::Rows * (kRoute == AccToVecMode::DualModeSplitM ? 2 : 1);
    constexpr uint32_t kMostCols = Dst::Cols * (kRoute == AccToVecMode::DualModeSplitN ? 2 : 1);
    TSYNC(events...);
    if (acc.GetValidRow() > kMostRows || acc.GetValidCol() > kMostCols) trap();  // the result does not fit dst
    drain<To, Options...>(dst.data(), destination_of<Dst>(), acc, scale);
    return {};
}

}  // namespace pto::detail
