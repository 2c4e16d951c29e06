// Transposes within UB and N-D copies, against one element at a time.
#include <algorithm>
#include <catch2/catch.hpp>

#include "tests/isa/core.h"

namespace davsim::isa::test {

using Catch::StartsWith;
using enum ScalarOp;

TEST_CASE("a square of 16-bit elements is transposed, even in place") {
    const Core core;
    CHECK(core.compare(TransposeSquare, {1024, 64}, [](Naive& naive) {
        for (uint64_t i = 0; i < 256; ++i) naive.copy(kUb, 1024 + 2 * i, kUb, 64 + 2 * (i % 16 * 16 + i / 16), 2);
    }) == "same");

    core.run(TransposeSquare, {1024, 64});
    core.run(TransposeSquare, {64, 64});
    CHECK(std::equal(core.memory.at(kUb, 64), core.memory.at(kUb, 576), core.memory.at(kUb, 1024)));
}

TEST_CASE("sixteen scattered blocks are transposed") {
    const uint64_t size = GENERATE(1, 2, 4), repeats = GENERATE(1, 3), upper = GENERATE(0, 1);
    const auto from = [](uint64_t row) { return (15 - row) * 256; };
    const auto to = [](uint64_t row) { return 8192 + row * 64; };
    Core core;
    for (uint64_t row = 0; row < 16; ++row) {
        core.registers.addresses[4 + row / 8][row % 8] = to(row);
        core.registers.addresses[row / 8][row % 8] = from(row);
    }
    const Values operands = {4, 0, repeats, 32, 2, size, upper, 1 - upper};
    CHECK(core.compare(TransposeBlocks, operands, [&](Naive& naive) {
        for (uint64_t step = repeats == 1 ? 1 : 0; step < std::max<uint64_t>(repeats, 2); ++step) {
            for (uint64_t i = 0; i < (size == 4 ? 128 : 256); ++i) {
                const uint64_t row = i % 16, column = i / 16;
                const uint64_t source = from(row) + column * size + (size == 1 ? 16 * (1 - upper) : 0);
                const uint64_t place = size == 4 ? to(2 * column + row / 8) + row % 8 * 4
                                                 : to(column) + row * size + (size == 1 ? 16 * upper : 0);
                naive.copy(kUb, place + step * 1024, kUb, source + step * 64, size);
            }
        }
    }) == "same");

    CHECK_THAT(core.fault(TransposeBlocks, with(operands, 0, 7)), StartsWith("illegal"));
    core.registers.addresses[1][3] = 8;
    CHECK_THAT(core.fault(TransposeBlocks, operands), StartsWith("misaligned"));
}

TEST_CASE("an N-D copy pads each dimension with a constant or the nearest element") {
    const uint64_t size = GENERATE(1, 2, 4), constant = GENERATE(0, 1);
    Core core;
    // It transposes 3 x 4 elements, pads them to 6 x 5, and does that twice from the same source.
    core.registers[SpecialRegister::NdLoop0Stride] = 9 << 20 | 1;
    core.registers[SpecialRegister::NdLoop1Stride] = 1 << 20 | 8;
    core.registers[SpecialRegister::NdLoop4Stride] = 64;
    core.registers[SpecialRegister::NdPadCounts] = 1;
    core.registers[SpecialRegister::NdPadValue] = 0x11223344;
    const Values operands = {36, 101, 3, 4, 1, 1, 2, 1, 2, constant, size};
    CHECK(core.compare(CopyNd, operands, [&](Naive& naive) {
        for (int i = 0; i < 60; ++i) {
            const int x = i % 6, y = i / 6 % 5, near_x = std::clamp(x, 1, 3), near_y = std::max(y, 1);
            const uint64_t to = 36 + size * (i / 30 * 64 + y * 8 + x);
            if (constant != 0 && (x != near_x || y != near_y)) {
                naive.write(kUb, to, 0x11223344, size);
            } else {
                naive.copy(kUb, to, kGm, 101 + size * (9 * (near_x - 1) + near_y - 1), size);
            }
        }
    }) == "same");

    CHECK(core.decode(CopyNd, with(operands, 4, 0))->footprint.writes.empty());
    CHECK_THAT(core.fault(CopyNd, with(operands, 4, 1 << 20)), StartsWith("illegal"));
    CHECK_THAT(core.fault(CopyNd, with(operands, 4, 1 << 19)), StartsWith("unsupported"));
}

}  // namespace davsim::isa::test
