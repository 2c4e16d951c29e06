// The device side of a bench: a kernel that surrounds a test's operations with copies of all the memory.
#pragma once

#include <pto/pto-inst.hpp>
#include <type_traits>

#include "bench.h"

namespace pto_test {

struct Extent {
    uint32_t rows;
    uint32_t cols;
};

struct Arguments {
    Extent valid;
    int choice;  // for bodies that hold several operations
    __gm__ uint8_t* gm;
};

template <typename T>
constexpr ElementType element_type() {
    const example::FloatFormat* format = nullptr;
    if (std::is_same_v<T, float>) format = &example::kFp32;
    if (std::is_same_v<T, half>) format = &example::kFp16;
    if (std::is_same_v<T, bfloat16_t>) format = &example::kBf16;
    if (std::is_same_v<T, float8_e4m3_t>) format = &example::kE4m3;
    if (std::is_same_v<T, float8_e5m2_t>) format = &example::kE5m2;
    return {sizeof(T), format, std::is_signed_v<T>};
}

template <typename T, int Rows, int Cols, pto::BLayout Order = pto::BLayout::RowMajor>
using DynamicTile = pto::Tile<pto::TileType::Vec, T, Rows, Cols, Order, pto::DYNAMIC, pto::DYNAMIC>;

template <typename TileType>
AICORE inline TileType placed(uint32_t address, Extent valid) {
    TileType tile(valid.rows, valid.cols);
    pto::TASSIGN(tile, address);
    return tile;
}

// The host's view of such a tile.
template <typename TileType>
Matrix matrix_of(uint32_t address) {
    return {element_type<typename TileType::DType>(), address, TileType::RowStride, TileType::ColStride};
}

template <typename Visit>
void for_each_element(Extent extent, Visit visit) {
    for (uint32_t row = 0; row < extent.rows; ++row) {
        for (uint32_t col = 0; col < extent.cols; ++col) visit(row, col);
    }
}

template <typename Body>
__global__ __vector__ void bench_kernel(__gm__ uint8_t* memory, uint32_t rows, uint32_t cols, int choice) {
    __ubuf__ uint8_t* ub = nullptr;
    copy_gm_to_ubuf_align_v2(ub, memory, 0, 1, kGm, 0, 0, false, 0, 0, 0);
    pipe_barrier(PIPE_ALL);
    Body::run(Arguments{{rows, cols}, choice, memory + kGm});
    pipe_barrier(PIPE_ALL);
    copy_ubuf_to_gm_align_v2(memory, ub, 0, 1, kGm, 0, 0, 0);
}

// Calls Body::run(Arguments) on a vector core.
template <typename Body>
void run(Bench& bench, Extent valid, int choice = 0) {
    bench.run([&](uint8_t* memory, void* stream) {
        bench_kernel<Body><<<1, nullptr, stream>>>(memory, valid.rows, valid.cols, choice);
    });
}

}  // namespace pto_test
