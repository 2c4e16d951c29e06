// Sorts and merges of records.
#include <catch2/catch.hpp>
#include <cmath>

#include "tests/isa/core.h"
#include "tests/isa/reference.h"

namespace davsim::isa::test {
namespace {

using Catch::Contains;
using enum ScalarOp;

constexpr uint64_t kTo = 4096, kScores = 0, kIndices = 1024;

Values indices_in(const Storage& memory, uint64_t count, uint64_t first = 0) {
    Values indices;
    for (uint64_t i = first; i < first + count; ++i) indices.push_back(memory.get(kUb, kTo + 8 * i + 4, 4));
    return indices;
}

// The lists follow each other, and each record's index is its position.
Core with_records(const std::vector<float>& scores) {
    Core core;
    for (uint64_t i = 0; i < scores.size(); ++i) core.memory.set(kUb, 8 * i, 8, bits(scores[i]) | i << 32);
    return core;
}

Storage unmarked() {
    Storage marks;
    marks.bytes.assign(marks.bytes.size(), 0);
    return marks;
}

}  // namespace

TEST_CASE("a sort orders each group of 32, and keeps equal scores in their order") {
    const Type type = GENERATE(Type::F32, Type::F16);
    const size_t size = type == Type::F32 ? 4 : 2;
    const std::vector<float> unusual = {-0.0F, 2, -INFINITY, 0, NAN, 2, INFINITY, -1};
    Core core;
    for (uint64_t i = 0; i < 64; ++i) {
        const float score = i < unusual.size() ? unusual[i] : static_cast<float>(i) - 100;
        core.memory.set(kUb, kScores + size * i, size, code_of(type, score, Rounding::NearestEven, false));
        core.memory.set(kUb, kIndices + 4 * i, 4, i);
    }
    core.memory.set(kUb, kScores + size * 8, size, UINT32_MAX);  // -NaN
    const auto sort = core.decode(SortGroups, {kTo, kScores, kIndices, 2, code(type)});
    sort->run(core.memory);
    CHECK(indices_in(core.memory, 9) == Values{4, 6, 1, 5, 0, 3, 7, 31, 30});
    CHECK(indices_in(core.memory, 4, 30) == Values{2, 8, 63, 62});
    CHECK(core.memory.get(kUb, kTo + 16, 4) == (type == Type::F32 ? 0x40000000 : 0x4000));
    CHECK(sort->footprint.reads[0].bytes == 64 * size);
    CHECK(sort->footprint.writes[0].bytes == 512);

    // An index's mark follows it, and a score's reaches its whole group.
    const Storage marks = unmarked();
    marks.set(kUb, kIndices + 4 * 6, 1, 3);
    marks.set(kUb, kScores + size * 40, 1, 5);
    sort->move_marks(marks);
    CHECK(indices_in(marks, 3) == Values{0, 3, 0});
    CHECK(indices_in(marks, 2, 31) == Values{0, 0x05050505});
}

TEST_CASE("a merge takes the greatest head, and the earlier list's of equal ones") {
    const Core core = with_records({9, 5, 1, /**/ 7, 5, /**/ 8, 0});
    const Values merge = {
        kTo, 0, 24, 40, 0, 3 | 2 << 16 | uint64_t{2} << 32 | uint64_t{9} << 48, 1, 7, 0, code(Type::F32)};
    core.run(MergeLists, merge);
    CHECK(indices_in(core.memory, 7) == Values{0, 5, 3, 1, 4, 2, 6});

    CHECK_THAT(core.fault(MergeLists, with(merge, 7, 5)), Contains("3, 7 or 15"));
    CHECK_THAT(core.fault(MergeLists, with(merge, 6, 2)), Contains("four lists of one length"));
    CHECK_THAT(core.fault(MergeLists, with(merge, 0, 32)), Contains("writes over a list"));
    CHECK_THAT(core.fault(MergeLists, with(merge, 2, 28)), Contains("misaligned"));
    CHECK_THAT(core.fault(MergeLists, with(merge, 9, code(Type::S32))), Contains("f16 or f32"));
}

TEST_CASE("a merge that stops early says how far it came, and leaves the rest") {
    Core core = with_records({9, 5, 1, 0, /**/ 7, 6});
    const uint64_t before = core.memory.get(kUb, kTo + 24, 8);
    const auto merge = core.decode(MergeLists, {kTo, 0, 32, 0, 0, 4 | 2 << 16, 1, 3, 1, code(Type::F32)});
    merge->run(core.memory);
    merge->report(core.registers);
    CHECK(indices_in(core.memory, 3) == Values{0, 4, 5});
    CHECK(core.memory.get(kUb, kTo + 24, 8) == before);
    CHECK(core.registers[SpecialRegister::MergeStatus] == (1 | 2 << 16));
    CHECK(merge->touched().writes[0].bytes == 24);

    const Storage marks = unmarked();
    marks.set(kUb, 8, 1, 1);
    merge->move_marks(marks);
    CHECK(indices_in(marks, 3) == Values{0, 0x01010101, 0x01010101});
}

TEST_CASE("each repeat of a merge takes the next four lists") {
    const Core core = with_records({1, 3, 2, 4, /**/ 8, 5, 7, 6});
    core.run(MergeLists, {kTo, 0, 8, 16, 24, 0x0001000100010001, 2, 15, 0, code(Type::F32)});
    CHECK(indices_in(core.memory, 8) == Values{3, 1, 2, 0, 4, 6, 7, 5});
}

}  // namespace davsim::isa::test
