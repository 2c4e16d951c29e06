// The accesses, hazards and marks of particular vector functions.
#include <algorithm>
#include <catch2/catch.hpp>

#include "tests/model/checks/traced.h"

namespace davsim::model::test {
namespace {

using namespace isa;
using enum VectorOp;
using enum Type;

constexpr Site kScalarSite{};

TEST_CASE("only bytes that reach an active lane of a store are read") {
    struct Case {
        VectorInstruction instruction;
        uint32_t active_bytes, stored_bytes;
        std::string reads;  // a is at 0, b at 256 and c at 512
    };
    const Case cases[] = {
        {{.op = Vadd, .type = F32}, 256, 5, "0+8 256+8"},
        {{.op = Vand, .type = U32}, 256, 5, "0+5 256+5"},
        {{.op = Vadd, .type = F32}, 8, 256, "0+8 256+8"},
        {{.op = Vabs, .type = F32, .merging = true}, 8, 10, "0+8 520+2"},
        {{.op = Vsel, .type = F16}, 4, 7, "0+4 260+3"},
        {{.op = Vdup, .type = F32, .variant = 1}, 256, 256, "252+4"},
        {{.op = Vcadd, .type = F32, .source_type = F32}, 40, 1, "0+40"},
        {{.op = Vcgmax, .type = F16, .source_type = F16}, 256, 4, "0+64"},
        {{.op = Vcvt, .type = F32, .source_type = F16, .variant = 1}, 256, 8, "2+2 6+2"},
        {{.op = Vcvt, .type = F16, .source_type = F32, .variant = 1}, 256, 6, "0+4"},
        {{.op = Vcvt, .type = E2M1, .source_type = BF16, .variant = 3}, 256, 3, ""},
        {{.op = Vcvt, .type = BF16, .source_type = E2M1, .variant = 3}, 256, 5, "3+1 7+1"},
        {{.op = Vmula, .type = F32}, 8, 256, "0+8 256+8 512+8"},
        {{.op = Vexpdif, .type = F32, .source_type = F16, .variant = 1}, 256, 4, "2+2 258+2"},
        {{.op = Vcvt, .type = S32, .source_type = S64}, 256, 8, "0+8"},
        {{.op = Vcpadd, .type = F32, .source_type = F32}, 256, 4, "0+8"},
        {{.op = Vsqz, .type = U16}, 8, 256, "0+8"},
        {{.op = Dhistv2, .type = U16, .source_type = U8}, 5, 2, "0+5 512+2"},
        {{.op = Vintlv, .type = U16}, 256, 6, "0+4 256+2"},
        {{.op = Vpack, .type = U8, .source_type = U16, .variant = 1}, 256, 130, "0+1 2+1"},
    };
    for (auto [instruction, active_bytes, stored_bytes, reads] : cases) {
        CAPTURE(describe(instruction));
        Traced function;
        instruction.a = function.load(0);
        instruction.b = function.load(256);
        instruction.c = function.load(512);
        instruction.mask = function.first(active_bytes);
        function.store(function.add(instruction), 1024, stored_bytes);
        const VectorAccesses accesses = function.accesses();
        CHECK(text_of(accesses.reads) == reads);
        CHECK(text_of(accesses.writes) == "1024+" + std::to_string(stored_bytes));
        CHECK(!accesses.depends_on_data);
        CHECK(!accesses.uses_unwritten_register);
    }
}

TEST_CASE("bytes in an align register belong to the instruction that touches UB") {
    Traced function;
    const Value start = function.add({.op = Vldas, .address = 30});
    const Value data = function.add({.op = Vldus, .c = start, .address = 30});
    const Value pending = function.add({.op = Vstus, .a = data, .scalar = 10, .address = 1050});
    CHECK(text_of(function.accesses().reads) == "30+2 32+4");
    CHECK(text_of(function.accesses().writes) == "1050+6");
    function.add({.op = Vstas, .c = pending, .address = 1060});
    CHECK(text_of(function.accesses().reads) == "30+2 32+8");
    CHECK(text_of(function.accesses().writes) == "1050+6 1056+4");
    CHECK(!function.accesses().uses_unwritten_register);
}

TEST_CASE("inactive lanes may lie outside UB") {
    Traced function;
    const Value mask = function.first(4);
    const Value data = function.add({.op = Vsldb, .type = U8, .mask = mask, .scalar = UINT64_MAX});
    function.add({.op = Vsstb, .type = U8, .a = data, .mask = mask, .scalar = UINT64_MAX, .address = 64});
    function.store(data, kUbBytes - 32, 4);
    function.store(data, uint64_t{1} << 32, 0);
    CHECK(text_of(function.accesses().reads) == "0+4");
    CHECK(text_of(function.accesses().writes) == "64+4 4064+4");
}

TEST_CASE("a choice that data makes uses both sides, and addresses that data makes are flagged") {
    Traced function;
    const Value a = function.load(0), b = function.load(256), key = function.load(512), all = function.first(256);
    const Value mask = function.add({.op = Vcmps, .type = U16, .a = key, .mask = all});
    SECTION("vsel") {
        function.store(function.add({.op = Vsel, .type = U16, .a = a, .b = b, .mask = mask}), 1024, 4);
        CHECK(text_of(function.accesses().reads) == "0+4 256+4 512+4");
        CHECK(!function.accesses().depends_on_data);
    }
    SECTION("a mask from constants") {
        const Value lanes = function.add({.op = Vci, .type = S16});
        const Value third = function.add({.op = Vcmps, .type = S16, .a = lanes, .mask = all, .scalar = 2});
        function.add({.op = Vsts, .variant = 1, .a = a, .mask = third, .address = 1024});
        CHECK(text_of(function.accesses().reads) == "4+2");
        CHECK(!function.accesses().depends_on_data);
    }
    SECTION("a store's mask") {
        function.add({.op = Vsts, .a = a, .mask = mask, .address = 1024});
        CHECK(function.accesses().depends_on_data);
    }
    SECTION("indices") {
        function.store(
            function.add({.op = Vgather2, .type = U16, .source_type = U8, .a = a, .mask = all, .address = 900}), 1024,
            4);
        CHECK(text_of(function.accesses().reads) == "0+4 900+1");
        CHECK(function.accesses().depends_on_data);
    }
}

TEST_CASE("an unwritten register counts only if it is used") {
    for (const uint32_t stored : {8, 9}) {
        Traced function;
        const Value a = function.load(0);
        function.store(function.add({.op = Vmov, .type = U8, .merging = true, .a = a, .mask = function.first(8)}), 256,
                       stored);
        CHECK(function.accesses().uses_unwritten_register == (stored == 9));
    }
}

TEST_CASE("a load of stored bytes needs a barrier of the right classes") {
    const bool scalar_store = GENERATE(false, true), scalar_load = GENERATE(false, true);
    const uint8_t store = scalar_store ? kScalarStore : kVectorStore, load = scalar_load ? kScalarLoad : kVectorLoad;
    for (int variant = 0; variant < 256; ++variant) {
        Traced function;
        function.add({.op = MemBar, .variant = 0xFF});
        if (scalar_store) {
            function.add({.op = ScalarStore, .type = U64, .address = 32});
        } else {
            function.store(function.load(512), 32, 8);
        }
        function.add({.op = MemBar, .variant = static_cast<uint8_t>(variant)});
        if (!scalar_load) function.store(function.load(0), 1024, 36);
        Bytes ub(kUbBytes);
        VectorTrace trace;
        variant % 2 == 0 ? function.run(ub, &trace) : function.interpret(ub, trace);
        if (scalar_load) trace.scalar_read(28, 8, &kScalarSite);
        const VectorAccesses accesses = function.accesses(trace);

        const Barrier barrier = Barrier::decode(variant);
        const bool is_ordered = (scalar_store && scalar_load) || ((barrier.earlier & store) && (barrier.later & load));
        CHECK(accesses.depends_on_data == scalar_load);
        REQUIRE(accesses.hazards.size() == (is_ordered ? 0 : 1));
        if (is_ordered) continue;
        CHECK(accesses.hazards[0].missing.encode() == Barrier{store, load}.encode());
        CHECK(accesses.hazards[0].address == 32);
        CHECK(accesses.hazards[0].bytes == 4);
    }
}

TEST_CASE("unused bytes and work in place are no hazards") {
    Traced function;
    function.store(function.load(32), 32);
    function.store(function.load(512), 32);
    function.store(function.load(0), 1024, 32);
    CHECK(function.accesses().hazards.empty());
}

TEST_CASE("a hazard names the latest store, and counts loads") {
    Traced function;
    const Value data = function.load(512);
    function.store(data, 0);      // instruction 2
    function.store(data, 32, 8);  // instruction 4
    Bytes ub(kUbBytes);
    VectorTrace trace;
    function.run(ub, &trace);
    trace.scalar_read(30, 12, &kScalarSite);
    trace.scalar_read(100, 4, &kScalarSite);
    const VectorAccesses accesses = function.accesses(trace);
    std::vector<std::vector<uint64_t>> hazards;
    hazards.reserve(accesses.hazards.size());
    for (const auto& hazard : accesses.hazards)
        hazards.push_back({hazard.store->line, hazard.address, hazard.bytes, hazard.count});
    CHECK(hazards == decltype(hazards){{2, 30, 2, 2}, {4, 32, 8, 1}});
}

TEST_CASE("marks follow the real masks, and start at an origin") {
    Traced function;
    Bytes ub(kUbBytes), marked(kUbBytes);
    std::vector<std::string> asked;
    const VectorMarks marks{
        marked, [&](uint32_t instruction, VectorMarks::Source source, uint32_t address) {
            const bool is_memory = source == VectorMarks::Source::Memory;
            asked.push_back(std::to_string(instruction) + (is_memory ? " at " + std::to_string(address) : " register"));
            return static_cast<uint8_t>(is_memory ? 5 : 6);
        }};
    std::fill_n(marked.begin() + 1024, 8, VectorMarks::kUnwritten);
    const auto stored_marks = [&](Value value) {
        if (value != kUnwritten) function.store(value, 1024, 6);
        VectorTrace trace(&marks);
        function.run(ub, &trace);
        return Bytes(marked.begin() + 1024, marked.begin() + 1031);
    };
    const Value a = function.load(0), b = function.load(256), all = function.first(256);
    SECTION("a move") {
        marked[1] = marked[4] = VectorMarks::kUnwritten;
        marked[2] = 3;
        CHECK(stored_marks(a) == Bytes{0, 5, 3, 0, 5, 0, 1});
        CHECK(asked == std::vector<std::string>{"0 at 1"});
    }
    SECTION("arithmetic") {
        marked[0] = marked[4] = 3;
        marked[257] = 4;
        const Value sum = function.add({.op = Vadd, .type = U16, .a = a, .b = b, .mask = function.first(4)});
        CHECK(stored_marks(sum) == Bytes{0x84, 0x84, 0, 0, 0, 0, 1});
        CHECK(asked.empty());
    }
    SECTION("a choice that data makes") {
        ub[514] = 1;
        std::fill_n(marked.begin() + 256, 256, 3);
        marked[516] = 4;
        const Value mask = function.add({.op = Vcmps, .type = U16, .a = function.load(512), .mask = all});
        CHECK(stored_marks(function.add({.op = Vsel, .type = U16, .a = a, .b = b, .mask = mask})) ==
              Bytes{0, 0, 3, 3, 0x84, 0x84, 1});
    }
    SECTION("unwritten operands") {
        const Value sum = function.add({.op = Vadd, .type = U16, .mask = function.first(2)});
        CHECK(stored_marks(sum) == Bytes{0x86, 0x86, 0, 0, 0, 0, 1});
        CHECK(asked == std::vector<std::string>{"4 register"});
    }
    SECTION("an empty align register") {
        const Value pending = function.add({.op = Vstus, .a = a, .scalar = 2, .address = 1025});
        function.add({.op = Vstas, .c = pending, .address = 1027});
        CHECK(stored_marks(kUnwritten) == Bytes{1, 0, 0, 1, 1, 1, 1});
        CHECK(asked.empty());
    }
}

}  // namespace
}  // namespace davsim::model::test
