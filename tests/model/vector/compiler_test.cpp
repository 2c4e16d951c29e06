// What is done to a recording before the hardware runs it.
#include <catch2/catch.hpp>
#include <map>

#include "isa/base/fault.h"
#include "model/vector/compiler/compiled_function.h"
#include "tests/model/vector/recording.h"

namespace davsim::test {
namespace {

using enum VectorOp;
using model::CompiledFunction;
using Order = std::vector<uint32_t>;

Order order_of(const Recording& code) {
    const CompiledFunction compiled(code.instructions);
    Order order;
    for (uint32_t at = 0; at < compiled.code().size(); ++at) order.push_back(compiled.origin(at).instruction);
    return order;
}

// Follows each value through the spill slots, and gives how often each kind of instruction was added.
std::map<VectorOp, int> check_compiled(const Recording& code) {
    const CompiledFunction compiled(code.instructions);
    CHECK_FALSE(model::pressure_of(compiled.code()).spills());
    struct Slot {
        Value value = kUnwritten;
        bool being_stored = false;
        bool being_loaded = false;
    };
    std::map<uint64_t, Slot> slots;
    std::map<Value, Value> recorded{{kUnwritten, kUnwritten}};
    std::map<VectorOp, int> added;
    for (uint32_t at = 0; at < compiled.code().size(); ++at) {
        const isa::VectorInstruction& instruction = compiled.code()[at];
        const model::Origin origin = compiled.origin(at);
        if (!origin.added) {
            for (const auto field : model::kOperandFields)
                REQUIRE(recorded.at(instruction.*field) == code.instructions[origin.instruction].*field);
            for (const uint32_t which : {0, 1})
                recorded[isa::result_of(at, which)] = isa::result_of(origin.instruction, which);
            continue;
        }
        ++added[instruction.op];
        Slot& slot = slots[instruction.address];
        if (instruction.op == Vsts) {
            REQUIRE_FALSE(slot.being_loaded);
            slot = {recorded.at(instruction.a), true};
        } else if (instruction.op == Vlds) {
            REQUIRE_FALSE(slot.being_stored);
            slot.being_loaded = true;
            recorded[isa::result_of(at)] = slot.value;
        } else {
            const bool stores = isa::Barrier::decode(instruction.variant).earlier == isa::kVectorStore;
            for (auto& [address, each] : slots) (stores ? each.being_stored : each.being_loaded) = false;
        }
    }
    return added;
}

TEST_CASE("a recording that no pass changes is not copied") {
    Recording code;
    code.loop(4, [&](uint64_t) { hold_registers(code, 32); });
    CHECK(CompiledFunction(code.instructions).code().data() == code.instructions.data());
}

TEST_CASE("values that reach no store are dropped") {
    Recording code;
    const Value used = code.load(0);
    code.compute(Vexp, code.load(256));
    code.store(kOutput, used);
    CHECK(order_of(code) == Order{0, 3});
    check_compiled(code);
}

TEST_CASE("what every iteration computes alike is hoisted out of both loops, and a load is not") {
    Recording code;
    code.loop(2, [&](uint64_t row) {
        code.loop(2, [&](uint64_t at) {
            const Value constant = code.compute(Vexp, code.compute(Vdups));
            code.store(kOutput + 2 * row + at, code.compute(Vmul, code.load(0), constant));
        });
    });
    CHECK(order_of(code) == Order{2, 3, 0, 1, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15, 18, 19, 20, 21, 24, 25, 26, 27, 28});
}

TEST_CASE("a mask that counts down stays in its loop, though every row has the same") {
    Recording code;
    code.loop(2, [&](uint64_t) {
        code.loop(2, [&](uint64_t at) {
            const Value mask = code.add({.op = Plt, .type = Type::U8, .scalar = 512 - at});
            code.add({.op = Vsts, .type = Type::U8, .mask = mask, .address = at});
        });
    });
    CHECK(CompiledFunction(code.instructions).code().data() == code.instructions.data());
}

TEST_CASE("what only the outer loop repeats is hoisted from behind the inner one") {
    Recording code;
    code.loop(2, [&](uint64_t row) {
        code.loop(2, [&](uint64_t at) { code.store(at); });
        code.store(kOutput + row, code.compute(Vdups));
    });
    CHECK(order_of(code) == Order{6, 0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13, 15, 16});
}

TEST_CASE("unrolled iterations alternate, and those left over follow") {
    Recording code;
    code.loop(3, [&](uint64_t at) { code.store(kOutput + at, code.load(at)); }, 2);
    CHECK(order_of(code) == Order{0, 1, 4, 2, 5, 3, 6, 7, 8, 9});
    check_compiled(code);
}

TEST_CASE("an unrolled iteration waits for a value of the one before") {
    Recording code;
    Value sum = kUnwritten;
    code.loop(2, [&](uint64_t at) { sum = chain(code, Vadds, 2, code.compute(Vadd, code.load(at), sum)); }, 2);
    code.store(kOutput, sum);
    CHECK(order_of(code) == Order{0, 1, 6, 2, 3, 4, 7, 8, 9, 5, 10, 11});
    check_compiled(code);
}

TEST_CASE("iterations with a barrier or a loop keep their order") {
    const bool barrier = GENERATE(false, true);
    Recording code;
    const auto body = [&](uint64_t at) {
        const Value value = code.load(at);
        if (barrier) code.mem_bar(isa::kVectorLoad, isa::kVectorStore);
        if (!barrier) code.loop(2, [&](uint64_t) { code.store(kOutput, value); });
        code.store(at, value);
    };
    code.loop(4, body, 2);
    CHECK(std::ranges::is_sorted(order_of(code)));
}

TEST_CASE("each spill has a barrier before its store and one before its load") {
    Recording code;
    hold_registers(code, 32);
    CHECK(check_compiled(code).empty());
    // The last to be loaded needs a name on its way to UB, so another goes too.
    hold_registers(code, 33);
    CHECK(check_compiled(code) == std::map<VectorOp, int>{{Vsts, 2}, {MemBar, 4}, {Vlds, 2}});
}

// The count of spills is the one that VfSimulator's authors saw the vendor's compiler make.
TEST_CASE("seven predicates fit, and of eight two are spilled") {
    const auto [count, spills] = GENERATE(table<int, int>({{7, 0}, {8, 2}}));
    Recording code;
    std::vector<Value> masks(count);
    for (Value& mask : masks) mask = code.compute(Vcmps);
    for (const Value mask : masks) code.add({.op = Vsts, .type = Type::F32, .mask = mask});
    CHECK(check_compiled(code)[Vsts] == spills);
}

TEST_CASE("a pset that must give up its name is run again, and never spilled") {
    Recording code;
    const Value all = code.add({.op = Pset, .type = Type::U32});
    code.add({.op = Vsts, .type = Type::F32, .mask = all});
    std::vector<Value> masks(7);
    for (Value& mask : masks) mask = code.compute(Vcmps);
    masks.insert(masks.end(), {all, all});
    for (const Value mask : masks) code.add({.op = Vsts, .type = Type::F32, .mask = mask});
    CHECK(check_compiled(code).empty());
    CHECK(std::ranges::count(order_of(code), isa::producer_of(all)) == 2);
}

TEST_CASE("a division of 32-bit integers is a sequence around one reciprocal in f32") {
    const VectorOp op = GENERATE(Vdiv, Vmod);
    const Type type = GENERATE(Type::S32, Type::U32);
    const bool same_divisor = GENERATE(false, true);
    Recording code;
    code.pset();
    const Value divisor = code.load(0);
    code.loop(4, [&](uint64_t at) {
        code.store(kOutput + at, code.compute(op, code.load(at), same_divisor ? divisor : code.load(at + 4096), type));
    });
    const CompiledFunction compiled(code.instructions);
    int reciprocals = 0;
    for (uint32_t at = 0; at < compiled.code().size(); ++at) {
        const isa::VectorInstruction& instruction = compiled.code()[at];
        CHECK_FALSE(compiled.origin(at).added);
        if (instruction.op != Vdiv && instruction.op != Vmod) continue;
        CHECK(instruction.type == Type::F32);
        CHECK(code.instructions[compiled.origin(at).instruction].op == op);
        ++reciprocals;
    }
    CHECK(reciprocals == (same_divisor ? 1 : 4));
    CHECK_NOTHROW(code.cycles());
}

TEST_CASE("a spilled value is loaded again for each use") {
    Recording code;
    const Value late = code.load(0);
    hold_registers(code, 32);
    code.store(0, code.compute(Vadd, late, late));
    code.store(256, late);
    CHECK(check_compiled(code) == std::map<VectorOp, int>{{Vsts, 1}, {MemBar, 3}, {Vlds, 2}});
}

TEST_CASE("unrolling too far spills, and every operand keeps its value") {
    Recording code;
    const auto body = [&](uint64_t at) {
        const Value first = code.load_pair(at), second = code.load_pair(at);
        code.store(kOutput + at, code.compute(Vadd, code.compute(Vmul, second, second + 1), first));
        code.store(kOutput + at, code.compute(Vmul, first + 1, first + 1));
    };
    code.loop(48, body, 16);
    CHECK(check_compiled(code)[Vsts] >= 3 * 32);
}

TEST_CASE("a fault names the instruction's place in the recording") {
    Recording code;
    code.loop(2, [&](uint64_t at) { code.store(at, code.compute(Vexp, code.load(at), kUnwritten, Type::S8)); }, 2);
    CHECK_THROWS_MATCHES(code.cycles(), isa::Fault,
                         Catch::Predicate<isa::Fault>([](const isa::Fault& fault) { return fault.instruction == 2; }));
}

}  // namespace
}  // namespace davsim::test
