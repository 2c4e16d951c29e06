// The Shape and the Stride of a matrix in each of the layouts of GM.
#pragma once

#include <pto/base/global_tensor.h>

namespace pto {
namespace detail {

struct Dimensions {
    int64_t of[GlobalTensorDim::TOTAL_DIM];
};

AICORE constexpr int64_t product(int64_t a, int64_t b) { return a == DYNAMIC || b == DYNAMIC ? DYNAMIC : a * b; }
AICORE constexpr int64_t groups_of(int64_t count, int64_t size) {
    return count == DYNAMIC ? DYNAMIC : (count + size - 1) / size;
}

// MX scales come in pairs along K, which is the columns of A and the rows of B.
template <typename T, Layout Order>
AICORE constexpr Dimensions matrix_shape(int64_t rows, int64_t cols) {
    const int64_t lines = kIsLeftMxLayout<Order> ? rows : cols;
    const int64_t pairs = groups_of(kIsLeftMxLayout<Order> ? cols : rows, 2);
    switch (Order) {
        case Layout::NZ:
            return {{1, groups_of(cols, kPerBlock<T>), groups_of(rows, FRACTAL_NZ_ROW), FRACTAL_NZ_ROW, kPerBlock<T>}};
        case Layout::MX_A_ZZ:
        case Layout::MX_B_NN: return {{1, groups_of(lines, FRACTAL_NZ_ROW), pairs, FRACTAL_NZ_ROW, 2}};
        case Layout::MX_A_ND:
        case Layout::MX_B_DN: return {{1, 1, lines, pairs, 2}};
        case Layout::MX_A_DN:
        case Layout::MX_B_ND: return {{1, 1, pairs, lines, 2}};
        default: return {{1, 1, 1, rows, cols}};
    }
}

template <typename T, Layout Order>
AICORE constexpr Dimensions matrix_stride(int64_t rows, int64_t cols) {
    const int64_t size = product(rows, cols);
    if (Order == Layout::DN) return {{size, size, size, 1, rows}};
    if (Order == Layout::NZ)
        return {{size, product(rows, kPerBlock<T>), FRACTAL_NZ_ROW * kPerBlock<T>, kPerBlock<T>, 1}};
    const Dimensions shape = matrix_shape<T, Order>(rows, cols);
    Dimensions stride{{1, 1, 1, 1, 1}};
    for (int dim = 3; dim >= 0; --dim) stride.of[dim] = product(stride.of[dim + 1], shape.of[dim + 1]);
    return stride;
}

// Base is Shape or Stride, and Rule gives its five numbers both when compiling and when running.
template <template <int64_t, int64_t, int64_t, int64_t, int64_t> class Base, auto Rule, int64_t Rows, int64_t Cols,
          typename Static = Base<Rule(Rows, Cols).of[0], Rule(Rows, Cols).of[1], Rule(Rows, Cols).of[2],
                                 Rule(Rows, Cols).of[3], Rule(Rows, Cols).of[4]>>
struct OfMatrix : Static {
    OfMatrix() = default;

    PTO_INTERNAL OfMatrix(int64_t rows, int64_t cols) : Static(Unset{}) {
        const Dimensions all = Rule(rows, cols);
        this->set_all(all.of[0], all.of[1], all.of[2], all.of[3], all.of[4]);
    }
};

}  // namespace detail

// The Shape of a matrix.
template <typename T, int64_t Rows = DYNAMIC, int64_t Cols = DYNAMIC, Layout Order = Layout::ND>
struct TileShape2D : detail::OfMatrix<Shape, detail::matrix_shape<T, Order>, Rows, Cols> {
    static_assert(Order != Layout::NZ || ((Rows == DYNAMIC || Rows % FRACTAL_NZ_ROW == 0) &&
                                          (Cols == DYNAMIC || Cols % detail::kPerBlock<T> == 0)),
                  "an NZ matrix must be whole fractals of 16 rows by 32 bytes");
    using TileShape2D::OfMatrix::OfMatrix;
};

// The Stride of a whole matrix.
template <typename T, int64_t Rows = DYNAMIC, int64_t Cols = DYNAMIC, Layout Order = Layout::ND>
struct BaseShape2D : detail::OfMatrix<Stride, detail::matrix_stride<T, Order>, Rows, Cols> {
    using BaseShape2D::OfMatrix::OfMatrix;
};

}  // namespace pto
