// Reads a tiler's settings, and holds them against the manual's rules.
#include "runtime/host/tiling/matmul/problem.h"

#include <fmt/core.h>

#include <array>

namespace davsim::tiling::matmul {
namespace {

using matmul_tiling::DataType;
using matmul_tiling::MatmulApiTilingBase;
using matmul_tiling::MatTilingType;
using matmul_tiling::TPosition;

template <typename... Values>
void require(bool holds, fmt::format_string<Values...> reason, Values&&... values) {
    if (!holds) throw Refusal(fmt::format(reason, std::forward<Values>(values)...));
}

template <typename T>
bool is_among(T value, std::initializer_list<T> values) {
    return std::ranges::find(values, value) != values.end();
}

// Types that the cube treats alike.
enum class Family { Float, Half, Bfloat, Int32, Int8, Fp8, Hifloat8, Fp4, Unsupported };

Family family_of(DataType type) {
    switch (type) {
        case DataType::DT_FLOAT: return Family::Float;
        case DataType::DT_FLOAT16: return Family::Half;
        case DataType::DT_BF16:
        case DataType::DT_BFLOAT16: return Family::Bfloat;
        case DataType::DT_INT32: return Family::Int32;
        case DataType::DT_INT8: return Family::Int8;
        case DataType::DT_FLOAT8_E4M3FN:
        case DataType::DT_FLOAT8_E5M2: return Family::Fp8;
        case DataType::DT_HIFLOAT8: return Family::Hifloat8;
        case DataType::DT_FLOAT4_E2M1:
        case DataType::DT_FLOAT4_E1M2: return Family::Fp4;
        default: return Family::Unsupported;
    }
}

struct FamilyFacts {
    const char* name;
    int64_t bits;
};

FamilyFacts facts_of(Family family) {
    constexpr std::array<FamilyFacts, 8> kFacts = {{{"float", 32},
                                                    {"half", 16},
                                                    {"bfloat16", 16},
                                                    {"int32", 32},
                                                    {"int8", 8},
                                                    {"fp8", 8},
                                                    {"hifloat8", 8},
                                                    {"fp4", 4}}};
    return kFacts.at(static_cast<size_t>(family));
}

bool is_wide_float(Family family) { return is_among(family, {Family::Float, Family::Half, Family::Bfloat}); }

bool has_type_for(Role role, DataType type) {
    const Family family = family_of(type);
    if (role == Role::Bias) return is_wide_float(family) || family == Family::Int32;
    if (role == Role::C)
        return !is_among(family, {Family::Unsupported, Family::Fp4}) && type != DataType::DT_FLOAT8_E5M2;
    return !is_among(family, {Family::Unsupported, Family::Int32});
}

bool has_format_for(Role role, CubeFormat format) {
    if (role == Role::Bias) return format == CubeFormat::ND;
    return is_among(format, {CubeFormat::ND, CubeFormat::NZ, CubeFormat::COLUMN_MAJOR}) ||
           (role == Role::A && format == CubeFormat::VECTOR) || (role == Role::C && format == CubeFormat::ND_ALIGN);
}

Memory memory_of(TPosition position, const char* name) {
    if (position == TPosition::GM) return Memory::Gm;
    if (is_among(position, {TPosition::VECIN, TPosition::VECOUT, TPosition::VECCALC})) return Memory::Ub;
    require(is_among(position, {TPosition::TSCM, TPosition::A1, TPosition::B1, TPosition::C1}),
            "{} must be in GM, UB or L1, and position {} is in none of them", name, static_cast<int>(position));
    return Memory::L1;
}

void check_types(const MatmulApiTilingBase& tiler, bool is_mx) {
    const Family in = family_of(tiler.aType_.dataType);
    const Family b = family_of(tiler.bType_.dataType);
    const Family out = family_of(tiler.cType_.dataType);
    const char* name = facts_of(in).name;
    require(in == b, "the cube cannot multiply {} by {}", name, facts_of(b).name);
    require(!is_mx || in == Family::Fp8 || in == Family::Fp4, "MXMODE takes fp8 or fp4, and not {}", name);
    require(is_mx || in != Family::Fp4, "fp4 needs SetMadType(MatrixMadType::MXMODE)");

    const bool allowed = in == Family::Int8 ? is_among(out, {Family::Int32, Family::Half, Family::Bfloat, Family::Int8})
                                            : is_wide_float(out) || (out == in && !is_mx) ||
                                                  (out == Family::Int8 && facts_of(in).bits == 16);
    require(allowed, "a product of {} cannot give a C of {}", name, facts_of(out).name);
    if (!tiler.isBias) return;
    const Family bias = family_of(tiler.biasType_.dataType);
    require((bias == Family::Int32) == (in == Family::Int8), "a product of {} cannot take a bias of {}", name,
            facts_of(bias).name);
}

Range range_of(int32_t least, int32_t most, const char* kind, char axis) {
    Range range;
    if (least != -1) range.least = least;
    if (most != -1) range.most = most;
    require(range.least >= 0 && range.most > 0 && range.least <= range.most, "no {}{} is from {} to {}", kind, axis,
            range.least, range.most);
    return range;
}

struct AxisSettings {
    char name;
    int32_t size, original, single, least_single, most_single, align_single, least_base, most_base;
};

Axis axis_of(const AxisSettings& set, int64_t unit) {
    Axis axis{.size = set.size == -1 ? set.original : set.size,
              .unit = unit,
              .base = range_of(set.least_base, set.most_base, "base", set.name),
              .share = range_of(set.least_single, set.most_single, "singleCore", set.name),
              .share_unit = std::max(set.align_single, 1)};
    require(axis.size > 0, "{} must be positive; give it to SetShape or SetOrgShape", set.name);
    require(set.original == -1 || axis.size <= set.original, "SetShape's {} of {} exceeds SetOrgShape's {}", set.name,
            axis.size, set.original);
    if (set.single == -1) return axis;
    require(set.single > 0, "singleCore{} must be positive", set.name);
    const int64_t single = std::min<int64_t>(set.single, axis.size);
    require(axis.share.contains(single), "SetSingleShape's {} of {} is outside SetSingleRange's", set.name, single);
    axis.share = {single, single};
    return axis;
}

int32_t original_k(const MatmulApiTilingBase& tiler) { return std::min(tiler.orgKa, tiler.orgKb); }

Axes<Axis> axes_of(const MatmulApiTilingBase& t, const Problem& problem) {
    const int64_t fractal = std::max(kFractalRows, problem.a.fractal_width());
    const int64_t unit_m = problem.a.k_is_inner ? kFractalRows : fractal;
    const int64_t unit_n = std::max(problem.b.k_is_inner ? kFractalRows : fractal, problem.c.fractal_width());
    const int64_t unit_k = problem.has_mx_scales ? 2 * kScaleGroup : fractal;
    return {axis_of({'M', t.singleM, t.orgM, t.singleCoreM, t.minSingleM, t.maxSingleM, t.alignSingleM,
                     t.adjust_.minBaseM, t.adjust_.maxBaseM},
                    unit_m),
            axis_of({'N', t.singleN, t.orgN, t.singleCoreN, t.minSingleN, t.maxSingleN, t.alignSingleN,
                     t.adjust_.minBaseN, t.adjust_.maxBaseN},
                    unit_n),
            axis_of({'K', t.singleK, original_k(t), t.singleCoreK, t.minSingleK, t.maxSingleK, t.alignSingleK,
                     t.adjust_.minBaseK, t.adjust_.maxBaseK},
                    unit_k)};
}

Operand operand_of(const MatTilingType& type, Role role, bool is_mx) {
    Operand operand{matrix_of(type, role)};
    const bool flipped = type.isTrans != (type.type == CubeFormat::COLUMN_MAJOR);
    operand.k_is_inner = flipped == (role == Role::B);
    if (is_mx) operand.scales = type.hasSetScaleType ? scale_memory_of(type) : operand.memory;
    return operand;
}

// `side` is the whole matrix's M or N.
void check_extents(const Operand& operand, char name, int64_t side, int64_t k) {
    require(operand.bits != 4 || (operand.k_is_inner ? k : side) % 2 == 0,
            "the inner axis of {} must be even, since two fp4 values share a byte", name);
    if (operand.format != CubeFormat::NZ || operand.memory != Memory::Gm) return;
    const int64_t width = operand.fractal_width();
    require((side % kFractalRows == 0 && k % width == 0) || (side % width == 0 && k % kFractalRows == 0),
            "{} is NZ, so it must consist of whole fractals of 16 x {}, which {} x {} does not", name, width, side, k);
}

void check_shapes(const MatmulApiTilingBase& tiler, const Problem& problem) {
    const auto& [m, n, k] = problem.axes;
    const auto whole = [](int32_t original, const Axis& axis) { return std::max<int64_t>(original, axis.size); };
    check_extents(problem.a, 'A', whole(tiler.orgM, m), whole(tiler.orgKa, k));
    check_extents(problem.b, 'B', whole(tiler.orgN, n), whole(tiler.orgKb, k));
    require(problem.a.format != CubeFormat::VECTOR || m.size == 1, "A is a VECTOR, so M must be 1 and not {}", m.size);

    const int64_t base_k_unit = problem.has_mx_scales                          ? k.unit
                                : problem.a.k_is_inner && problem.b.k_is_inner ? problem.a.fractal_width()
                                                                               : kFractalRows;
    const auto check_fixed = [](const Range& base, char name, int64_t unit) {
        require(!base.is_fixed() || base.most % unit == 0, "base{} must be a multiple of {}, and is {}", name, unit,
                base.most);
    };
    check_fixed(m.base, 'M', kFractalRows);
    check_fixed(n.base, 'N', kFractalRows);
    check_fixed(k.base, 'K', base_k_unit);

    if (!problem.has_mx_scales) return;
    require(!is_among(CubeFormat::COLUMN_MAJOR, {problem.a.format, problem.b.format, problem.c.format}),
            "MXMODE takes no COLUMN_MAJOR matrix");
    const int64_t share_k = k.share.is_fixed() ? k.share.most : k.size;
    require(
        (problem.a.memory == Memory::Gm && problem.b.memory == Memory::Gm) || divide_up(share_k, kScaleGroup) % 2 == 0,
        "MXMODE with A or B outside GM needs an even number of scales along K, and a K of {} has not", share_k);
}

void read_batches(const MatmulApiTilingBase& tiler, Problem& problem) {
    require(tiler.batchNum >= 0, "the batch count must be positive");
    if (tiler.isBMNKBmm) {
        const auto [fewer, more] = std::minmax(tiler.aLayoutInfoB, tiler.bLayoutInfoB);
        require(fewer > 0 && more % fewer == 0, "of the batch counts {} and {}, one must be a multiple of the other",
                fewer, more);
        problem.batching = Batching::Normal;
        problem.a.batches = tiler.aLayoutInfoB;
        problem.b.batches = tiler.bLayoutInfoB;
    } else if (tiler.batchNum > 0) {
        // The operand with the shorter G axis is broadcast.
        const int64_t groups_a = std::max(tiler.aLayoutInfoG, 1);
        const int64_t groups_b = std::max(tiler.bLayoutInfoG, 1);
        problem.batching = Batching::Layout;
        problem.a.batches = divide_up(tiler.batchNum * groups_a, std::max(groups_a, groups_b));
        problem.b.batches = divide_up(tiler.batchNum * groups_b, std::max(groups_a, groups_b));
    }
}

void check_schedule(const Problem& problem) {
    if (problem.schedule == ScheduleType::N_BUFFER_33) {
        require(problem.uses_mdl && problem.a.memory == Memory::Gm && problem.b.memory == Memory::Gm,
                "N_BUFFER_33 needs the MDL template, and A and B in GM");
    } else if (problem.schedule == ScheduleType::OUTER_PRODUCT) {
        require(problem.c.memory == Memory::Gm, "OUTER_PRODUCT needs C in GM");
        require(problem.uses_mdl || !problem.has_mx_scales, "OUTER_PRODUCT with MXMODE needs the MDL template");
    }
}

}  // namespace

Matrix matrix_of(const MatTilingType& type, Role role) {
    const char* name = std::array{"A", "B", "C", "the bias"}.at(static_cast<size_t>(role));
    require(has_type_for(role, type.dataType), "the Ascend 950 does not take data type {} for {}",
            static_cast<int>(type.dataType), name);
    require(has_format_for(role, type.type), "{} cannot have format {}", name, static_cast<int>(type.type));
    const Matrix matrix{memory_of(type.pos, name), type.type, facts_of(family_of(type.dataType)).bits};
    require(matrix.format != CubeFormat::COLUMN_MAJOR || matrix.memory == Memory::Gm,
            "{} is COLUMN_MAJOR, so it must be in GM", name);
    require(role == Role::Bias || matrix.memory != Memory::L1 || matrix.format == CubeFormat::NZ,
            "{} is in L1, so it must be NZ", name);
    return matrix;
}

Memory scale_memory_of(const MatTilingType& type) {
    const Memory memory = memory_of(type.scalePos, "MX scales");
    require(is_among(type.scaleType, {CubeFormat::ND, CubeFormat::NZ, CubeFormat::VECTOR}),
            "MX scales cannot have format {}", static_cast<int>(type.scaleType));
    require(memory != Memory::L1 || type.scaleType == CubeFormat::NZ, "MX scales in L1 must be NZ");
    return memory;
}

Problem problem_of(const MatmulApiTilingBase& tiler) {
    require(tiler.socVersion == platform_ascendc::SocVersion::ASCEND950, "davsim tiles only for the Ascend 950");
    require(!tiler.isSparse_, "the Ascend 950 has no sparse matmul");
    require(!tiler.enableL1CacheUB, "the Ascend 950 does not take enableL1CacheUB");
    require(tiler.mmConfigType == 0 || tiler.mmConfigType == 1, "mmConfigType must be 0 for Norm or 1 for MDL");
    require(tiler.blockDim > 0, "the number of cores must be positive");

    Problem problem;
    problem.has_mx_scales = tiler.madType_ == matmul_tiling::MatrixMadType::MXMODE;
    problem.a = operand_of(tiler.aType_, Role::A, problem.has_mx_scales);
    problem.b = operand_of(tiler.bType_, Role::B, problem.has_mx_scales);
    problem.c = matrix_of(tiler.cType_, Role::C);
    problem.has_bias = tiler.isBias;
    if (problem.has_bias) problem.bias = matrix_of(tiler.biasType_, Role::Bias);
    check_types(tiler, problem.has_mx_scales);
    // The kernel sets room aside by the types alone, whichever DequantType it then uses.
    problem.quantizes = problem.c.bits == 8 || (problem.a.bits == 8 && tiler.cType_.dataType != DataType::DT_INT32);

    problem.axes = axes_of(tiler, problem);
    check_shapes(tiler, problem);
    read_batches(tiler, problem);
    // Cores add their parts of K in GM, and each would add the bias again.
    problem.axes.k.may_split = tiler.enableSplitK_ && problem.c.memory == Memory::Gm && !problem.has_bias;
    // The kernel finds each matrix of a batch from the size of a share.
    if (problem.batching != Batching::None)
        problem.axes.m.may_split = problem.axes.n.may_split = problem.axes.k.may_split = false;

    problem.uses_mdl = tiler.mmConfigType == 1;
    problem.schedule = tiler.scheduleType;
    problem.traverse = tiler.traverse_;
    check_schedule(problem);

    problem.cores = std::min<int64_t>(tiler.blockDim, platform_ascendc::PlatformAscendC(nullptr).GetCoreNumAiv());
    const matmul_tiling::BufferPool& pool = tiler.bufferPool_;
    problem.capacity = {
        pool.l1Size, pool.l0ASize, pool.l0BSize, pool.l0CSize, pool.ubSize, pool.btSize, tiler.oriBufferPool_.l1Size};
    return problem;
}

}  // namespace davsim::tiling::matmul
