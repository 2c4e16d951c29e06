// The config's instruction table, and what happens when a figure or an operand is wrong.
#include <catch2/catch.hpp>

#include <fstream>

#include "isa/base/fault.h"
#include "isa/vector/program.h"
#include "isa/vector/table/table.h"
#include "tests/model/vector/recording.h"
#include "tests/support/command.h"

namespace davsim::test {
namespace {

using enum VectorOp;
using enum Type;
using Catch::Contains;

// Every type that the instruction has on the device.
std::vector<Type> types_of(VectorOp op) {
    switch (op) {
        case Vexp:
        case Vln:
        case Vsqrt: return {F16, F32};
        case Vtrc: return {F16, BF16, F32};
        case Vdiv:
        case Vcadd:
        case Vcmax:
        case Vcmin:
        case Vcgadd:
        case Vcgmax:
        case Vcgmin: return {U16, S16, U32, S32, F16, F32};
        default: return {U8, S8, U16, S16, U32, S32, U64, S64, F16, BF16, F32, E4M3, E5M2, E8M0, HiF8, E2M1, E1M2};
    }
}

bool has_semantics(isa::VectorInstruction instruction) {
    for (const isa::Rounding rounding :
         {isa::Rounding::Default, isa::Rounding::NearestAway, isa::Rounding::NearestEven}) {
        instruction.rounding = rounding;
        try {
            const isa::VectorProgram program({instruction});
            return true;
        } catch (const isa::Fault& fault) {
            if (fault.kind != isa::FaultKind::Unsupported) return true;
        }
    }
    return false;
}

isa::Fault fault_of(const Recording& code) {
    try {
        code.cycles();
    } catch (const isa::Fault& fault) {
        return fault;
    }
    throw std::logic_error("the recording was timed without a fault");
}

TEST_CASE("every instruction has figures for every type") {
    const model::VectorSettings settings = vector_settings();
    for (const isa::VectorOpInfo& row : isa::vector_table()) {
        if (row.op_class == isa::VectorClass::Marker || row.op == MemBar || row.op == Vcvt) continue;
        for (const Type type : types_of(row.op)) {
            CHECK_NOTHROW(settings.instructions.class_of({.op = row.op, .type = type}));
            CHECK_NOTHROW(settings.instructions.class_of({.op = row.op, .type = type, .source_type = type}));
        }
    }
}

TEST_CASE("whatever can be executed can be timed") {
    const model::VectorSettings settings = vector_settings();
    for (const isa::VectorOpInfo& row : isa::vector_table()) {
        if (row.op_class == isa::VectorClass::Marker || row.op == MemBar) continue;
        for (uint8_t source = 0; Type{source} <= S4; ++source) {
            for (uint8_t type = 0; Type{type} <= S4; ++type) {
                const isa::VectorInstruction form{.op = row.op, .type = Type{type}, .source_type = Type{source}};
                if (has_semantics(form)) CHECK_NOTHROW(settings.instructions.class_of(form));
            }
        }
    }
}

TEST_CASE("every conversion has figures, and the narrowest entry gives them") {
    const auto [one, other, latency, interval] = GENERATE(table<Type, Type, uint32_t, uint32_t>({
        {F32, F16, 7, 1},
        {F32, BF16, 7, 1},
        {F16, BF16, 8, 2},
        {F32, S32, 8, 2},
        {F32, S64, 8, 2},
        {F16, U8, 8, 2},
        {S16, U8, 7, 2},
        {S32, S64, 7, 2},
        {F32, E4M3, 8, 2},
        {F32, E5M2, 8, 2},
        {F16, HiF8, 8, 2},
        {BF16, E2M1, 8, 2},
        {BF16, E1M2, 8, 2},
        {BF16, E8M0, 8, 2},
    }));
    const model::InstructionTimings timings = vector_settings().instructions;
    for (const auto& [from, to] : {std::pair(one, other), std::pair(other, one)}) {
        const model::InstructionTiming& timing =
            timings[timings.class_of({.op = Vcvt, .type = to, .source_type = from})];
        CHECK(timing.latency == latency);
        CHECK(timing.interval == interval);
    }
}

TEST_CASE("an entry can be moved to another class") {
    Recording code;
    const Value first = code.compute(Vadd);
    CHECK(code.gap(first, code.compute(Vadd, first), {"vector.instruction.vadd.float=exp_f32"}) == 13);
}

TEST_CASE("an instruction without figures is a fault that names it and the key") {
    Recording code;
    code.pset();
    std::string key;
    SECTION("one type") {
        code.compute(Vexp, kUnwritten, kUnwritten, S8);
        key = "vector.instruction.vexp.s8";
    }
    SECTION("two types") {
        code.add({.op = Vcvt, .type = E5M2, .source_type = E4M3});
        key = "vector.instruction.vcvt.e4m3.e5m2";
    }
    code.store(0, isa::result_of(1));
    const isa::Fault fault = fault_of(code);
    CHECK(fault.kind == isa::FaultKind::Unsupported);
    CHECK(fault.instruction == 1);
    CHECK_THAT(fault.what(), Contains(key));
}

TEST_CASE("an unknown instruction or type is a fault") {
    Recording code;
    code.pset();
    code.add(
        GENERATE(isa::VectorInstruction{.op = VectorOp{9999}}, isa::VectorInstruction{.op = Vadd, .type = Type{99}}));
    code.store(0, isa::result_of(1));
    CHECK(fault_of(code).kind == isa::FaultKind::Unsupported);
    CHECK(fault_of(code).instruction == 1);
}

TEST_CASE("an operand that is no earlier result is a fault") {
    Recording code;
    code.store(0);
    code.compute(Vadd, GENERATE(Value{1}, isa::result_of(0), isa::result_of(1), isa::result_of(1000)));
    CHECK(fault_of(code).kind == isa::FaultKind::IllegalInstruction);
    CHECK(fault_of(code).instruction == 1);
}

TEST_CASE("a figure out of range is refused by name") {
    const std::string setting = GENERATE("vector.dispatch.width=0", "vector.units.count=9", "ub.banks.groups=6",
                                         "vector.class.load.latency=0", "vector.class.load.latency=121",
                                         "vector.class.load.sub_unit=lsu", "vector.instruction.vadd.float=fast");
    CHECK_THROWS_AS(vector_settings({setting}), model::ConfigError);
    CHECK_THROWS_WITH(vector_settings({setting}), Contains(setting.substr(0, setting.find('='))));
}

TEST_CASE("an entry that names no instruction or type is refused") {
    const std::string entry = GENERATE("vfoo.f32", "vadd.f33", "vadd.f32.f32.f32");
    const ScratchFolder folder;
    const std::filesystem::path file = folder.path() / "chip.toml";
    std::filesystem::copy_file(DAVSIM_CONFIGS "/parts/vector-unit.toml", file);
    // The file ends with the table of instructions.
    std::ofstream(file, std::ios::app) << entry << " = 'logic'\n";
    const model::Config config = model::Config::load(folder.path(), "chip");
    CHECK_THROWS_WITH(model::VectorSettings(config), Contains("chip.toml:") && Contains("vector.instruction." + entry));
}

}  // namespace
}  // namespace davsim::test
