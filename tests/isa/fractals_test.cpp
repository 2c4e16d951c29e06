// Loads into and out of the fractal layout, against the address of each element.
#include <catch2/catch.hpp>

#include "tests/isa/core.h"

namespace davsim::isa::test {
namespace {

using Catch::StartsWith;
using enum ScalarOp;

// The bit at which an element starts, where columns of fractals are `stride` fractals apart.
uint64_t nz_bit(uint64_t row, uint64_t column, uint64_t bits, uint64_t stride) {
    return (column * bits / 256 * stride * 16 + row) * 256 + column * bits % 256;
}

using BitOf = std::function<uint64_t(uint64_t row, uint64_t column)>;

// Both functions take the source's row and column.
void transpose(Naive& naive, Memory to, uint64_t rows, uint64_t columns, uint64_t bits, const BitOf& source,
               const BitOf& destination) {
    const auto nibble = [&](uint64_t bit) { return naive.read(kL1, bit / 8) >> bit % 8 & 15; };
    for (uint64_t column = 0; column < columns; ++column) {
        for (uint64_t row = 0; row < rows; row += bits == 4 ? 2 : 1) {
            const uint64_t at = destination(row, column) / 8;
            if (bits == 4) {
                naive.write(to, at, nibble(source(row, column)) | nibble(source(row + 1, column)) << 4);
            } else {
                naive.copy(to, at, kL1, source(row, column) / 8, bits / 8);
            }
        }
    }
}

}  // namespace

TEST_CASE("ND and DN become NZ, with zeros to the end of the last block and none below the last row") {
    const bool dn = GENERATE(false, true);
    const uint64_t size = GENERATE(1, 2, 4), columns = GENERATE(5, 32, 45), rows = 19;
    CAPTURE(dn, size, columns);
    Core core;
    core.registers[SpecialRegister::NzLayout] = uint64_t{300} << 48 | uint64_t{41} << 32 | 2 << 16 | 2;
    CHECK(core.compare(dn ? CopyDnToNz : CopyNdToNz, {64, 3, rows, columns, 201, 10000, size, 0}, [&](Naive& naive) {
        for (uint64_t i = 0; i < 2 * rows; ++i) {
            for (uint64_t column = 0, row = i % rows; column < up(columns, 32 / size); ++column) {
                const uint64_t to = 64 + 32 * (i / rows * 300 + column * size / 32 * 41 + 2 * row) + column * size % 32;
                const uint64_t from =
                    3 + i / rows * 10000 + (dn ? column * 201 + row * size : row * 201 + column * size);
                column < columns ? naive.copy(kL1, to, kGm, from, size) : naive.write(kL1, to, 0, size);
            }
        }
    }) == "same");
}

TEST_CASE("small C0 packs rows of four elements") {
    const bool dn = GENERATE(false, true);
    Core core;
    core.registers[SpecialRegister::NzLayout] = 1;
    CHECK(core.compare(dn ? CopyDnToNz : CopyNdToNz, {0, 0, 5, 3, 20, 0, 2, 1}, [&](Naive& naive) {
        for (uint64_t at = 0; at < 64; ++at) naive.write(kL1, at, 0);
        for (uint64_t i = 0; i < 15; ++i) {
            naive.copy(kL1, i / 3 * 8 + i % 3 * 2, kGm, dn ? i % 3 * 20 + i / 3 * 2 : i / 3 * 20 + i % 3 * 2, 2);
        }
    }) == "same");
}

TEST_CASE("a window of fractals moves from GM to L1, or from L1 to L0") {
    const int64_t stride = GENERATE(5, -5);
    Core core;
    core.registers[SpecialRegister::FractalStride] = stride;
    const auto window = [&](Memory to, Memory from) {
        return [=](Naive& naive) {
            for (int64_t k = 0; k < 3; ++k)
                naive.copy(to, 512 * (1 + 4 * k), from, 32 + 512 * (2 * 5 + 1 + k * stride), 1024);
        };
    };
    const Values operands{512, 32, 1, 2, 2, 3, static_cast<uint64_t>(stride), 4, 0, 16};
    CHECK(core.compare(LoadL0A, operands, window(kL0A, kL1)) == "same");
    CHECK(core.compare(LoadL0B, operands, window(kL0B, kL1)) == "same");
    CHECK(core.compare(LoadFractalsToL1, {512, 32, 1, 2, 2, 3, 4, 0}, window(kL1, kGm)) == "same");
}

TEST_CASE("a transposing load swaps the rows and columns of its window") {
    const uint64_t bits = GENERATE(4, 8, 16, 32);
    CAPTURE(bits);
    CHECK(Core().compare(LoadL0A, {1024, 0, 1, 2, 8, 2, 11, 9 - bits / 8, 1, bits}, [&](Naive& naive) {
        transpose(
            naive, kL0A, 128, 512 / bits, bits,
            [&](uint64_t row, uint64_t column) { return nz_bit(16 + row, 512 / bits + column, bits, 11); },
            [&](uint64_t row, uint64_t column) { return 8192 + nz_bit(column, row, bits, 9 - bits / 8); });
    }) == "same");
}

TEST_CASE("a load of squares transposes each one, whatever the gaps between its fractals") {
    const uint64_t bits = GENERATE(4, 8, 16, 32), backwards = GENERATE(0, 1), side = bits < 16 ? 256 / bits : 16;
    CAPTURE(bits, backwards);
    const auto in_square = [&](uint64_t row, uint64_t column, uint64_t pitch) {
        return (row / 16 + column * bits / 256) * pitch * 4096 + row % 16 * 256 + column * bits % 256;
    };
    CHECK(Core().compare(LoadL0BSquares, {0, 0, 30, 3, 9, 13, backwards, 1, 2, bits}, [&](Naive& naive) {
        for (uint64_t i = 0; i < 3; ++i) {
            const uint64_t first = backwards != 0 ? 30 - 9 * i : 30 + 9 * i;
            transpose(
                naive, kL0B, side, side, bits,
                [&](uint64_t row, uint64_t column) { return first * 4096 + in_square(row, column, 2); },
                [&](uint64_t row, uint64_t column) { return 14 * i * 4096 + in_square(column, row, 3); });
        }
    }) == "same");
}

TEST_CASE("MX scales move in blocks, along k within each band of rows") {
    const auto [op, to] = GENERATE(std::pair{LoadL0AScales, kAScales}, std::pair{LoadL0BScales, kBScales});
    CHECK(Core().compare(op, {64, 32, 1, 2, 3, 4, 7, 5}, [&](Naive& naive) {
        for (uint64_t x = 0; x < 3; ++x) naive.copy(to, 64 + 160 * x, kL1, 32 + 32 * ((1 + x) * 7 + 2), 128);
    }) == "same");
}

TEST_CASE("operands that a load cannot take are refused") {
    Core core;
    const Values good{0, 0, 0, 0, 1, 1, 1, 1, 1, 16};
    CHECK(core.fault(LoadL0A, good) == "accepted");
    CHECK_THAT(core.fault(LoadL0A, with(good, 0, 256)), StartsWith("misaligned: the load's L0A address"));
    CHECK_THAT(core.fault(LoadL0A, with(good, 4, 256)), StartsWith("illegal: the load's step is 256"));
    CHECK_THAT(core.fault(LoadL0A, with(good, 9, 8)), StartsWith("illegal: the load's m step"));
    CHECK_THAT(core.fault(LoadL0A, with(good, 9, 32)), StartsWith("illegal: the load's k step"));
    CHECK_THAT(core.fault(LoadFractalsToL1, {0, 0, 0, 0, 1, 1, 1, 1}), StartsWith("unsupported"));
    core.registers[SpecialRegister::NzLayout] = 1;
    CHECK_THAT(core.fault(CopyNdToNz, {0, 0, 2, 16, UINT64_MAX, 0, 2, 0}), StartsWith("illegal: the copy's GM stride"));
}

}  // namespace davsim::isa::test
