// Global tensors: five-dimensional views of GM, whose extents and strides are each static or DYNAMIC.
#pragma once

#include <pto/base/elements.h>

namespace pto {

// The MX layouts hold the scales of the left (A) or the right (B) operand of a product.
enum class Layout { ND, DN, NZ, MX_A_ZZ, MX_A_ND, MX_A_DN, MX_B_NN, MX_B_ND, MX_B_DN };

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

template <Layout Order>
inline constexpr bool kIsMxLayout = Order >= Layout::MX_A_ZZ;
template <Layout Order>
inline constexpr bool kIsLeftMxLayout = kIsMxLayout<Order> && Order < Layout::MX_B_NN;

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
