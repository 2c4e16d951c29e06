// What the three matmul tilers share. docs/tiling.md describes the calls.
#ifndef LIB_MATMUL_MATMUL_TILING_BASE_H
#define LIB_MATMUL_MATMUL_TILING_BASE_H

#include "kernel_tiling/kernel_tiling.h"
#include "tiling/matmul/matmul_tilingdata.h"
#include "tiling/platform/platform_ascendc.h"

namespace matmul_tiling {

// Up to DT_UINT2, the numbers are those of ge::DataType.
enum class DataType : int32_t {
    DT_FLOAT = 0,
    DT_FLOAT16 = 1,
    DT_INT8 = 2,
    DT_INT32 = 3,
    DT_UINT8 = 4,
    DT_INT16 = 6,
    DT_UINT16 = 7,
    DT_UINT32 = 8,
    DT_INT64 = 9,
    DT_UINT64 = 10,
    DT_DOUBLE = 11,
    DT_BOOL = 12,
    DT_BF16 = 27,
    DT_UNDEFINED = 28,
    DT_INT4 = 29,
    DT_UINT1 = 30,
    DT_INT2 = 31,
    DT_UINT2 = 32,
    DT_BFLOAT16 = 33,
    DT_HIFLOAT8 = 34,
    DT_FLOAT8_E4M3FN = 35,
    DT_FLOAT8_E5M2 = 36,
    DT_FLOAT4_E2M1 = 37,
    DT_FLOAT8_E8M0 = 38,
    DT_FLOAT4_E1M2 = 39,
    DT_MAX = 40,
};

enum class TPosition : int32_t {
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
    SPM,
    TSCM,
    MAX,
    LCM = VECCALC,
    SHM = SPM
};
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct SysTilingTempBufSize {
    int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

struct PlatformInfo {
    platform_ascendc::SocVersion socVersion = platform_ascendc::SocVersion::ASCEND950;
    uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
    // The type is 0 for the Norm template, and 1 for MDL.
    MatmulConfigParams(int32_t type = 1, bool l1_caches_ub = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse order = MatrixTraverse::NOSET, bool vector_nd_to_nz = false)
        : mmConfigType(type),
          enableL1CacheUB(l1_caches_ub),
          scheduleType(schedule),
          traverse(order),
          enVecND2NZ(vector_nd_to_nz) {}

    int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
};

struct MatTilingType {
    TPosition pos = TPosition::GM;
    CubeFormat type = CubeFormat::ND;
    DataType dataType = DataType::DT_FLOAT;
    bool isTrans = false, isDB = false, hasSetScaleType = false;
    TPosition scalePos = TPosition::GM;
    CubeFormat scaleType = CubeFormat::ND;
    bool isScaleTrans = false;
};

struct BufferPool {
    int32_t l1Size, l0CSize, ubSize, l0ASize, l0BSize, btSize;
    int32_t l1AlignSize, l0CAlignSize, l0AAlignSize, l0BAlignSize, ubAlignSize;
};

// A call that fails returns -1 and prints why. A size of -1 leaves the choice to the tiler.
class MatmulApiTilingBase {
public:
    MatmulApiTilingBase();
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform);
    explicit MatmulApiTilingBase(const PlatformInfo& platform);
    virtual ~MatmulApiTilingBase();

    int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool transposed = false);
    int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool transposed = false);
    int32_t SetScaleAType(TPosition position, CubeFormat format, bool transposed = false);
    int32_t SetScaleBType(TPosition position, CubeFormat format, bool transposed = true);
    int32_t SetCType(TPosition position, CubeFormat format, DataType type);
    int32_t SetBiasType(TPosition position, CubeFormat format, DataType type);
    int32_t EnableBias(bool has_bias = false);
    int32_t SetBias(bool has_bias = false);
    int32_t SetDequantType(DequantType type) {
        deqType = type;
        return 0;
    }
    int32_t SetMadType(MatrixMadType type);
    int32_t SetSparse(bool sparse = false);

    virtual int32_t SetShape(int32_t m, int32_t n, int32_t k);
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k);
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb);
    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
    int32_t SetBatchInfoForNormal(int32_t batch_a, int32_t batch_b, int32_t m, int32_t n, int32_t k);
    int32_t SetBatchNum(int32_t batch);

    int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1);
    int32_t SetSplitRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1, int32_t least_m = -1,
                          int32_t least_n = -1, int32_t least_k = -1);
    int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t bias_table = -1);
    int32_t SetTraverse(MatrixTraverse traverse);
    int32_t SetDoubleBuffer(bool a, bool b, bool c, bool bias, bool nd_to_nz = true, bool nz_to_nd = true);
    void SetMatmulConfigParams(int32_t type = 1, bool l1_caches_ub = false,
                               ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse traverse = MatrixTraverse::NOSET, bool vector_nd_to_nz = false);
    void SetMatmulConfigParams(const MatmulConfigParams& parameters);

    virtual int64_t GetTiling(optiling::TCubeTiling& tiling) = 0;
    virtual int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) = 0;
    int32_t GetBaseM() const { return baseM; }
    int32_t GetBaseN() const { return baseN; }
    int32_t GetBaseK() const { return baseK; }

    // These are public in the toolkit too. Their order, and that of the virtual functions, is part of the binary
    // interface: a program may pair these headers with its own copy of the library, or the other way round.
    optiling::TCubeTiling tiling_;  // the last result
    MatTilingType aType_, bType_, cType_, biasType_;
    bool isBias = false, isSupportL0c2Out = true;
    int32_t blockDim = 1;
    int32_t orgM = -1, orgN = -1, orgKa = -1, orgKb = -1;
    int32_t aLayoutInfoB = 0, aLayoutInfoS = 0, aLayoutInfoN = 0, aLayoutInfoG = 0, aLayoutInfoD = 0;
    int32_t bLayoutInfoB = 0, bLayoutInfoS = 0, bLayoutInfoN = 0, bLayoutInfoG = 0, bLayoutInfoD = 0;
    int32_t cLayoutInfoB = 0, cLayoutInfoS1 = 0, cLayoutInfoN = 0, cLayoutInfoG = 0, cLayoutInfoS2 = 0;
    int32_t batchNum = 0;
    int32_t singleM = -1, singleN = -1, singleK = -1;              // from SetShape
    int32_t singleCoreM = -1, singleCoreN = -1, singleCoreK = -1;  // from SetSingleShape
    int32_t baseM = -1, baseN = -1, baseK = -1;
    int32_t batchM = 1, batchN = 1, singleBatchM = 1, singleBatchN = 1;
    int32_t alignSingleM = 1, alignSingleN = 1, alignSingleK = 1;
    struct MnmAdjust {
        int32_t maxBaseM, maxBaseN, maxBaseK, minBaseM, minBaseN, minBaseK;
    } adjust_ = {-1, -1, -1, -1, -1, -1};        // a fixed split is a range of one size
    BufferPool oriBufferPool_{}, bufferPool_{};  // what the chip has, and what the matmul may use
    MatrixTraverse traverse_ = MatrixTraverse::NOSET;
    MatrixMadType madType_ = MatrixMadType::NORMAL;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool transND2NZ_ = false, transNZ2ND_ = false, isSparse_ = false;
    int32_t maxSingleM = -1, maxSingleN = -1, maxSingleK = -1, minSingleM = -1, minSingleN = -1, minSingleK = -1;
    DequantType deqType = DequantType::SCALAR;
    bool enableSplitK_ = false;
    platform_ascendc::SocVersion socVersion = platform_ascendc::SocVersion::ASCEND950;
    int32_t mmConfigType = 1;
    bool enableL1CacheUB = false, enVecND2NZ = false;
    bool isBMNKBmm = false;  // the batches come from SetBatchInfoForNormal

protected:
    virtual int64_t Compute() = 0;
};

}  // namespace matmul_tiling

#endif
