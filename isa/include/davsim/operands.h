// The operands of each ScalarOp. An intrinsic fills in a struct, and its words travel in order to the decoder, so the
// layouts are as fixed as those in encoding.h. This header is C++17, because kernels include it.
//
// A block is 32 bytes and a fractal 512. A stride runs from start to start, and a gap from end to start. Any value but
// 0 turns an option on. The top four bits of a GM address hold the hint to L2.
#pragma once

#include <cstddef>
#include <cstdint>

namespace davsim::isa {

template <typename Operands>
inline constexpr size_t kWordsIn = sizeof(Operands) / sizeof(uint64_t);

// Special registers

struct ReadRegisterOperands {
    uint64_t name;  // SpecialRegister
};

struct WriteRegisterOperands {
    uint64_t name;  // SpecialRegister
    uint64_t value;
};

// Synchronisation

struct FlagOperands {
    uint64_t from_pipe, to_pipe, id;
};

struct MemoryFlagOperands {
    FlagOperands flag;
    uint64_t space;  // the Space that it guards
    uint64_t is_virtual;
};

struct PipeBarrierOperands {
    uint64_t pipe;
};

struct BufferLockOperands {
    uint64_t pipe, id, non_blocking;
};

struct SetCrossCoreOperands {
    uint64_t pipe;
    uint64_t mode;  // 0, 1 or 2
    uint64_t id;
};

struct CrossCoreOperands {
    uint64_t pipe, id;
};

// The scalar unit's data cache

struct InvalidateCacheOperands {
    uint64_t gm, whole_cache;
};

struct CacheLineOperands {
    uint64_t gm;
};

struct DataBarrierOperands {
    uint64_t memory;  // mem_dsb_t
};

// Copies to and from GM

struct BurstOperands {
    uint64_t chip, gm;
    uint64_t bursts, burst_bytes;
    uint64_t gm_stride, chip_stride;  // in bytes
};

struct PaddedLoadOperands {
    BurstOperands copy;
    uint64_t element_bytes;
    uint64_t left_pad, right_pad;  // in elements
    uint64_t constant_pad;
};

struct BlockLoadOperands {
    uint64_t l1, gm;
    uint64_t bursts, burst_blocks;
    uint64_t gm_stride, l1_stride;  // in blocks
    uint64_t padding_mode;
};

struct NdCopyOperands {
    uint64_t ub, gm;
    uint64_t sizes[5];             // in elements, from the innermost dimension out
    uint64_t left_pad, right_pad;  // of the innermost
    uint64_t constant_pad;
    uint64_t element_bytes;
};

struct ToNzOperands {
    uint64_t l1, gm;
    uint64_t rows, columns;
    uint64_t line_stride, matrix_stride;  // in bytes of GM
    uint64_t element_bytes;
    uint64_t small_c0;
};

struct FractalLoadOperands {
    uint64_t l1, gm;
    uint64_t m_start, k_start, m_step, k_step, l1_stride;  // in fractals
    uint64_t decompression;
};

// Copies on the chip

struct FillOperands {
    uint64_t l1;
    uint64_t repeats;
    uint64_t blocks, gap;  // of each repeat, in blocks
    uint64_t pattern;      // 32 bits
};

// Lengths and gaps are in blocks. Into the Fixpipe buffer, `length` and `to_gap` count 64 bytes.
struct ChipCopyOperands {
    uint64_t to, from;
    uint64_t bursts, length, from_gap, to_gap;
};

struct L1ToUbOperands {
    ChipCopyOperands copy;
    uint64_t sub_block;
};

struct BiasCopyOperands {
    ChipCopyOperands copy;
    uint64_t from_type;  // Type
    uint64_t convert;
};

// The cube

struct L0LoadOperands {
    uint64_t l0, l1;
    uint64_t m_start, k_start, m_step, k_step;
    uint64_t l1_stride;  // signed
    uint64_t l0_stride;
    uint64_t transpose;
    uint64_t element_bits;
};

// Positions, strides and gaps are in fractals.
struct SquareLoadOperands {
    uint64_t l0, l1;
    uint64_t first, repeats, l1_stride, l0_gap, backwards;
    uint64_t l1_inner_gap, l0_inner_gap;  // within a repeat
    uint64_t element_bits;
};

struct ScaleLoadOperands {
    uint64_t scales, l1;
    uint64_t x_start, y_start, x_step, y_step;
    uint64_t l1_stride;  // signed
    uint64_t scale_stride;
};

struct Img2colOperands {
    uint64_t l0, l1;
    uint64_t k, m, k_start, m_start;
    uint64_t stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h;
    uint64_t transpose;
    uint64_t second_set;  // of registers
    uint64_t channels;
    uint64_t element_bytes;
};

struct MmadOperands {
    uint64_t c;  // with the bias table's address in bits 63:32
    uint64_t a, b;
    uint64_t m, k, n;
    uint64_t unit_flag, no_gemv, from_bias, from_zero;
    uint64_t c_type, a_type, b_type;  // Type
    uint64_t mx;
};

struct FixpipeOperands {
    uint64_t to, from;
    uint64_t n, m;
    uint64_t to_stride;    // in elements
    uint64_t from_stride;  // in rows of 16 elements
    uint64_t to_type;      // Type, or None for any
    uint64_t from_type;    // Type
    uint64_t mode;         // QuantMode_t
    uint64_t relu, clip_relu, unit_flag, channel_split, to_nd, to_dn;
    uint64_t second_stage;  // whether any of its options is on
    uint64_t dual;          // split between the vector cores: 1 by rows, 2 by columns
    uint64_t sub_block;
};

// Sorts and transposes in UB

struct SortOperands {
    uint64_t to, scores, indices;
    uint64_t repeats;
    uint64_t type;  // Type
};

struct MergeOperands {
    uint64_t to;
    uint64_t lists[4];
    uint64_t lengths;  // 16 bits for each list
    uint64_t repeats;
    uint64_t in_use;       // a bit for each list
    uint64_t stops_early;  // when one list runs out
    uint64_t type;         // Type
};

struct SquareTransposeOperands {
    uint64_t to, from;
};

struct BlockTransposeOperands {
    uint64_t to, from;  // each the first of two address registers
    uint64_t repeats;
    uint64_t to_stride, from_stride;  // in blocks
    uint64_t element_bytes;
    uint64_t to_upper_half, from_upper_half;
};

struct SetAddressesOperands {
    uint64_t name;  // of an address register
    uint64_t addresses[8];
};

struct LoadAddressesOperands {
    uint64_t name;  // of an address register
    uint64_t ub, upper_half;
};

}  // namespace davsim::isa
