// Load and store ports, bank conflicts and mem_bar.
#include <catch2/catch.hpp>

#include "model/vector/core/banks.h"
#include "tests/model/vector/recording.h"

namespace davsim::test {
namespace {

using enum VectorOp;
using isa::kScalarStore;
using isa::kVectorLoad;
using isa::kVectorStore;

TEST_CASE("two loads start together unless they need different rows of one bank") {
    const auto [address, cycles] = GENERATE(table<uint64_t, int>({
        {256, 0},  // the other bank of each group
        {512, 1},
        {288, 0},  // only its last block clashes, and can wait at its bank
        {416, 1},  // five blocks cannot
        {0, 0},    // reads of one address merge
    }));
    Recording code;
    const Value first = code.load(0);
    CHECK(code.gap(first, code.load(address)) == cycles);
}

TEST_CASE("a store starts with a load unless they share a bank") {
    const auto [address, cycles] = GENERATE(table<uint64_t, int>({{256, 0}, {512, 1}, {0, 1}}));
    Recording code;
    const Value load = code.load(0);
    CHECK(code.gap(load, code.store(address)) == cycles);
}

TEST_CASE("ports and UB slots limit the accesses of a cycle") {
    Recording code;
    const Value first = code.load(0);
    code.load(0);
    SECTION("loads") {
        const Value third = code.load(0);
        CHECK(code.gap(first, third, {"vector.ports.ub_slots=3"}) == 1);
        CHECK(code.gap(first, third, {"vector.ports.loads=3"}) == 1);
        CHECK(code.gap(first, third, {"vector.ports.ub_slots=3", "vector.ports.loads=3"}) == 0);
    }
    SECTION("a store shares the slots") {
        const Value store = code.store(256);
        CHECK(code.gap(first, store) == 1);
        CHECK(code.gap(first, store, {"vector.ports.ub_slots=3"}) == 0);
    }
}

TEST_CASE("one store starts a cycle, for want of a port and of a second write per group") {
    Recording code;
    const Value first = code.store(0);
    const Value second = code.store(256);
    CHECK(code.gap(first, second, {"ub.banks.group_writes=2"}) == 1);
    CHECK(code.gap(first, second, {"vector.ports.stores=2"}) == 1);
    CHECK(code.gap(first, second, {"vector.ports.stores=2", "ub.banks.group_writes=2"}) == 0);
}

TEST_CASE("a de-interleaving load takes two slots") {
    Recording code;
    const Value pair = code.load_pair(0);
    const Value next = code.load(512);
    CHECK(code.gap(pair, next, {"ub.banks.banks_per_group=4", "ub.banks.group_reads=4"}) == 1);
    CHECK(code.gap(pair, next, {"ub.banks.banks_per_group=4", "ub.banks.group_reads=4", "vector.ports.ub_slots=3"}) ==
          0);
}

TEST_CASE("a strided store takes a cycle for each block in its busiest group") {
    const auto [stride, cycles] = GENERATE(table<uint64_t, int>({{1, 1}, {2, 2}, {4, 4}, {8, 8}, {144, 8}, {145, 1}}));
    Recording code;
    const Value first = code.strided(Vsstb, 0, stride);
    CHECK(code.hardware_cycles() == Cycles{19 + 2 + 10 + 12} + cycles - 1);
    CHECK(code.gap(first, code.store(kOutput)) == cycles);
}

TEST_CASE("a strided load reads two banks of a group at once, and its conflicts delay its consumer") {
    const auto [stride, cycles] = GENERATE(table<uint64_t, int>({{0, 2}, {1, 2}, {4, 2}, {8, 4}, {16, 8}, {17, 2}}));
    Recording code;
    const Value first = code.strided(Vsldb, 0, stride);
    const Value consumer = code.compute(Vadd, first);
    CHECK(code.gap(first, code.strided(Vsldb, 32, 0)) == cycles);
    CHECK(code.gap(first, consumer) == 18 + (cycles - 2));
}

TEST_CASE("a conflicting store keeps its own bank from loads, and no other") {
    const auto [address, cycles] = GENERATE(table<uint64_t, int>({{0, 8}, {256, 0}}));
    Recording code;
    const Value store = code.strided(Vsstb, kOutput, 16);
    CHECK(code.gap(store, code.load(address)) == cycles);
}

TEST_CASE("a gather takes its figures from the table") {
    Recording code;
    const Value indices = code.load(0);
    const Value first = code.compute(Vgather2, indices);
    const Value second = code.compute(Vgather2, indices);
    const Value consumer = code.compute(Vadd, first);
    CHECK(code.gap(indices, first) == 6);
    CHECK(code.gap(first, second) == 2);
    CHECK(code.gap(first, consumer) == 20);
}

TEST_CASE("unaligned stores follow their align register at full rate") {
    Recording code;
    const Value first = code.add({.op = Vstus, .type = Type::F32, .scalar = 256, .address = 4});
    const Value second = code.add({.op = Vstus, .type = Type::F32, .c = first, .scalar = 256, .address = 260});
    CHECK(code.gap(first, second) == 1);
    CHECK(code.gap(first, second, {"vector.registers.align_forwarding=3"}) == 3);
}

TEST_CASE("one run of rows maps to the same banks as its rows one by one") {
    const model::BankGeometry geometry =
        GENERATE(model::BankGeometry{32, 8, 2, 2, 1, 0}, model::BankGeometry{32, 16, 4, 2, 1, 0},
                 model::BankGeometry{32, 4, 1, 1, 1, 0});
    for (uint64_t address = 0; address < 4096; address += 32) {
        for (uint32_t rows = 1; rows <= 16; ++rows) {
            const model::BankUse whole = model::bank_use({address, 32 * rows, 1, 0}, true, geometry);
            const model::BankUse parts = model::bank_use({address, 32, rows, 32}, true, geometry);
            REQUIRE(whole.banks == parts.banks);
            REQUIRE(whole.cycles == parts.cycles);
        }
    }
}

TEST_CASE("a store-to-load barrier holds back later loads only") {
    Recording code;
    const Value store = code.store(0, code.compute(Vexp));
    code.mem_bar(kVectorStore, kVectorLoad);
    const Value load = code.load(0);
    CHECK(code.gap(store, load) == 4 + 7 + 1);
    CHECK(code.gap(store, code.store(kOutput)) < 0);
    CHECK(code.gap(store, code.compute(Vadd)) < 0);
}

TEST_CASE("a load-to-store barrier holds back later stores only") {
    Recording code;
    const Value load = code.load(0);
    code.mem_bar(kVectorLoad, kVectorStore);
    CHECK(code.gap(load, code.store(0)) == 18 + 4);
    CHECK(code.gap(load, code.load(256)) == 0);
}

TEST_CASE("a barrier on loads and stores is as quick as one on stores") {
    Recording code;
    const Value store = code.store(0, code.compute(Vexp));
    code.mem_bar(kVectorLoad | kVectorStore, kVectorLoad | kVectorStore);
    CHECK(code.gap(store, code.load(0)) == 4 + 7 + 1);
}

TEST_CASE("a barrier waits for the end of its earlier class's accesses, and only for the start of others") {
    Recording code;
    const Value slow = code.add({.op = Vscatter, .type = Type::U16});
    SECTION("vector stores") { CHECK(code.gap(slow, code.mem_bar(kVectorStore, kVectorLoad)) == 31); }
    SECTION("scalar stores") { CHECK(code.gap(slow, code.mem_bar(kScalarStore, kVectorLoad)) == 4 + 7); }
}

TEST_CASE("barriers run in order, and the function ends after the last") {
    Recording code;
    const Value first = code.mem_bar(kVectorLoad, kVectorStore);
    CHECK(code.gap(first, code.mem_bar(kVectorStore, kVectorLoad)) == 2 + 2 + 7);
    CHECK(code.hardware_cycles() == 19 + 2 + 20 + 2 + 9 + 12);
}

TEST_CASE("without a barrier, a load overtakes a store to its address") {
    Recording code;
    const Value store = code.store(0, code.compute(Vexp));
    CHECK(code.gap(store, code.load(0)) < 0);
}

}  // namespace
}  // namespace davsim::test
