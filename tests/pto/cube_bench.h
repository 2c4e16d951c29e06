// A bench for the cube core, where all of the memory is GM, and the operands that its tests share.
#pragma once

#include "bench_kernel.h"

namespace pto_test {

// Every tile has room for the largest product.
inline constexpr int kSide = 64;
inline constexpr int kDepth = 128;
inline constexpr uint32_t kResult = kGm;
inline constexpr uint32_t kRightAt = 2 * kSlotBytes;  // a float operand takes two slots
inline constexpr uint32_t kSecondMat = 64 * 1024, kThirdMat = 128 * 1024, kFourthMat = 192 * 1024;

struct Sizes {
    uint32_t m;
    uint32_t k;
    uint32_t n;
};

template <typename T>
using SumOf = std::conditional_t<std::is_same_v<T, int8_t>, int32_t, float>;

template <typename T, int Rows, int Cols, bool Nz = true>
using MatTile = pto::Tile<pto::TileType::Mat, T, Rows, Cols, Nz ? pto::BLayout::ColMajor : pto::BLayout::RowMajor,
                          pto::DYNAMIC, pto::DYNAMIC, Nz ? pto::SLayout::RowMajor : pto::SLayout::ColMajor>;
template <pto::TileType Location, typename T, int Cols = kSide>
using RowTile = pto::Tile<Location, T, 1, Cols, pto::BLayout::RowMajor, pto::DYNAMIC, pto::DYNAMIC>;
template <typename T>
using LeftTile = pto::TileLeft<T, kSide, kDepth, pto::DYNAMIC, pto::DYNAMIC>;
template <typename T>
using RightTile = pto::TileRight<T, kDepth, kSide, pto::DYNAMIC, pto::DYNAMIC>;
template <typename T>
using AccTile = pto::TileAcc<T, kSide, kSide, pto::DYNAMIC, pto::DYNAMIC>;

// A whole matrix in GM.
template <typename T, pto::Layout Order = pto::Layout::ND>
AICORE inline auto tensor(__gm__ uint8_t* data, Extent extent) {
    using Shape = pto::TileShape2D<T, pto::DYNAMIC, pto::DYNAMIC, Order>;
    using Stride = pto::BaseShape2D<T, pto::DYNAMIC, pto::DYNAMIC, Order>;
    return pto::GlobalTensor<T, Shape, Stride, Order>((__gm__ T*)data, Shape(extent.rows, extent.cols),
                                                      Stride(extent.rows, extent.cols));
}

// The host's view of an ND or DN one.
template <typename T, pto::Layout Order = pto::Layout::ND>
Matrix dense(uint32_t address, Extent extent) {
    if (Order == pto::Layout::DN) return {element_type<T>(), address, 1, extent.rows};
    return {element_type<T>(), address, extent.cols, 1};
}

template <typename Mat, pto::Layout Order = pto::Layout::ND>
AICORE inline Mat loaded(uint32_t address, __gm__ uint8_t* data, Extent extent) {
    auto tile = placed<Mat>(address, extent);
    auto source = tensor<typename Mat::DType, Order>(data, extent);
    pto::TLOAD(tile, source);
    return tile;
}

// Multiplies the operands at kA and kRightAt. Only an event orders each pipe after the one before.
template <typename T, pto::Layout Order = pto::Layout::ND, bool Nz = true>
AICORE inline AccTile<SumOf<T>> product(__gm__ uint8_t* gm, Sizes sizes) {
    using pto::Op;
    const Extent left{sizes.m, sizes.k}, right{sizes.k, sizes.n};
    auto a_mat = loaded<MatTile<T, kSide, kDepth, Nz>, Order>(0, gm + kA, left);
    auto b_mat = loaded<MatTile<T, kDepth, kSide, Nz>, Order>(kSecondMat, gm + kRightAt, right);
    auto a = placed<LeftTile<T>>(0, left);
    auto b = placed<RightTile<T>>(0, right);
    auto c = placed<AccTile<SumOf<T>>>(0, {sizes.m, sizes.n});
    pto::Event<Op::TLOAD, Op::TMOV_M2L> in_l1;
    pto::TMOV(a, a_mat, in_l1);
    pto::Event<Op::TMOV_M2R, Op::TMATMUL> in_l0 = pto::TMOV(b, b_mat);
    pto::Event<Op::TMATMUL, Op::TSTORE_ACC> multiplied = pto::TMATMUL(c, a, b, in_l0);
    pto::TSYNC(multiplied);
    return c;
}

// Whole numbers from -4 to 4, whose sums are exact in any order.
inline double left_value(uint32_t row, uint32_t col) { return (row * 7 + col * 3 + row * col / 5) % 9 - 4.0; }
inline double right_value(uint32_t row, uint32_t col) { return left_value(col + 11, row + 2); }

template <typename T, pto::Layout Order = pto::Layout::ND>
void put_operands(Bench& bench, Sizes sizes) {
    const Extent left{sizes.m, sizes.k}, right{sizes.k, sizes.n};
    for_each_element(left,
                     [&](uint32_t i, uint32_t j) { bench.put(dense<T, Order>(kA, left), i, j, left_value(i, j)); });
    for_each_element(
        right, [&](uint32_t i, uint32_t j) { bench.put(dense<T, Order>(kRightAt, right), i, j, right_value(i, j)); });
}

inline double dot(uint32_t row, uint32_t col, uint32_t k) {
    double sum = 0;
    for (uint32_t i = 0; i < k; ++i) sum += left_value(row, i) * right_value(i, col);
    return sum;
}

// The result must be `value(row, col)` throughout.
template <typename T, pto::Layout Order = pto::Layout::ND, typename Value>
std::string problem_with_result(Bench& bench, Sizes sizes, Value value) {
    const Extent extent{sizes.m, sizes.n};
    for_each_element(
        extent, [&](uint32_t i, uint32_t j) { bench.expect(dense<T, Order>(kResult, extent), i, j, value(i, j)); });
    return bench.problem();
}

template <typename Body>
__global__ __cube__ void cube_kernel(__gm__ uint8_t* gm, Sizes sizes) {
    Body::run(gm, sizes);
}

// Calls Body::run(gm, sizes) on a cube core.
template <typename Body>
void run_on_cube(Bench& bench, Sizes sizes) {
    bench.run([&](uint8_t* memory, void* stream) { cube_kernel<Body><<<1, nullptr, stream>>>(memory, sizes); });
}

}  // namespace pto_test
