// The instruction table, and how programs check, bind and run their instructions.
#include <catch2/catch.hpp>
#include <cfenv>
#include <random>
#include <set>

#include "isa/vector/program.h"
#include "isa/vector/table/table.h"
#include "tests/isa/function.h"

namespace davsim::isa::test {
namespace {

using enum Type;
using enum VectorOp;

using Catch::Contains;

TEST_CASE("the table names every instruction once") {
    std::set<std::string_view> mnemonics;
    for (const VectorOpInfo& row : vector_table()) CHECK(mnemonics.insert(row.mnemonic).second);
    CHECK(info(Vselr).mnemonic == "vselr");
    CHECK(describe({.op = MemBar}) == "mem_bar");
    CHECK(describe({.op = Vadd, .type = F32}) == "vadd.f32");
    CHECK(describe({.op = Vcmax, .type = F16, .source_type = F16}) == "vcmax.f16");
    CHECK(describe({.op = Vcvt, .type = E4M3, .source_type = F32}) == "vcvt.f32.e4m3");
}

TEST_CASE("a form that does not exist is named") {
    const auto [instruction, name] = GENERATE(table<VectorInstruction, std::string>({
        {{.op = Vexp, .type = BF16}, "vexp.bf16 is"},
        {{.op = Vadd, .type = S64}, "vadd.s64"},
        {{.op = Vmul, .type = S8}, "vmul.s8"},
        {{.op = Vadd, .type = Type{99}}, "vadd.unknown"},
        {{.op = Vcvt, .type = E4M3, .source_type = F16}, "vcvt.f16.e4m3"},
        {{.op = Vcvt, .type = E4M3, .source_type = F32, .rounding = Rounding::Floor}, "with ROUND_F"},
        {{.op = Vcvt, .type = F16, .source_type = F32, .variant = 2}, "with variant 2"},
        {{.op = Vcvt, .type = F16, .source_type = F32, .merging = true}, "with MODE_MERGING"},
        {{.op = Vcadd, .type = S16, .source_type = S16}, "vcadd.s16"},
        {{.op = Vlds, .type = F32, .variant = 4}, "vlds.f32 with variant 4"},
        {{.op = Pset, .type = U8, .variant = 14}, "pset.u8"},
        {{.op = VectorOp{9999}}, "9999"},
    }));
    Function f;
    f.add({.op = LoopBegin});
    f.add(instruction);
    const Fault fault = f.fault().value();
    CHECK(fault.kind == FaultKind::Unsupported);
    CHECK(fault.instruction == 1);
    CHECK_THAT(fault.what(), Contains(name));
}

TEST_CASE("operands must be earlier results of the right kind") {
    Function f;
    const Value barrier = f.add({.op = MemBar}), mask = f.all(), data = f.add({.op = Vbr, .type = F32});
    const auto [instruction, complaint] = GENERATE_COPY(table<VectorInstruction, std::string>({
        {{.op = Vabs, .type = F32, .a = mask}, "needs a vector register but is given a predicate"},
        {{.op = Vabs, .type = F32, .mask = data}, "needs a predicate"},
        {{.op = Vstas, .c = data}, "needs an align register"},
        {{.op = Vabs, .type = F32, .a = barrier}, "no earlier instruction"},
        {{.op = Vabs, .type = F32, .a = data + 1}, "no earlier instruction"},
        {{.op = Vabs, .type = F32, .a = result_of(3)}, "no earlier instruction"},
        {{.op = Vabs, .type = F32, .a = 1}, "no earlier instruction"},
        {{.op = Vabs, .type = F32, .a = 0xFFFFFFFF}, "no earlier instruction"},
    }));
    f.add(instruction);
    const Fault fault = f.fault().value();
    CHECK(fault.kind == FaultKind::IllegalInstruction);
    CHECK(fault.instruction == 3);
    CHECK_THAT(fault.what(), Contains(complaint));
}

TEST_CASE("an unwritten register reads as zero") {
    Function f;
    CHECK(f.read<int32_t>(f.add({.op = Vadds, .type = S32, .mask = f.all(), .scalar = 4})) == std::vector(64, 4));
    CHECK(f.read_predicate(kUnwritten) == Bytes(256));
}

TEST_CASE("values outlive the reuse of registers around them") {
    Function f;
    const Value all = f.all();
    std::vector<Value> values = {f.add({.op = Vbr, .type = U32, .scalar = 1})};
    std::vector<uint32_t> expected = {1};
    std::mt19937 random(4);
    for (size_t i = 1; i < 500; ++i) {
        const size_t earlier = random() % i;
        f.add({.op = Vintlv, .type = U32, .a = values[earlier]});  // never read
        values.push_back(f.add({.op = Vadd, .type = U32, .a = values.back(), .b = values[earlier], .mask = all}));
        expected.push_back(expected.back() + expected[earlier]);
    }
    CHECK(f.read<uint32_t>(values.back()) == Codes(64, expected.back()));
}

TEST_CASE("a program runs again on new data") {
    Function f;
    const Value all = f.all();
    const Value sum = f.add({.op = Vadds, .type = U8, .a = f.add({.op = Vlds}), .mask = all, .scalar = 3});
    f.add({.op = Vsts, .a = sum, .mask = all});
    const VectorProgram program(f.code);
    RegisterFile file;
    Bytes ub(256);
    for (int i = 0; i < 2; ++i) program.run(std::as_writable_bytes(std::span(ub)), {}, file);
    CHECK(ub == Bytes(256, 6));
    CHECK(program.instructions().size() == 4);
}

TEST_CASE("the host's rounding mode changes nothing, and is left as it was") {
    const int mode = GENERATE(FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO);
    std::fesetround(mode);
    const Codes sums =
        apply({.op = Vadd, .type = F32}, {0x3F800000, 0x3F800000}, {0x30000000, 0xB0000000});  // 1 ± 2^-31
    const int after = std::fegetround();
    std::fesetround(FE_TONEAREST);
    CHECK(sums == Codes(2, 0x3F800000));
    CHECK(after == mode);
}

bool exists(const VectorInstruction& instruction) {
    try {
        const VectorProgram program({instruction});
        return true;
    } catch (const Fault&) {
        return false;
    }
}

// Every supported form of an instruction that computes. It also finds one that has a table row and no semantics.
std::vector<VectorInstruction> forms_of(VectorOp op) {
    std::vector<VectorInstruction> forms;
    for (uint8_t to = 1; to <= variant(E1M2); ++to) {
        const bool needs_no_source = exists({.op = op, .type = Type{to}});
        for (uint8_t from = 0; from <= variant(needs_no_source ? None : E1M2); ++from) {
            const VectorInstruction plain{.op = op, .type = Type{to}, .source_type = Type{from}};
            if (!exists(plain)) continue;
            for (uint8_t option = 0; option < 8; ++option) {
                for (uint8_t rounding = op == Vcvt || op == Vtrc ? 0 : 7; rounding < 8; ++rounding) {
                    VectorInstruction form = plain;
                    form.variant = option;
                    form.rounding = Rounding{rounding};
                    if (exists(form)) forms.push_back(form);
                }
            }
        }
    }
    return forms;
}

TEST_CASE("every form gives the same bytes on every Highway target") {
    std::mt19937 random(5);
    for (const VectorOpInfo& row : vector_table()) {
        if (row.op_class != VectorClass::Compute || row.first_result == RegisterKind::None) continue;
        CAPTURE(row.mnemonic);
        Function f;
        const auto operand = [&](RegisterKind kind) {
            if (kind == RegisterKind::Predicate)
                return f.predicate(lanes<uint8_t>([&](size_t) { return random() % 4; }));
            return kind == RegisterKind::Vector ? f.constant(lanes<uint32_t>([&](size_t) { return random(); }))
                                                : kUnwritten;
        };
        const std::vector<VectorInstruction> forms = forms_of(row.op);
        CHECK_FALSE(forms.empty());
        for (VectorInstruction form : forms) {
            form.merging = row.operands.c == RegisterKind::Vector;
            form.a = operand(row.operands.a);
            form.b = operand(row.operands.b);
            form.c = operand(row.operands.c);
            form.mask = operand(row.operands.mask);
            form.scalar = random() >> random() % 32;
            Value result = f.add(form);
            for (const RegisterKind kind : {row.first_result, row.second_result}) {
                if (kind == RegisterKind::Vector) f.save(result);
                if (kind == RegisterKind::Predicate)
                    f.save(f.add({.op = Vdups, .type = U8, .mask = result, .scalar = 1}));
                ++result;
            }
        }
        for (const Ctrl ctrl : {Ctrl{}, Ctrl{uint64_t{1} << Ctrl::kIntegersSaturate}}) {
            f.ctrl = ctrl;
            CHECK(f.run() != f.ub);
        }
    }
}

}  // namespace
}  // namespace davsim::isa::test
