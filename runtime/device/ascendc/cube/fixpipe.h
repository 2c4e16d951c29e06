// Fixpipe, which takes a result out of L0C to GM, L1 or UB, and converts its type and layout on the way.
#pragma once

#include <ascendc/tensor.h>

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
    CO2Layout format;
    bool isToUB = false;  // and not to L1, if the destination is a LocalTensor
};

inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

// In all of these, source strides count rows of 16 elements, and destination strides count elements.
struct Nz2NdParams {
    uint16_t ndNum = 1;
    uint16_t srcNdStride = 0;
    uint32_t dstNdStride = 0;
};

struct Nz2DnParams {
    uint16_t dnNum = 1;
    uint16_t srcNzMatrixStride = 0;
    uint32_t dstDnMatrixStride = 0;
    uint16_t srcNzC0Stride = 0;
};

template <CO2Layout Layout = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
    using Matrices = std::conditional_t<Layout == CO2Layout::ROW_MAJOR, Nz2NdParams,
                                        std::conditional_t<Layout == CO2Layout::COLUMN_MAJOR, Nz2DnParams, uint8_t>>;

    FixpipeParamsArch3510() = default;
    __aicore__ FixpipeParamsArch3510(uint16_t columns, uint16_t rows, uint16_t source_stride,
                                     uint32_t destination_stride)
        : nSize(columns), mSize(rows), srcStride(source_stride), dstStride(destination_stride) {}

    uint16_t nSize = 0;
    uint16_t mSize = 0;
    uint16_t srcStride = 0;
    uint32_t dstStride = 0;
    QuantMode_t quantPre = QuantMode_t::NoQuant;
    uint64_t deqScalar = 0;
    bool reluEn = false;
    uint8_t unitFlag = 0;
    Matrices params{};
    uint8_t dualDstCtl = 0;  // 1 shares the rows between the two AIVs, and 2 the columns
    bool subBlockId = false;
    bool isChannelSplit = false;
};

template <CO2Layout Layout = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<Layout>;

// The form of earlier chips. It has no COLUMN_MAJOR, and its dstStride counts 32 bytes for NZ.
struct FixpipeParamsV220 {
    FixpipeParamsV220() = default;
    __aicore__ FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t source_stride, uint32_t destination_stride,
                                 bool relu, QuantMode_t mode = QuantMode_t::NoQuant, uint64_t parameter = 0,
                                 uint16_t matrices = 1, uint16_t source_matrix_stride = 0,
                                 uint16_t destination_matrix_stride = 0, uint8_t unit_flag = 0)
        : nSize(columns),
          mSize(rows),
          srcStride(source_stride),
          dstStride(destination_stride),
          reluEn(relu),
          quantPre(mode),
          deqScalar(parameter),
          ndNum(matrices),
          srcNdStride(source_matrix_stride),
          dstNdStride(destination_matrix_stride),
          unitFlag(unit_flag) {}

    uint16_t nSize = 0;
    uint16_t mSize = 0;
    uint16_t srcStride = 0;
    uint32_t dstStride = 0;
    bool reluEn = false;
    QuantMode_t quantPre = QuantMode_t::NoQuant;
    uint64_t deqScalar = 0;
    uint16_t ndNum = 1;
    uint16_t srcNdStride = 0;
    uint16_t dstNdStride = 0;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;
};

namespace detail {

// The Fixpipe buffer has 4 KiB, for a parameter of 8 bytes per column.
inline constexpr uint32_t kColumnsPerLoad = 512;

__aicore__ constexpr bool is_per_column(QuantMode_t mode) {
    switch (mode) {
        case QuantMode_t::VDEQF16:
        case QuantMode_t::VREQ8:
        case QuantMode_t::VQS322BF16_PRE:
        case QuantMode_t::VQF322B8_PRE:
        case QuantMode_t::VQF322FP8_PRE:
        case QuantMode_t::VQF322HIF8_PRE:
        case QuantMode_t::VQF322HIF8_PRE_HYBRID:
        case QuantMode_t::VQF322F16_PRE:
        case QuantMode_t::VQF322BF16_PRE:
        case QuantMode_t::VQF322F32_PRE: return true;
        default: return false;
    }
}

template <typename T, CO2Layout Layout>
__aicore__ inline FixpipeParamsArch3510<Layout> modernised(const FixpipeParamsV220& old) {
    static_assert(Layout != CO2Layout::COLUMN_MAJOR, "Fixpipe: COLUMN_MAJOR needs FixpipeParamsArch3510");
    const uint32_t stride =
        Layout == CO2Layout::NZ ? count_of<T>(uint64_t{old.dstStride} * ONE_BLK_SIZE) : old.dstStride;
    FixpipeParamsArch3510<Layout> params(old.nSize, old.mSize, old.srcStride, stride);
    params.quantPre = old.quantPre;
    params.deqScalar = old.deqScalar;
    params.reluEn = old.reluEn;
    params.unitFlag = old.unitFlag;
    params.isChannelSplit = old.isChannelSplit;
    if constexpr (Layout == CO2Layout::ROW_MAJOR) params.params = {old.ndNum, old.srcNdStride, old.dstNdStride};
    return params;
}

template <CO2Layout Layout>
DAVSIM_INTRINSIC void set_matrices(const FixpipeParamsArch3510<Layout>& params) {
    const auto& each = params.params;
    if constexpr (Layout == CO2Layout::ROW_MAJOR) {
        set_loop3_para(each.ndNum | uint64_t{each.srcNdStride} << 16 | uint64_t{each.dstNdStride} << 32);
    } else if constexpr (Layout == CO2Layout::COLUMN_MAJOR) {
        set_loop3_para(each.dnNum | uint64_t{each.srcNzMatrixStride} << 16 | uint64_t{each.dstDnMatrixStride} << 32);
        set_channel_para(uint64_t{each.srcNzC0Stride} << 48);
    }
}

// The element of the destination at which a column starts. `column` is a multiple of 32.
template <typename T, CO2Layout Layout>
__aicore__ constexpr uint64_t start_of_column(const FixpipeParamsArch3510<Layout>& params, uint64_t column) {
    if (Layout == CO2Layout::ROW_MAJOR) return column;
    if (Layout == CO2Layout::COLUMN_MAJOR) return column * params.dstStride;
    const uint32_t block_width = params.isChannelSplit ? 8 : sizeof(T) == 1 ? 32 : 16;
    return column / block_width * params.dstStride;
}

// One instruction, for `count` columns from `first` on. The barrier orders it after the loading of its parameters.
template <const FixpipeConfig& Config, template <typename> class Tensor, typename T, typename Sum>
DAVSIM_INTRINSIC void move_columns(const Tensor<T>& to, const LocalTensor<Sum>& from,
                                   const FixpipeParamsArch3510<Config.format>& params, uint32_t first, uint32_t count) {
    static_assert(SupportType<Sum, float, int32_t>(), "Fixpipe: L0C holds float or int32_t");
    auto* source = (__cc__ Sum*)address_in(Hardware::L0C, from, "Fixpipe: the source") + first * params.srcStride;
    const uint64_t offset = start_of_column<T>(params, first);
    const auto move = [&](auto... stages) {
        if constexpr (std::is_same_v<Tensor<T>, GlobalTensor<T>>) {
            copy_matrix_cc_to_gm(to.GetPhyAddr(offset), source, 0, count, params.mSize, params.dstStride,
                                 params.srcStride, to.l2_hint(), stages...);
        } else if constexpr (Config.isToUB) {
            copy_matrix_cc_to_ub(in_ub(to, "Fixpipe: with isToUB, the destination") + offset, source, 0, count,
                                 params.mSize, params.dstStride, params.srcStride, params.dualDstCtl, params.subBlockId,
                                 stages...);
        } else {
            copy_matrix_cc_to_cbuf(in_l1(to, "Fixpipe: without isToUB, a local destination") + offset, source, 0, count,
                                   params.mSize, params.dstStride, params.srcStride, 0, stages...);
        }
    };
    pipe_barrier(PIPE_FIX);
    // The ten values before the last configure a second stage, which Ascend C does not use.
    move(0, params.unitFlag, params.quantPre, params.reluEn, params.isChannelSplit,
         Config.format == CO2Layout::ROW_MAJOR, 0, 0, false, false, 0, false, false, false, false, false,
         Config.format == CO2Layout::COLUMN_MAJOR);
}

}  // namespace detail

// `to` is a GlobalTensor or a LocalTensor. A per-column mode reads the parameters that SetFixPipeConfig named.
template <typename T, typename Sum, const FixpipeConfig& Config = CFG_ROW_MAJOR, template <typename> class Tensor>
__aicore__ inline void Fixpipe(const Tensor<T>& to, const LocalTensor<Sum>& from,
                               const FixpipeParamsArch3510<Config.format>& params) {
    detail::set_matrices(params);
    if (params.quantPre != QuantMode_t::NoQuant) set_quant_pre(params.deqScalar);
    detail::move_columns<Config>(to, from, params, 0, params.nSize);
}

// With a parameter for each column in L1. They pass through the start of the Fixpipe buffer, on the FIX pipe.
template <typename T, typename Sum, const FixpipeConfig& Config = CFG_ROW_MAJOR, template <typename> class Tensor>
__aicore__ inline void Fixpipe(const Tensor<T>& to, const LocalTensor<Sum>& from,
                               const LocalTensor<uint64_t>& parameters,
                               const FixpipeParamsArch3510<Config.format>& params) {
    if (!detail::is_per_column(params.quantPre)) return Fixpipe<T, Sum, Config>(to, from, params);
    __cbuf__ uint64_t* l1 = detail::in_l1(parameters, "Fixpipe: the tensor of parameters");
    detail::set_matrices(params);
    set_fpc(0);
    for (uint32_t first = 0; first < params.nSize; first += detail::kColumnsPerLoad) {
        const uint32_t count = min(detail::kColumnsPerLoad, params.nSize - first);
        copy_cbuf_to_fbuf((__fbuf__ void*)get_imm(0), l1 + first, 1, detail::divide_up(count * sizeof(uint64_t), 64), 0,
                          0);
        detail::move_columns<Config>(to, from, params, first, count);
    }
}

template <typename T, typename Sum, const FixpipeConfig& Config = CFG_ROW_MAJOR, template <typename> class Tensor>
__aicore__ inline void Fixpipe(const Tensor<T>& to, const LocalTensor<Sum>& from, const FixpipeParamsV220& params) {
    Fixpipe<T, Sum, Config>(to, from, detail::modernised<T, Config.format>(params));
}

template <typename T, typename Sum, const FixpipeConfig& Config = CFG_ROW_MAJOR, template <typename> class Tensor>
__aicore__ inline void Fixpipe(const Tensor<T>& to, const LocalTensor<Sum>& from,
                               const LocalTensor<uint64_t>& parameters, const FixpipeParamsV220& params) {
    Fixpipe<T, Sum, Config>(to, from, parameters, detail::modernised<T, Config.format>(params));
}

// Names per-column parameters that the kernel has copied to the Fixpipe buffer itself.
template <typename T, bool SetRelu = false>
__aicore__ inline void SetFixPipeConfig(const LocalTensor<T>& parameters, bool clear_unit_flags = false) {
    static_assert(!SetRelu, "SetFixPipeConfig: only quantization takes a tensor");
    const uint64_t address = detail::address_in(Hardware::FIXBUF, parameters, "SetFixPipeConfig: the tensor");
    detail::require(address % 128 == 0, "SetFixPipeConfig: the tensor must start at a multiple of 128 bytes");
    detail::require(!clear_unit_flags, "SetFixPipeConfig: clearing the unit flags is not supported");
    set_fpc(address / 128 << 8);
}

}  // namespace AscendC
