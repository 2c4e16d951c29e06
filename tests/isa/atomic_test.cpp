// Copies and Fixpipe stores that combine their elements with those in GM.
#include <catch2/catch.hpp>

#include "tests/isa/core.h"
#include "tests/isa/reference.h"

namespace davsim::isa::test {
namespace {

using Catch::Contains;
using enum ScalarOp;

// As CTRL numbers them.
constexpr uint64_t kF32 = 1, kF16 = 2, kS16 = 3, kS32 = 4, kS8 = 5, kBF16 = 6;
constexpr uint64_t kAdd = 0, kMax = 1, kMin = 2;

Core atomic_core(uint64_t type, uint64_t kind) {
    Core core;
    core.registers[SpecialRegister::Ctrl] |= type << 6 | kind << 9;
    return core;
}

// The sum, the maximum and the minimum.
Values updates(uint64_t type, size_t size, uint64_t held, uint64_t stored) {
    Values results;
    for (const uint64_t kind : {kAdd, kMax, kMin}) {
        const Core core = atomic_core(type, kind);
        core.memory.set(kGm, 8, size, held);
        core.memory.set(kUb, 0, size, stored);
        core.run(CopyUbToGm, {0, 8, 1, size, 0, 0});
        results.push_back(core.memory.get(kGm, 8, size));
    }
    return results;
}

}  // namespace

TEST_CASE("an atomic copy adds, or keeps the greater or the less") {
    CHECK(updates(kS8, 1, 0x80, 0xFF) == Values{0x7F, 0xFF, 0x80});
    CHECK(updates(kS16, 2, 0xFFFE, 5) == Values{3, 5, 0xFFFE});
    CHECK(updates(kS32, 4, 0x7FFFFFFF, 1) == Values{0x80000000, 0x7FFFFFFF, 1});
    CHECK(updates(kF32, 4, bits(1.5F), bits(-4)) == Values{bits(-2.5F), bits(1.5F), bits(-4)});
    CHECK(updates(kF16, 2, 0x6800, 0x4200) == Values{0x6802, 0x6800, 0x4200});  // 2048 + 3 is a tie
    CHECK(updates(kF16, 2, 0x7BFF, 0x7BFF)[0] == 0x7C00);
    CHECK(updates(kBF16, 2, 0x8000, 0) == Values{0, 0, 0x8000});
    CHECK(updates(kBF16, 2, 0x3F80, 0xFFC1) == Values{0x7FFF, 0x7FFF, 0x7FFF});
}

TEST_CASE("bursts that land on the same bytes all count") {
    const Core core = atomic_core(kS32, kAdd);
    core.memory.set(kGm, 0, 4, 100);
    for (uint64_t i = 0; i < 3; ++i) core.memory.set(kUb, 32 * i, 4, i + 1);
    const Values copy = {0, 0, 3, 4, 0, 32};
    core.run(CopyUbToGm, copy);
    CHECK(core.memory.get(kGm, 0, 4) == 106);
    CHECK(core.decode(CopyUbToGm, copy)->atomic);

    CHECK_THAT(core.fault(CopyUbToGm, with(copy, 3, 6)), Contains("multiple of 4"));
    CHECK_THAT(core.fault(CopyUbToGm, with(copy, 4, 2)), Contains("misaligned"));
    CHECK_THAT(atomic_core(7, kAdd).fault(CopyUbToGm, copy), Contains("CTRL[8:6]"));
    CHECK_THAT(atomic_core(kS32, 3).fault(CopyUbToGm, copy), Contains("CTRL[10:9]"));
}

TEST_CASE("an atomic Fixpipe adds its matrix to GM") {
    const uint64_t to_dn = GENERATE(0, 1);
    Core core = atomic_core(kS32, kAdd);
    core.registers[SpecialRegister::FixpipeLoop] = 1;
    core.registers[SpecialRegister::FixpipeChannel] = uint64_t{1} << 48;
    const uint64_t s32 = code(Type::S32);
    const Values fixpipe = {0, 0, 5, 3, 8, 16, s32, s32, 0, 0, 0, 0, 0, 1 - to_dn, to_dn, 0, 0, 0};
    const Storage expected = core.memory;
    for (uint64_t i = 0; i < 15; ++i) {
        const uint64_t row = i / 5, column = i % 5, at = 4 * (to_dn != 0 ? 8 * column + row : 8 * row + column);
        expected.set(kGm, at, 4, expected.get(kGm, at, 4) + expected.get(kL0C, 64 * row + 4 * column, 4));
    }
    core.run(FixpipeToGm, fixpipe);
    CHECK((core.memory.bytes == expected.bytes));
    CHECK(core.decode(FixpipeToGm, fixpipe)->atomic);
}

}  // namespace davsim::isa::test
