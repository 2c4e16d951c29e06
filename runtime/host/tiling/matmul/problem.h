// What a program asks of a matmul tiler, in the terms that the search needs.
#pragma once

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "tiling/matmul/matmul_tiling_base.h"

namespace davsim::tiling::matmul {

using matmul_tiling::CubeFormat;
using matmul_tiling::MatrixTraverse;
using matmul_tiling::ScheduleType;

// No tiling meets the request. The text says why.
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline constexpr int64_t kFractalRows = 16;
inline constexpr int64_t kFractalRowBytes = 32;
inline constexpr int64_t kAccumulatorBytes = 4;
inline constexpr int64_t kScaleGroup = 32;  // elements along K that share an MX scale

constexpr int64_t divide_up(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }
constexpr int64_t round_up(int64_t value, int64_t unit) { return divide_up(value, unit) * unit; }

template <typename T>
struct Axes {
    T m{}, n{}, k{};
};
using Shape = Axes<int64_t>;

struct Range {
    bool is_fixed() const { return least == most; }
    bool contains(int64_t size) const { return least <= size && size <= most; }

    int64_t least = 0;
    int64_t most = std::numeric_limits<int32_t>::max();
};

// What is asked of M, N or K.
struct Axis {
    int64_t size = 0;
    int64_t unit = kFractalRows;  // a base block that is a multiple of this has whole fractals
    Range base;
    Range share;
    int64_t share_unit = 1;
    bool may_split = true;  // among cores
};

enum class Memory { Gm, Ub, L1 };

struct Matrix {
    int64_t bytes(int64_t elements) const { return divide_up(elements * bits, 8); }
    // The manual's C0: the elements in a row of a fractal.
    int64_t fractal_width() const { return kFractalRowBytes * 8 / bits; }

    Memory memory = Memory::Gm;
    CubeFormat format = CubeFormat::ND;
    int64_t bits = 0;
};

// A or B.
struct Operand : Matrix {
    bool k_is_inner = true;  // neighbours along K are neighbours in memory
    Memory scales = Memory::Gm;
    int64_t batches = 1;
};

struct Capacity {
    int64_t l1 = 0, l0a = 0, l0b = 0, l0c = 0, ub = 0, bias_table = 0;
    int64_t whole_l1 = 0;  // also holds the program's TSCM buffers
};

enum class Batching {
    None,
    Normal,  // the kernel can take the matrices a few at a time
    Layout,  // BSNGD, SBNGD or BNGS1S2, which keep a whole batch in L1
};

struct Problem {
    Axes<Axis> axes;
    Operand a, b;
    Matrix c, bias;
    bool has_bias = false;
    bool has_mx_scales = false;
    bool quantizes = false;  // Fixpipe may need a factor for each column
    bool uses_mdl = true;
    Batching batching = Batching::None;
    ScheduleType schedule = ScheduleType::INNER_PRODUCT;
    MatrixTraverse traverse = MatrixTraverse::NOSET;
    int64_t cores = 1;
    Capacity capacity;
};

enum class Role { A, B, C, Bias };

// These throw Refusal for what the manual does not allow on this chip.
Matrix matrix_of(const matmul_tiling::MatTilingType& type, Role role);
Memory scale_memory_of(const matmul_tiling::MatTilingType& type);
Problem problem_of(const matmul_tiling::MatmulApiTilingBase& tiler);

}  // namespace davsim::tiling::matmul
