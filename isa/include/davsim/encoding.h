// How compiled kernels spell instructions. Stored kernel binaries hold these numbers and layouts, so they may be
// added to but never changed. This header is C++17, because kernels include it.
#pragma once

#include <cstdint>

namespace davsim::isa {

inline constexpr uint32_t kRegisterBytes = 256;
inline constexpr uint32_t kBlockBytes = 32;

// E2M1, E1M2 and S4 are packed two to a byte.
enum class Type : uint8_t {
    None,
    U8,
    S8,
    U16,
    S16,
    U32,
    S32,
    U64,
    S64,
    F16,
    BF16,
    F32,
    E4M3,
    E5M2,
    E8M0,
    HiF8,
    E2M1,
    E1M2,
    S4
};

constexpr bool is_fp4(Type type) { return type == Type::E2M1 || type == Type::E1M2; }

enum class Pipe : uint8_t { S, V, M, MTE1, MTE2, MTE3, All, FIX = 10 };

// Numbered like the address spaces of pointers in the compiler's IR. Local is the core's stack and globals, and
// Unknown is a pointer with no qualifier that may lead there or to GM.
enum class Space : uint8_t {
    Unknown,
    Local,
    GM = 4,
    UB = 6,
    L1,
    L0A,
    L0B,
    L0C,
    FixpipeBuffer,
    BiasTable,
    SSBuffer,
    L0AScales,
    L0BScales
};

// Added to the Space of a scalar access that the compiler's automatic synchronisation covers.
inline constexpr uint32_t kAutoSynchronised = 1 << 8;

// Added to the depth of a vector function's loop that the vendor's compiler cannot make a hardware loop.
inline constexpr uint32_t kSoftwareLoop = 1 << 8;

// A loop calls davsim_long_loop each time that it has run this many more iterations.
inline constexpr uint64_t kLongLoop = 1024;

// clang-format off
// Instructions that the scalar unit runs or queues. The comments name their structs in operands.h.
enum class ScalarOp : uint16_t {
    ReadRegister,                           // ReadRegisterOperands
    WriteRegister,                          // WriteRegisterOperands
    SetFlag, WaitFlag,                      // FlagOperands
    PipeBarrier,                            // PipeBarrierOperands
    GetBuffer, ReleaseBuffer,               // BufferLockOperands
    CopyGmToUb,                             // PaddedLoadOperands
    CopyUbToGm,                             // BurstOperands
    InvalidateCache,                        // InvalidateCacheOperands
    Trap,                                   // none
    SetCrossCore,                           // SetCrossCoreOperands
    WaitCrossCore,                          // CrossCoreOperands
    SetIntraBlock, WaitIntraBlock,          // CrossCoreOperands; these two are mode 4
    CopyGmToL1,                             // PaddedLoadOperands
    CopyBlocksGmToL1,                       // BlockLoadOperands
    CopyNdToNz, CopyDnToNz,                 // ToNzOperands
    LoadFractalsToL1,                       // FractalLoadOperands
    FillL1,                                 // FillOperands
    CopyUbToUb, CopyUbToL1,                 // ChipCopyOperands
    CopyL1ToUb,                             // L1ToUbOperands
    CopyL1ToBiasTable,                      // BiasCopyOperands
    CopyL1ToFixpipeBuffer,                  // ChipCopyOperands
    LoadL0A, LoadL0B,                       // L0LoadOperands
    LoadL0BSquares,                         // SquareLoadOperands
    LoadL0AScales, LoadL0BScales,           // ScaleLoadOperands
    Mmad,                                   // MmadOperands
    FixpipeToGm, FixpipeToL1, FixpipeToUb,  // FixpipeOperands
    Img2colToL0A, Img2colToL0B,             // Img2colOperands
    SetMemoryFlag, WaitMemoryFlag,          // MemoryFlagOperands
    SortGroups,                             // SortOperands
    MergeLists,                             // MergeOperands
    TransposeSquare,                        // SquareTransposeOperands
    TransposeBlocks,                        // BlockTransposeOperands
    SetAddresses,                           // SetAddressesOperands
    LoadAddresses,                          // LoadAddressesOperands
    CopyNd,                                 // NdCopyOperands
    BypassCache,                            // CacheLineOperands; the next scalar access there goes past the data cache
    Prefetch,                               // CacheLineOperands
    DataBarrier,                            // DataBarrierOperands
    DiscardCache,                           // none
};
// clang-format on

// Loads of L0, Mmad and Fixpipe. A kernel that reaches one needs a cube core.
constexpr bool is_matrix_work(ScalarOp op) {
    return (op >= ScalarOp::LoadL0A && op <= ScalarOp::FixpipeToUb) || op == ScalarOp::Img2colToL0A ||
           op == ScalarOp::Img2colToL0B;
}

// Kernels name these at global scope, so they have the vendor's spellings and numbers.
namespace quant_modes {
// NOLINTBEGIN(readability-identifier-naming)
enum QuantMode_t : int {
    NoQuant = 0,
    F322F16 = 1,
    VQF322HIF8_PRE = 2,
    QF322HIF8_PRE = 3,
    VQF322HIF8_PRE_HYBRID = 4,
    QF322HIF8_PRE_HYBRID = 5,
    VREQ8 = 8,
    REQ8 = 9,
    VDEQF16 = 10,
    DEQF16 = 11,
    VQF322FP8_PRE = 12,
    QF322FP8_PRE = 13,
    VQF322F32_PRE = 14,
    QF322F32_PRE = 15,
    F322BF16 = 16,
    VQF162B8_PRE = 17,
    QF162B8_PRE = 18,
    VQF162S4_PRE = 19,
    QF162S4_PRE = 20,
    VREQ4 = 21,
    REQ4 = 22,
    VQF322B8_PRE = 23,
    QF322B8_PRE = 24,
    VQF322S4_PRE = 25,
    QF322S4_PRE = 26,
    VDEQS16 = 27,
    DEQS16 = 28,
    VQF162S16_PRE = 29,
    QF162S16_PRE = 30,
    VQF322F16_PRE = 31,
    QF322F16_PRE = 32,
    VQF322BF16_PRE = 33,
    QF322BF16_PRE = 34,
    VQS322BF16_PRE = 35,
    QS322BF16_PRE = 36,
};
// NOLINTEND(readability-identifier-naming)
}  // namespace quant_modes

// Mistakes in scalar code that the compiler guards against.
enum class ScalarError : uint8_t { DivisionByZero, OutsideVariable, NoReturn, FailedAssertion, NullCall };

enum class SpecialRegister : uint8_t {
    BlockIndex,
    BlockCount,
    SubBlockIndex,
    SubBlockCount,
    CoreId,
    SystemCounter,
    Ctrl,
    PadValue,
    LoadLoopSize,
    LoadLoop1Stride,
    LoadLoop2Stride,
    StoreLoopSize,
    StoreLoop1Stride,
    StoreLoop2Stride,
    VectorMaskLow,
    VectorMaskHigh,
    StoreAtomicConfig,
    FftsBase,
    L1PadValue,
    L1LoopSize,
    L1Loop1Stride,
    L1Loop2Stride,
    NzLayout,        // MTE2_NZ_PARA
    FractalStride,   // MTE2_SRC_PARA
    Padding,         // for img2col
    FixpipeLoop,     // LOOP3
    FixpipeChannel,  // CHANNEL
    FixpipeConfig,   // FPC
    QuantPre,
    QuantPost,
    ReluAlpha,
    FeatureMap,     // FMATRIX
    Img2colRepeat,  // L3D_RPT
    FeatureMapB,    // img2col's second set of registers
    Img2colRepeatB,
    PaddingB,
    ClipRelu,  // FIX_CLIP_RELU
    Ar,        // V writes it
    NdLoop0Stride,
    NdLoop1Stride,
    NdLoop2Stride,
    NdLoop3Stride,
    NdLoop4Stride,
    NdPadCounts,
    NdPadValue,
    UbBytes,
    MergeStatus,  // VMS4_SR
};

// clang-format off
// Instructions inside a vector function. The comments name the fields of VectorInstruction that each one reads,
// besides `type`. Where only the lane width matters, `type` may be any type of that width.
enum class VectorOp : uint16_t {
    // Order and structure; no result
    MemBar,     // variant: Barrier
    LoopBegin,  // variant: depth, 0 for an outermost loop; scalar: 1 for a software loop
    LoopNext,   // ends an iteration. variant: depth; scalar: iterations that `#pragma unroll` joins, at least 1

    // Predicates. Those without a lane width have type U8.
    Pset,  // variant: Pattern
    Plt,   // scalar: how many lanes are active, which may exceed the lane count
    Pand, Por, Pxor,  // a, b, mask
    Psel,  // a where mask is set, b elsewhere
    Pnot,  // a, mask
    Ppack, Punpack,  // a; variant: Half
    Pintlv, Pdintlv,  // a, b; two results

    // Loads, from `address`
    Vlds,      // variant: LoadDistribution
    VldsPair,  // variant: a de-interleaving LoadDistribution; two results
    Vsldb,     // mask; scalar: distance between blocks, in blocks
    Vldas,     // gives an align register
    Vldus,     // c: align register; two results, the data and the next align register; scalar: bytes to the next load
    Vgather2,  // a: indices, as wide as the result's lanes; mask; source_type: the elements in memory

    // Stores of a, to `address`
    Vsts,         // mask; variant: StoreDistribution
    VstsPair,     // b, mask; variant: an interleaving StoreDistribution
    Vsstb,        // mask; scalar: distance between blocks, in blocks
    Vstus,        // c: align register; scalar: bytes to store; gives the next align register
    Vstas,        // c: align register, and no a; gives an empty align register
    ScalarStore,  // no a; scalar: the value, as wide as `type`

    // Element-wise under mask. With `merging`, inactive lanes come from c; otherwise they are 0.
    Vadd, Vsub, Vmul, Vdiv, Vmax, Vmin, Vand, Vor, Vxor, Vshl, Vshr,  // a, b
    Vadds, Vmuls, Vmaxs, Vmins,  // a; scalar: the bits of one element
    Vshls, Vshrs,  // a; scalar: the shift, sign-extended
    Vabs, Vneg, Vnot, Vrelu, Vexp, Vln, Vsqrt,  // a
    Vmov,   // a
    Vtrc,   // a, rounding
    Vdups,  // scalar: the bits of one element
    Vdup,   // a; variant: Half, for its first or last lane
    Vcvt,   // a, of source_type; rounding, saturation; variant: the narrow value's slot in the wide lane

    // Unmasked
    Vbr,  // scalar: the bits of one element
    Vci,  // scalar: the bits of the least element; variant: Direction

    // Comparison and choice
    Vcmp,   // a, b, mask; variant: Comparison; gives a predicate
    Vcmps,  // a, mask; scalar: the bits of one element; variant: Comparison; gives a predicate
    Vsel,   // a where mask is set, b elsewhere

    // Reductions of a under mask, over the register or over each block. source_type is a's type.
    Vcadd, Vcmax, Vcmin, Vcgadd, Vcgmax, Vcgmin,

    // Shuffles
    Vintlv, Vdintlv,  // a, b; two results
    Vpack, Vunpack,  // a, of source_type; variant: Half
    Vselr,    // a; b: indices

    // Products under mask. All but Vmull round once, and read c, the destination's value, with or without `merging`.
    Vmula,  // a * b + c
    Vmadd,  // a * c + b
    Vaxpy,  // a * scalar + c; scalar: the bits of one element
    Vmull,  // a, b; two results, the low and the high halves

    // More element-wise instructions, like Vadd
    Vabsdif, Vmod, Vprelu,  // a, b
    Vlrelu,  // a; scalar: the bits of the slope

    // Arithmetic and a conversion in one, under mask. source_type and variant are as for Vcvt.
    Vexpdif,   // a, b
    Vmulscvt,  // a; scalar: the bits of one source element

    // Sums under mask with two results: the value, and the carry as a predicate
    Vaddc, Vsubc,    // a, b
    Vaddcs, Vsubcs,  // a, b; c: the predicate of incoming carries

    // Across lanes, under mask
    Vcpadd,  // a
    Vsqz,    // a; variant: 1 with MODE_STORED
    Vusqz,   // the mask alone
    Chistv2, Dhistv2,  // a; c: the counts so far; variant: Half, of the 256 bins

    // Indexed accesses from `address`, under mask
    Vgatherb,    // a: each block's offset in bytes, in its first eight 32-bit lanes
    Vgather2Bc,  // a: 32-bit indices; each element goes to the low end of a 32-bit lane
    Vscatter,    // a; b: indices, as wide as the elements but at least 16 bits

    // Predicates to and from `address`, and from other registers
    Plds,   // variant: PredicateLoad
    Psts,   // a; variant: PredicateStore
    Pstu,   // a; c: align register; stores one bit for each lane; gives the next align register
    Movvp,  // a; variant: which group of bits, one for each lane
    Movp,   // scalar, address: the low and high halves of the vector mask, which has one bit for each lane

    // The AR register
    Sprclr,
    Sprsts,  // stores it to `address`
    Vstur,   // as Vstus, of the bytes last squeezed, to `address` + AR; variant: 1 to add them to AR
    Vstar,   // as Vstas, at `address` + AR
};
// clang-format on

enum class PredicateLoad : uint8_t { Normal, Upsample, Downsample };
enum class PredicateStore : uint8_t { Normal, Pack };

// The next three are numbered like the options that the vendor's libraries cast to them.
enum class Pattern : uint8_t {
    All,
    Vl1,
    Vl2,
    Vl3,
    Vl4,
    Vl8,
    Vl16,
    Vl32,
    Vl64,
    Vl128,
    M3,
    M4,
    Half,
    Quarter,
    None = 15
};

enum class LoadDistribution : uint8_t {
    Normal,
    BroadcastB8,
    BroadcastB16,
    BroadcastB32,
    UpsampleB8 = 6,
    UpsampleB16,
    DownsampleB8,
    DownsampleB16,
    DeinterleaveBlocks,
    DeinterleaveB8,
    DeinterleaveB16,
    UnpackB8,
    UnpackB16,
    Block,
    ElementToBlockB16,
    ElementToBlockB32,
    UnpackB32,
    DeinterleaveB32,
    Unpack4B8,
};

enum class StoreDistribution : uint8_t {
    NormalB8,
    NormalB16,
    NormalB32,
    FirstB8,
    FirstB16,
    FirstB32,
    PackB16,
    PackB32,
    InterleaveB8,
    InterleaveB16,
    PackB64,
    InterleaveB32,
    Pack4B32,
};

enum class Half : uint8_t { Lower, Upper };
enum class Direction : uint8_t { Increasing, Decreasing };
enum class Comparison : uint8_t { Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual };

// Default means that the intrinsic was given no such option.
enum class Rounding : uint8_t { NearestEven, NearestAway, Floor, Ceil, Truncate, Odd, Hybrid, Default };
enum class Saturation : uint8_t { Off, On, Default };

// What a mem_bar orders: earlier accesses of the classes in the high nibble, before later ones of the low nibble.
inline constexpr uint8_t kVectorLoad = 1, kVectorStore = 2, kScalarLoad = 4, kScalarStore = 8;
struct Barrier {
    uint8_t earlier;
    uint8_t later;

    constexpr uint8_t encode() const { return static_cast<uint8_t>(earlier << 4 | later); }
    static constexpr Barrier decode(uint8_t variant) {
        return {static_cast<uint8_t>(variant >> 4), static_cast<uint8_t>(variant & 15)};
    }
};

// Names one result of an earlier instruction of the same vector function. A register variable holds one of these.
using Value = uint32_t;
inline constexpr Value kUnwritten = 0;

constexpr Value result_of(uint32_t instruction, uint32_t which = 0) { return 2 * instruction + 2 + which; }
constexpr uint32_t producer_of(Value value) { return value / 2 - 1; }

// Fields that an instruction does not read keep their defaults, so equal instructions have equal bytes.
struct VectorInstruction {
    VectorOp op{};
    Type type = Type::None;
    Type source_type = Type::None;
    uint8_t variant = 0;
    Rounding rounding = Rounding::Default;
    Saturation saturation = Saturation::Default;
    bool merging = false;
    Value a = kUnwritten;
    Value b = kUnwritten;
    Value c = kUnwritten;
    Value mask = kUnwritten;
    uint64_t scalar = 0;
    uint64_t address = 0;  // a byte offset into UB
};
static_assert(sizeof(VectorInstruction) == 40);

}  // namespace davsim::isa
