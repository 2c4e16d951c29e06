// Global tensors: five-dimensional views of GM, whose extents and strides are each static or DYNAMIC.
#pragma once

#include <pto/elements.h>

namespace pto {

enum class Layout { ND, DN, NZ };

struct GlobalTensorDim {
    static constexpr int DIM_0 = 0;
    static constexpr int DIM_1 = 1;
    static constexpr int DIM_2 = 2;
    static constexpr int DIM_3 = 3;
    static constexpr int DIM_4 = 4;
    static constexpr int TOTAL_DIM = 5;
};

namespace detail {

// One number for each dimension.
template <int64_t... Static>
class PerDimension {
public:
    PTO_INTERNAL int64_t operator[](int dim) const { return values_[dim]; }

protected:
    template <typename... Values>
    PTO_INTERNAL void set_dynamic(Values... values) {
        static_assert(sizeof...(Values) == ((Static == DYNAMIC ? 1 : 0) + ...),
                      "a Shape or Stride takes one value for each DYNAMIC dimension");
        const int64_t given[] = {static_cast<int64_t>(values)..., 0};
        int dim = 0;
        int next = 0;
        ((values_[dim++] = Static == DYNAMIC ? given[next++] : Static), ...);
    }

    // Takes all five, and ignores those that are static.
    template <typename... Values>
    PTO_INTERNAL void set_all(Values... values) {
        int dim = 0;
        ((values_[dim++] = Static == DYNAMIC ? static_cast<int64_t>(values) : Static), ...);
    }

private:
    int64_t values_[GlobalTensorDim::TOTAL_DIM] = {Static...};
};

struct Unset {};

}  // namespace detail

template <int64_t N0 = DYNAMIC, int64_t N1 = DYNAMIC, int64_t N2 = DYNAMIC, int64_t N3 = DYNAMIC, int64_t N4 = DYNAMIC>
struct Shape : detail::PerDimension<N0, N1, N2, N3, N4> {
    static constexpr int64_t staticShape[GlobalTensorDim::TOTAL_DIM] = {N0, N1, N2, N3, N4};

    template <typename... Values, typename = std::enable_if_t<(std::is_convertible_v<Values, int64_t> && ...)>>
    PTO_INTERNAL Shape(Values... values) {
        this->set_dynamic(values...);
    }

protected:
    PTO_INTERNAL explicit Shape(detail::Unset) {}
};

// In elements.
template <int64_t S0 = DYNAMIC, int64_t S1 = DYNAMIC, int64_t S2 = DYNAMIC, int64_t S3 = DYNAMIC, int64_t S4 = DYNAMIC>
struct Stride : detail::PerDimension<S0, S1, S2, S3, S4> {
    static constexpr int64_t staticStride[GlobalTensorDim::TOTAL_DIM] = {S0, S1, S2, S3, S4};

    template <typename... Values, typename = std::enable_if_t<(std::is_convertible_v<Values, int64_t> && ...)>>
    PTO_INTERNAL Stride(Values... values) {
        this->set_dynamic(values...);
    }

protected:
    PTO_INTERNAL explicit Stride(detail::Unset) {}
};

namespace detail {

constexpr int64_t static_product(int64_t a, int64_t b) { return a == DYNAMIC || b == DYNAMIC ? DYNAMIC : a * b; }
constexpr int64_t static_quotient(int64_t a, int64_t b) { return a == DYNAMIC ? DYNAMIC : a / b; }

// An NZ matrix is indexed by (0, column block, row block, row in the fractal, column in the fractal).
template <typename T, int64_t Rows, int64_t Cols, Layout Order>
using MatrixShape = std::conditional_t<
    Order == Layout::NZ,
    Shape<1, static_quotient(Cols, kPerBlock<T>), static_quotient(Rows, FRACTAL_NZ_ROW), FRACTAL_NZ_ROW, kPerBlock<T>>,
    Shape<1, 1, 1, Rows, Cols>>;

template <typename T, int64_t Rows, int64_t Cols, Layout Order, int64_t Size = static_product(Rows, Cols)>
using MatrixStride =
    std::conditional_t<Order == Layout::NZ,
                       Stride<Size, static_product(Rows, kPerBlock<T>), FRACTAL_NZ_ROW * kPerBlock<T>, kPerBlock<T>, 1>,
                       Stride<Size, Size, Size, Order == Layout::ND ? Cols : 1, Order == Layout::ND ? 1 : Rows>>;

}  // namespace detail

// The Shape of a matrix.
template <typename T, int64_t Rows = DYNAMIC, int64_t Cols = DYNAMIC, Layout Order = Layout::ND>
struct TileShape2D : detail::MatrixShape<T, Rows, Cols, Order> {
    static_assert(Order != Layout::NZ || ((Rows == DYNAMIC || Rows % FRACTAL_NZ_ROW == 0) &&
                                          (Cols == DYNAMIC || Cols % detail::kPerBlock<T> == 0)),
                  "an NZ matrix must be whole fractals of 16 rows by 32 bytes");

    TileShape2D() = default;

    PTO_INTERNAL TileShape2D(int64_t rows, int64_t cols) : detail::MatrixShape<T, Rows, Cols, Order>(detail::Unset{}) {
        this->set_all(1, cols / detail::kPerBlock<T>, rows / FRACTAL_NZ_ROW, rows, cols);
    }
};

// The Stride of a whole matrix.
template <typename T, int64_t Rows = DYNAMIC, int64_t Cols = DYNAMIC, Layout Order = Layout::ND>
struct BaseShape2D : detail::MatrixStride<T, Rows, Cols, Order> {
    BaseShape2D() = default;

    PTO_INTERNAL BaseShape2D(int64_t rows, int64_t cols) : detail::MatrixStride<T, Rows, Cols, Order>(detail::Unset{}) {
        const int64_t size = rows * cols;
        this->set_all(size, Order == Layout::NZ ? rows * detail::kPerBlock<T> : size, size, cols, rows);
    }
};

template <typename Element, typename ShapeType, typename StrideType, Layout Order = Layout::ND>
class GlobalTensor {
public:
    using RawDType = Element;
    using DType = __gm__ Element;
    using Shape = ShapeType;
    using Stride = StrideType;

    static constexpr Layout layout = Order;

    PTO_INTERNAL GlobalTensor(DType* data = nullptr, const Shape& shape = {}, const Stride& stride = {})
        : data_(data), shape_(shape), stride_(stride) {}

    PTO_INTERNAL int64_t GetShape(int dim) const { return shape_[dim]; }
    PTO_INTERNAL int64_t GetStride(int dim) const { return stride_[dim]; }

    template <int Dim>
    AICORE static constexpr int64_t GetShape() {
        static_assert(Shape::staticShape[Dim] != DYNAMIC, "a DYNAMIC extent is read with GetShape(dim)");
        return Shape::staticShape[Dim];
    }

    template <int Dim>
    AICORE static constexpr int64_t GetStride() {
        static_assert(Stride::staticStride[Dim] != DYNAMIC, "a DYNAMIC stride is read with GetStride(dim)");
        return Stride::staticStride[Dim];
    }

    PTO_INTERNAL DType* data() const { return data_; }
    PTO_INTERNAL void SetAddr(DType* data) { data_ = data; }

private:
    DType* data_;
    Shape shape_;
    Stride stride_;
};

}  // namespace pto
