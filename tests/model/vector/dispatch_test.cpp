// Start-up and drain, dispatch, queues, physical registers and loops.
#include <catch2/catch.hpp>

#include <random>

#include "isa/vector/table/table.h"
#include "model/vector/compiler/compiled_function.h"
#include "tests/model/vector/recording.h"

namespace davsim::test {
namespace {

using enum VectorOp;

std::vector<std::string> with_vectors(int count) {
    return {"vector.registers.usable_vectors=" + std::to_string(count)};
}

TEST_CASE("a function takes its start-up, its work and its drain") {
    Recording code;
    CHECK(code.hardware_cycles() == 19 + 12);
    code.load(0);
    CHECK(code.hardware_cycles() == 19 + 2 + 9 + 12);
    code.compute(Vexp);
    CHECK(code.hardware_cycles() == 19 + 3 + 16 + 12);
}

TEST_CASE("five instructions are dispatched a cycle") {
    const int before = GENERATE(4, 5, 9, 10);
    Recording code;
    const Value first = code.load(0);
    for (int filler = 1; filler < before; ++filler) code.compute(Vadd);
    const Value probe = code.load(256);
    CHECK(code.gap(first, probe) == before / 5);
    CHECK(code.gap(first, probe, {"vector.dispatch.width=2"}) == before / 2);
}

TEST_CASE("a full shared queue stops dispatch until an entry leaves") {
    Recording code;
    const Value slow = code.compute(Vexp);
    const Value waiting = code.compute(Vadd, slow);
    const Value probe = code.compute(Vadd);
    CHECK(code.gap(waiting, probe, {"vector.dispatch.shared_queue=1"}) == 3);
    CHECK(code.gap(slow, probe, {"vector.dispatch.shared_queue=2"}) == 3);
    CHECK(code.gap(slow, probe, {"vector.dispatch.shared_queue=3"}) == 0);
}

TEST_CASE("stores wait in the shared queue and loads in their own") {
    Recording code;
    const Value store = code.store(256);
    const Value first = code.load(0);
    const Value second = code.load(0);
    const Value sum = code.compute(Vadd);
    CHECK(code.gap(store, first, {"vector.dispatch.shared_queue=1"}) == 0);
    CHECK(code.gap(store, sum, {"vector.dispatch.shared_queue=1"}) == 1 + 3);
    CHECK(code.gap(first, second, {"vector.dispatch.load_queue=1"}) == 1 + 2);
}

TEST_CASE("a vector register is free four cycles after its last reader issues") {
    Recording code;
    const Value loaded = code.load(0);
    const Value last_reader = code.store(kOutput, loaded);
    const Value probe = code.load(256);
    CHECK(code.gap(last_reader, probe, with_vectors(1)) == 4 + 2);
    CHECK(code.gap(loaded, probe, with_vectors(2)) == 0);
}

TEST_CASE("a result that nothing reads holds its register until it is written") {
    Recording code;
    const Value unread = code.compute(Vexp);
    CHECK(code.gap(unread, code.load(0), with_vectors(1)) == 16 + 2);
}

TEST_CASE("predicates have registers of their own") {
    Recording code;
    const Value first = code.pset();
    const Value reader = code.compute(Vadd);
    const Value second = code.pset();
    CHECK(code.gap(reader, second, {"vector.registers.predicates=1"}) == 4 + 3);
    CHECK(code.gap(first, second, {"vector.registers.predicates=2", "vector.registers.usable_vectors=1"}) == 0);
}

TEST_CASE("with more live values than registers, an instruction waits until all before it have issued") {
    Recording code;
    const std::vector<Value> live = {code.load(0), code.load(256), code.load(512), code.load(768)};
    for (const Value value : live) code.store(kOutput, value);
    CHECK(code.gap(live[0], live[1], with_vectors(2)) == 0);
    CHECK(code.gap(live[1], live[2], with_vectors(2)) == 1 + 2);
    CHECK(code.gap(live[2], live[3], with_vectors(2)) == 1 + 2);
}

TEST_CASE("an inner loop starts one iteration a cycle, and unrolling joins iterations") {
    const uint32_t unroll = GENERATE(1, 2);
    Recording code;
    const Value before = code.store(kOutput + 256);
    std::vector<Value> loads;
    code.loop(6, [&](uint64_t offset) { loads.push_back(code.load(offset)); }, unroll);
    for (uint32_t iteration = 0; iteration < loads.size(); ++iteration) {
        CHECK(code.gap(before, loads[iteration]) == 3 + iteration / unroll);
    }
}

TEST_CASE("an iteration of an outer loop takes five cycles more than its inner loop") {
    const uint32_t inner_iterations = GENERATE(5, 6, 7);
    Recording code;
    std::vector<Value> loads;
    code.loop(2, [&](uint64_t) { code.loop(inner_iterations, [&](uint64_t at) { loads.push_back(code.load(at)); }); });
    CHECK(code.gap(loads[0], loads[inner_iterations]) == inner_iterations + 5);
}

TEST_CASE("an iteration of a software loop takes 48 cycles") {
    Recording code;
    std::vector<Value> loads;
    code.loop(2, [&](uint64_t at) { loads.push_back(code.load(at)); });
    code.instructions[0].scalar = 1;
    CHECK(code.gap(loads[0], loads[1]) == 48);
}

// Any mixture of instructions, with operands from anywhere before them and markers that need not pair up.
Recording random_recording(uint32_t seed) {
    std::mt19937 random(seed);
    Recording code;
    std::vector<Value> values = {kUnwritten};
    const auto operand = [&] { return values[random() % values.size()]; };
    for (int count = 0; count < 2000; ++count) {
        const isa::VectorOpInfo& row = isa::vector_table()[random() % isa::vector_table().size()];
        const bool is_access = row.op_class == isa::VectorClass::Load || row.op_class == isa::VectorClass::Store;
        const Value result = code.add({.op = row.op,
                                       .type = Type::F32,
                                       .source_type = Type::F16,
                                       .variant = static_cast<uint8_t>(is_access ? 0 : random()),
                                       .a = operand(),
                                       .b = operand(),
                                       .mask = operand(),
                                       .scalar = random() % 20,
                                       .address = random() % 4096});
        if (row.first_result != isa::RegisterKind::None) values.push_back(result);
        if (row.second_result != isa::RegisterKind::None) values.push_back(result + 1);
    }
    return code;
}

TEST_CASE("any recording ends on any settings, with every instruction after its operands") {
    using Overrides = std::vector<std::string>;
    const model::VectorSettings settings = vector_settings(GENERATE(
        Overrides{},
        Overrides{"vector.dispatch.width=1", "vector.dispatch.shared_queue=1", "vector.dispatch.load_queue=1",
                  "vector.registers.usable_vectors=0", "vector.registers.predicates=1", "vector.units.count=1",
                  "vector.units.queue=1", "vector.units.in_flight=1", "vector.ports.loads=1", "vector.ports.ub_slots=1",
                  "vector.startup_cycles=0"},
        Overrides{"vector.dispatch.width=4096", "vector.units.count=8", "vector.dispatch.shared_queue=4096",
                  "vector.registers.usable_vectors=4096", "vector.ports.stores=8", "vector.ports.ub_slots=16",
                  "ub.banks.groups=16", "ub.banks.banks_per_group=4"},
        Overrides{"ub.banks.row_bytes=8", "ub.banks.groups=1", "ub.banks.banks_per_group=1",
                  "vector.class.load.latency=120", "vector.class.shuffle_pair.latency=120",
                  "vector.barrier.after_stores.release_cycles=60", "vector.barrier.after_stores.resume_cycles=60"}));
    const Recording code = random_recording(GENERATE(1, 2, 3));
    const model::CompiledFunction compiled(code.instructions);
    const model::VectorCode run = GENERATE(false, true) ? compiled.code() : code.instructions;
    const auto [total, timed, clashes] = model::schedule_of(run, settings);
    for (size_t position = 0; position < timed.size(); ++position) {
        const isa::VectorInstruction& instruction = run[position];
        REQUIRE(timed[position].issue + settings.drain_cycles <= total);
        if (instruction.op == MemBar || instruction.op == LoopBegin || instruction.op == LoopNext) continue;
        for (const Value operand : {instruction.a, instruction.b, instruction.mask}) {
            if (operand != kUnwritten) REQUIRE(timed[isa::producer_of(operand)].issue < timed[position].issue);
        }
    }
}

}  // namespace
}  // namespace davsim::test
