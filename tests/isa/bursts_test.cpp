// Copies that keep their bytes in order: bursts, padding, loops and the operands that they refuse.
#include <catch2/catch.hpp>

#include "tests/isa/core.h"
#include "tests/isa/reference.h"

namespace davsim::isa::test {
namespace {

using Catch::StartsWith;
using enum ScalarOp;
using Special = SpecialRegister;

Values load(uint64_t bursts, uint64_t bytes, uint64_t gm_stride, uint64_t chip_stride) {
    return {0, 0, bursts, bytes, gm_stride, chip_stride, 1, 0, 0, 1};
}

void fill(Naive& naive, Memory memory, uint64_t from, uint64_t to, uint64_t element, size_t size = 1) {
    for (uint64_t at = from; at < to; at += size) naive.write(memory, at, element, size);
}

}  // namespace

TEST_CASE("each burst from GM is padded to a whole block, with its memory's own pad value") {
    Core core;
    core.registers[Special::PadValue] = 0xAB;
    core.registers[Special::L1PadValue] = 0xCD;
    const bool ub = GENERATE(true, false);
    CHECK(core.compare(ub ? CopyGmToUb : CopyGmToL1, load(2, 30, 100, 64), [&](Naive& naive) {
        for (uint64_t i = 0; i < 2; ++i) {
            naive.copy(ub ? kUb : kL1, 64 * i, kGm, 100 * i, 30);
            fill(naive, ub ? kUb : kL1, 64 * i + 30, 64 * i + 32, ub ? 0xAB : 0xCD);
        }
    }) == "same");
}

TEST_CASE("compact bursts are padded once, after the last") {
    Core core;
    core.registers[Special::PadValue] = 0xAB;
    CHECK(core.compare(CopyGmToUb, load(3, 5, 10, 5), [](Naive& naive) {
        for (uint64_t i = 0; i < 3; ++i) naive.copy(kUb, 5 * i, kGm, 10 * i, 5);
        fill(naive, kUb, 15, 32, 0xAB);
    }) == "same");
}

TEST_CASE("left and right padding count elements") {
    Core core;
    core.registers[Special::PadValue] = 0x3C01;
    CHECK(core.compare(CopyGmToUb, {32, 7, 1, 28, 0, 0, 2, 1, 2, 1}, [](Naive& naive) {
        fill(naive, kUb, 32, 96, 0x3C01, 2);
        naive.copy(kUb, 34, kGm, 7, 28);
    }) == "same");
}

TEST_CASE("without constant padding, a burst is padded with its own first element") {
    CHECK(Core().compare(CopyGmToUb, {0, 0, 200, 20, 40, 32, 4, 0, 0, 0}, [](Naive& naive) {
        for (uint64_t i = 0; i < 200; ++i) {
            naive.copy(kUb, 32 * i, kGm, 40 * i, 20);
            for (uint64_t at = 20; at < 32; at += 4) naive.copy(kUb, 32 * i + at, kGm, 40 * i, 4);
        }
    }) == "same");
}

TEST_CASE("padding that is asked for by count comes from the register, even without constant padding") {
    Core core;
    core.registers[Special::PadValue] = 0x07070707;
    CHECK(core.compare(CopyGmToUb, {0, 0, 1, 20, 20, 32, 4, 0, 3, 0}, [](Naive& naive) {
        naive.copy(kUb, 0, kGm, 0, 20);
        for (uint64_t at = 20; at < 32; ++at) naive.write(kUb, at, 7);
    }) == "same");
}

TEST_CASE("a store writes exactly its bursts, and the later of two wins") {
    const uint64_t gm_stride = GENERATE(0, 2, 5);
    CHECK(Core().compare(CopyUbToGm, {64, uint64_t{4} << 60 | 3, 2, 4, gm_stride, 32}, [&](Naive& naive) {
        for (uint64_t i = 0; i < 2; ++i) naive.copy(kGm, 3 + gm_stride * i, kUb, 64 + 32 * i, 4);
    }) == "same");
}

TEST_CASE("each direction's loop registers repeat its bursts") {
    const auto [op, sizes, inner, outer] =
        GENERATE(std::tuple{CopyUbToGm, Special::StoreLoopSize, Special::StoreLoop1Stride, Special::StoreLoop2Stride},
                 std::tuple{CopyGmToUb, Special::LoadLoopSize, Special::LoadLoop1Stride, Special::LoadLoop2Stride},
                 std::tuple{CopyGmToL1, Special::L1LoopSize, Special::L1Loop1Stride, Special::L1Loop2Stride});
    Core core;
    core.registers[sizes] = uint64_t{2} << 21 | 3;
    core.registers[inner] = uint64_t{128} << 40 | 101;
    core.registers[outer] = uint64_t{1024} << 40 | 400;
    CHECK(core.compare(op, load(2, 32, 40, 64), [&](Naive& naive) {
        for (uint64_t i = 0; i < 12; ++i) {
            const uint64_t gm = i % 2 * 40 + i / 2 % 3 * 101 + i / 6 * 400;
            const uint64_t chip = i % 2 * 64 + i / 2 % 3 * 128 + i / 6 * 1024;
            op == CopyUbToGm ? naive.copy(kGm, gm, kUb, chip, 32)
                             : naive.copy(op == CopyGmToUb ? kUb : kL1, chip, kGm, gm, 32);
        }
    }) == "same");
    CHECK(core.decode(op, load(2, 32, 40, 64))->work.bursts == 12);
}

TEST_CASE("the work of a copy leaves out its padding, and its footprint does not grow with its bursts") {
    const auto copy = Core().decode(CopyGmToUb, load(4000, 30, 100, 32));
    CHECK(copy->work.bytes == 120000);
    CHECK(copy->work.bursts == 4000);
    CHECK(copy->footprint.reads.size() == 1);
    CHECK(copy->footprint.writes.size() == 2);
}

TEST_CASE("an empty copy touches nothing") {
    CHECK(Core().compare(CopyGmToUb, load(0, 32, 0, 0), [](Naive&) {}) == "same");
    CHECK(Core().compare(CopyUbToGm, load(1, 0, 0, 0), [](Naive&) {}) == "same");
    CHECK(Core().compare(CopyUbToUb, {0, 0, 1, 0, 0, 0}, [](Naive&) {}) == "same");
}

TEST_CASE("operands that a copy cannot take are refused") {
    Core core;
    const Values good = load(65535, 32, 32, 0);
    CHECK(core.fault(CopyGmToUb, good) == "accepted");
    CHECK(core.fault(CopyGmToUb, with(good, 0, 4)) ==
          "misaligned: the copy's UB address is 0x4, which is not a multiple of 32");
    CHECK(core.fault(CopyGmToUb, with(good, 2, 65536)) ==
          "illegal: the copy's number of bursts is 65536, and the instruction allows at most 65535");
    CHECK_THAT(core.fault(CopyGmToUb, with(good, 0, -uint64_t{32})), StartsWith("out-of-bounds"));
    CHECK_THAT(core.fault(CopyGmToUb, with(good, 4, -uint64_t{32})), StartsWith("illegal: the copy's GM stride"));
    CHECK_THAT(core.fault(CopyGmToL1, load(2, 8, 8, 16)), StartsWith("misaligned: the copy's L1 stride"));
    CHECK_THAT(core.fault(CopyGmToUb, with(good, 7, 33)), StartsWith("illegal: the copy's left padding"));
    CHECK_THAT(core.fault(CopyGmToUb, {0, 0}), StartsWith("illegal"));
    CHECK(core.decode(SetFlag, {}) == nullptr);

    core.registers[Special::LoadLoopSize] = UINT64_MAX;
    CHECK_THAT(core.fault(CopyGmToUb, good), StartsWith("unsupported"));
}

TEST_CASE("on-chip copies count their lengths and gaps in blocks") {
    const auto [op, from, to] = GENERATE(std::tuple{CopyUbToUb, kUb, kUb}, std::tuple{CopyUbToL1, kUb, kL1},
                                         std::tuple{CopyL1ToUb, kL1, kSecondUb});
    CHECK(Core().compare(op, {4096, 32, 3, 2, 1, 4, 1}, [&](Naive& naive) {
        for (uint64_t i = 0; i < 3; ++i) naive.copy(to, 4096 + 192 * i, from, 32 + 96 * i, 64);
    }) == "same");
}

TEST_CASE("a block copy to L1 counts its strides in blocks") {
    CHECK(Core().compare(CopyBlocksGmToL1, {64, 5, 3, 2, 3, 4, 0}, [](Naive& naive) {
        for (uint64_t i = 0; i < 3; ++i) naive.copy(kL1, 64 + 128 * i, kGm, 5 + 96 * i, 64);
    }) == "same");
}

TEST_CASE("a block copy to L1 inserts or removes the padding of channels") {
    Core core;
    core.registers[Special::Padding] = 0x1234;
    for (uint64_t mode = 1, kept = 1; mode <= 5; ++mode, kept *= 2) {
        CHECK(core.compare(CopyBlocksGmToL1, {64, 5, 3, 1, 0, 2, mode}, [&](Naive& naive) {
            for (uint64_t i = 0; i < 3; ++i) {
                naive.copy(kL1, 64 + 64 * i, kGm, 5 + kept * i, kept);
                for (uint64_t at = kept; at < 32; ++at)
                    naive.write(kL1, 64 + 64 * i + at, mode > 1 && at % 2 == 1 ? 0x12 : 0x34);
            }
        }) == "same");
    }
    for (uint64_t mode = 6, kept = 4; mode <= 8; ++mode, kept *= 2) {
        CHECK(core.compare(CopyBlocksGmToL1, {64, 5, 3, 2, 5, 0, mode}, [&](Naive& naive) {
            for (uint64_t i = 0; i < 6; ++i) naive.copy(kL1, 64 + kept * i, kGm, 5 + i / 2 * 160 + i % 2 * 32, kept);
        }) == "same");
    }
    CHECK_THAT(core.fault(CopyBlocksGmToL1, {64, 5, 3, 2, 3, 4, 1}), StartsWith("illegal"));
}

TEST_CASE("a fill repeats its pattern and leaves its gaps") {
    CHECK(Core().compare(FillL1, {32, 5, 3, 2, 0x01020304}, [](Naive& naive) {
        for (uint64_t i = 0; i < 5; ++i) fill(naive, kL1, 32 + 160 * i, 128 + 160 * i, 0x01020304, 4);
    }) == "same");
}

TEST_CASE("Fixpipe parameters are copied in units of 64 bytes") {
    CHECK(Core().compare(CopyL1ToFixpipeBuffer, {128, 32, 2, 3, 1, 1}, [](Naive& naive) {
        for (uint64_t i = 0; i < 2; ++i) naive.copy(kParameters, 128 + 256 * i, kL1, 32 + 224 * i, 192);
    }) == "same");
    CHECK_THAT(Core().fault(CopyL1ToFixpipeBuffer, {64, 32, 1, 2, 0, 0}), StartsWith("misaligned"));
}

TEST_CASE("16-bit bias becomes f32, and 32-bit bias stays as it is") {
    const Type type = GENERATE(Type::F16, Type::BF16, Type::S32);
    const Core core;
    for (uint64_t at = 0; at < 2048; at += 2)
        core.memory.set(kL1, at, 2, core.memory.get(kL1, at, 2) & 0xBFFF);  // no NaN
    CHECK(core.compare(CopyL1ToBiasTable, {64, 32, 2, 16, 1, 2, code(type), type == Type::F16}, [&](Naive& naive) {
        for (uint64_t i = 0; i < 2; ++i) {
            if (type == Type::S32) naive.copy(kBias, 64 + 576 * i, kL1, 32 + 544 * i, 512);
            for (uint64_t j = 0; j < 256 && type != Type::S32; ++j) {
                const double value = value_of(type, naive.read(kL1, 32 + 544 * i + 2 * j, 2));
                naive.write(kBias, 64 + 1088 * i + 4 * j, bits(static_cast<float>(value)), 4);
            }
        }
    }) == "same");
    CHECK_THAT(core.fault(CopyL1ToBiasTable, {0, 0, 1, 3, 0, 0, code(Type::F32), 0}), StartsWith("illegal"));
}

}  // namespace davsim::isa::test
