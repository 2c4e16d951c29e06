// The tilers' setters. Each keeps even a bad value, so that GetTiling fails too if the program ignores the status.
#include <tuple>

#include "runtime/host/tiling/matmul/problem.h"
#include "runtime/host/tiling/notes.h"
#include "tiling/matmul/bmm_tiling.h"

namespace matmul_tiling {
namespace {

namespace matmul = davsim::tiling::matmul;
using platform_ascendc::CoreMemType;
using platform_ascendc::PlatformAscendC;

int32_t status_of(const char* call, bool good, const char* reason) {
    if (!good) davsim::tiling::warn(call, reason);
    return good ? 0 : -1;
}

int32_t require_positive(const char* call, std::initializer_list<int32_t> sizes) {
    return status_of(call, std::min(sizes) > 0, "its arguments must be positive");
}

int32_t require_positive_or_open(const char* call, std::initializer_list<int32_t> sizes) {
    return status_of(call, std::ranges::all_of(sizes, [](int32_t size) { return size > 0 || size == -1; }),
                     "its arguments must be positive or -1");
}

int32_t set_matrix(const char* call, MatTilingType& matrix, matmul::Role role, TPosition position, CubeFormat format,
                   DataType type) try {
    std::tie(matrix.pos, matrix.type, matrix.dataType) = std::tuple(position, format, type);
    matmul::matrix_of(matrix, role);
    return 0;
} catch (const matmul::Refusal& refusal) {
    return status_of(call, false, refusal.what());
}

int32_t set_scales(const char* call, MatTilingType& matrix, TPosition position, CubeFormat format,
                   bool transposed) try {
    std::tie(matrix.scalePos, matrix.scaleType, matrix.isScaleTrans) = std::tuple(position, format, transposed);
    matrix.hasSetScaleType = true;
    matmul::scale_memory_of(matrix);
    return 0;
} catch (const matmul::Refusal& refusal) {
    return status_of(call, false, refusal.what());
}

void fix_base(int32_t size, int32_t& least, int32_t& most) {
    if (size != -1 || least == most) least = most = size;
}

void limit_base(int32_t new_least, int32_t new_most, int32_t unit, int32_t& least, int32_t& most) {
    if (least == most && most != -1) return;
    const auto aligned = [&](int32_t size) {
        return size > 0 ? static_cast<int32_t>(matmul::round_up(size, unit)) : size;
    };
    least = aligned(new_least);
    most = aligned(new_most);
}

uint64_t bytes_of(const PlatformAscendC& platform, CoreMemType memory) {
    uint64_t bytes = 0;
    platform.GetCoreMemSize(memory, bytes);
    return bytes;
}

}  // namespace

MatmulApiTilingBase::MatmulApiTilingBase() : MatmulApiTilingBase(PlatformAscendC(nullptr)) {}

MatmulApiTilingBase::MatmulApiTilingBase(const PlatformAscendC& platform)
    : MatmulApiTilingBase(PlatformInfo{platform.GetSocVersion(), bytes_of(platform, CoreMemType::L1),
                                       bytes_of(platform, CoreMemType::L0_C), bytes_of(platform, CoreMemType::UB),
                                       bytes_of(platform, CoreMemType::L0_A), bytes_of(platform, CoreMemType::L0_B)}) {}

MatmulApiTilingBase::MatmulApiTilingBase(const PlatformInfo& platform) : socVersion(platform.socVersion) {
    oriBufferPool_.l1Size = platform.l1Size;
    oriBufferPool_.l0CSize = platform.l0CSize;
    oriBufferPool_.ubSize = platform.ubSize;
    oriBufferPool_.l0ASize = platform.l0ASize;
    oriBufferPool_.l0BSize = platform.l0BSize;
    oriBufferPool_.btSize = bytes_of(PlatformAscendC(nullptr), CoreMemType::BT);
    bufferPool_ = oriBufferPool_;
}

MatmulApiTilingBase::~MatmulApiTilingBase() = default;

int32_t MatmulApiTilingBase::SetAType(TPosition position, CubeFormat format, DataType type, bool transposed) {
    aType_.isTrans = transposed;
    return set_matrix(__func__, aType_, matmul::Role::A, position, format, type);
}

int32_t MatmulApiTilingBase::SetBType(TPosition position, CubeFormat format, DataType type, bool transposed) {
    bType_.isTrans = transposed;
    return set_matrix(__func__, bType_, matmul::Role::B, position, format, type);
}

int32_t MatmulApiTilingBase::SetScaleAType(TPosition position, CubeFormat format, bool transposed) {
    return set_scales(__func__, aType_, position, format, transposed);
}

int32_t MatmulApiTilingBase::SetScaleBType(TPosition position, CubeFormat format, bool transposed) {
    return set_scales(__func__, bType_, position, format, transposed);
}

int32_t MatmulApiTilingBase::SetCType(TPosition position, CubeFormat format, DataType type) {
    return set_matrix(__func__, cType_, matmul::Role::C, position, format, type);
}

int32_t MatmulApiTilingBase::SetBiasType(TPosition position, CubeFormat format, DataType type) {
    return set_matrix(__func__, biasType_, matmul::Role::Bias, position, format, type);
}

int32_t MatmulApiTilingBase::EnableBias(bool has_bias) {
    isBias = has_bias;
    return 0;
}

int32_t MatmulApiTilingBase::SetBias(bool has_bias) { return EnableBias(has_bias); }

int32_t MatmulApiTilingBase::SetMadType(MatrixMadType type) {
    madType_ = type;
    return 0;
}

int32_t MatmulApiTilingBase::SetSparse(bool sparse) {
    isSparse_ = sparse;
    return status_of(__func__, !sparse, "the Ascend 950 has no sparse matmul");
}

int32_t MatmulApiTilingBase::SetShape(int32_t m, int32_t n, int32_t k) {
    std::tie(singleM, singleN, singleK) = std::tuple(m, n, k);
    return require_positive_or_open(__func__, {m, n, k});
}

int32_t MatmulApiTilingBase::SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }

int32_t MatmulApiTilingBase::SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
    std::tie(orgM, orgN, orgKa, orgKb) = std::tuple(m, n, ka, kb);
    return require_positive(__func__, {m, n, ka, kb});
}

int32_t MatmulApiTilingBase::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    std::tie(aLayoutInfoB, aLayoutInfoS, aLayoutInfoN, aLayoutInfoG, aLayoutInfoD) = std::tuple(b, s, n, g, d);
    return require_positive(__func__, {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    std::tie(bLayoutInfoB, bLayoutInfoS, bLayoutInfoN, bLayoutInfoG, bLayoutInfoD) = std::tuple(b, s, n, g, d);
    return require_positive(__func__, {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    std::tie(cLayoutInfoB, cLayoutInfoS1, cLayoutInfoN, cLayoutInfoG, cLayoutInfoS2) = std::tuple(b, s, n, g, d);
    return require_positive(__func__, {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t batch_a, int32_t batch_b, int32_t m, int32_t n, int32_t k) {
    isBMNKBmm = true;
    std::tie(aLayoutInfoB, aLayoutInfoS, aLayoutInfoN, aLayoutInfoG, aLayoutInfoD) = std::tuple(batch_a, m, 1, 1, k);
    std::tie(bLayoutInfoB, bLayoutInfoS, bLayoutInfoN, bLayoutInfoG, bLayoutInfoD) = std::tuple(batch_b, n, 1, 1, k);
    std::tie(cLayoutInfoB, cLayoutInfoS1, cLayoutInfoN, cLayoutInfoG, cLayoutInfoS2) =
        std::tuple(std::max(batch_a, batch_b), m, 1, 1, n);
    return require_positive(__func__, {batch_a, batch_b, m, n, k});
}

int32_t MatmulApiTilingBase::SetBatchNum(int32_t batch) {
    batchNum = batch;
    return require_positive(__func__, {batch});
}

int32_t MatmulApiTilingBase::SetFixSplit(int32_t m, int32_t n, int32_t k) {
    fix_base(m, adjust_.minBaseM, adjust_.maxBaseM);
    fix_base(n, adjust_.minBaseN, adjust_.maxBaseN);
    fix_base(k, adjust_.minBaseK, adjust_.maxBaseK);
    std::tie(baseM, baseN, baseK) = std::tuple(m, n, k);
    return require_positive_or_open(__func__, {m, n, k});
}

int32_t MatmulApiTilingBase::SetSplitRange(int32_t most_m, int32_t most_n, int32_t most_k, int32_t least_m,
                                           int32_t least_n, int32_t least_k) {
    limit_base(least_m, most_m, matmul::kFractalRows, adjust_.minBaseM, adjust_.maxBaseM);
    limit_base(least_n, most_n, matmul::kFractalRows, adjust_.minBaseN, adjust_.maxBaseN);
    limit_base(least_k, most_k, matmul::kFractalRows, adjust_.minBaseK, adjust_.maxBaseK);
    return require_positive_or_open(__func__, {most_m, most_n, most_k, least_m, least_n, least_k});
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1, int32_t l0c, int32_t ub, int32_t bias_table) {
    const auto within = [](int32_t asked, int32_t all) { return asked == -1 ? all : std::min(asked, all); };
    bufferPool_.l1Size = within(l1, oriBufferPool_.l1Size);
    bufferPool_.l0CSize = within(l0c, oriBufferPool_.l0CSize);
    bufferPool_.ubSize = within(ub, oriBufferPool_.ubSize);
    bufferPool_.btSize = within(bias_table, oriBufferPool_.btSize);
    return status_of(__func__, std::min({l1, l0c, ub, bias_table}) >= -1, "a size must be -1, or not negative");
}

int32_t MatmulApiTilingBase::SetTraverse(MatrixTraverse traverse) {
    traverse_ = traverse;
    return 0;
}

// The manual reserves this call, and gives it no effect on the tiling.
int32_t MatmulApiTilingBase::SetDoubleBuffer(bool a, bool b, bool c, bool bias, bool nd_to_nz, bool nz_to_nd) {
    std::tie(aType_.isDB, bType_.isDB, cType_.isDB, biasType_.isDB) = std::tuple(a, b, c, bias);
    std::tie(transND2NZ_, transNZ2ND_) = std::tuple(nd_to_nz, nz_to_nd);
    return 0;
}

void MatmulApiTilingBase::SetMatmulConfigParams(int32_t type, bool l1_caches_ub, ScheduleType schedule,
                                                MatrixTraverse traverse, bool vector_nd_to_nz) {
    std::tie(mmConfigType, enableL1CacheUB, scheduleType, enVecND2NZ) =
        std::tuple(type, l1_caches_ub, schedule, vector_nd_to_nz);
    if (traverse != MatrixTraverse::NOSET) traverse_ = traverse;
}

void MatmulApiTilingBase::SetMatmulConfigParams(const MatmulConfigParams& parameters) {
    SetMatmulConfigParams(parameters.mmConfigType, parameters.enableL1CacheUB, parameters.scheduleType,
                          parameters.traverse, parameters.enVecND2NZ);
}

int32_t MultiCoreMatmulTiling::SetDim(int32_t cores) {
    blockDim = cores;
    return require_positive(__func__, {cores});
}

int32_t MultiCoreMatmulTiling::SetShape(int32_t m, int32_t n, int32_t k) {
    return MatmulApiTilingBase::SetShape(m, n, k);
}

int32_t MultiCoreMatmulTiling::SetSingleShape(int32_t m, int32_t n, int32_t k) {
    std::tie(singleCoreM, singleCoreN, singleCoreK) = std::tuple(m, n, k);
    return require_positive_or_open(__func__, {m, n, k});
}

int32_t MultiCoreMatmulTiling::SetAlignSplit(int32_t m, int32_t n, int32_t k) {
    std::tie(alignSingleM, alignSingleN, alignSingleK) = std::tuple(m, n, k);
    return status_of(__func__, std::min({m, n, k}) >= -1, "an alignment must be positive, 0 or -1");
}

int32_t BatchMatmulTiling::SetSingleShape(int32_t m, int32_t n, int32_t k) {
    std::tie(singleCoreM, singleCoreN, singleCoreK) = std::tuple(m, n, k);
    return require_positive_or_open(__func__, {m, n, k});
}

}  // namespace matmul_tiling
