#include "tests/model/bench.h"

#include <catch2/catch.hpp>

#include "model/hardware/scalar/processor.h"

// SystemC's library needs the symbol, though it never gets to call it.
int sc_main(int, char**) { return 1; }

namespace davsim::test {
namespace {

using isa::ScalarOp;

model::Config round_figures(const std::vector<std::string>& overrides) {
    std::vector<std::string> all = {
        "chip.clock=1000",
        "chip.system_counter=1000",
        "launch.block_start_cycles=0",
        "gm.bytes_per_cycle=100000",
        "launch.start_cycles=0",
        "launch.dispatch_cycles=0",
        "gm.line_bytes=1",
        "gm.latency=0",
        "gm.outstanding_requests=1000000",
        "gm.outstanding_copies=1000000",
        "gm.unread_cost=0",
        "l2.ways=64",
        "run.start=cold",
        "l2.bytes=0",
        "l2.bytes_per_cycle=1000000",
        "gm.write_cost=1",
        "scalar.fetch_latency=0",
        "scalar.ops_per_cycle=1",
        "scalar.issue_cycles=0",
        "scalar.vector_function_cycles=0",
        "scalar.ub_latency=0",
        "sync.flag_latency=1",
        "sync.cross_core_latency=50",
        "sync.intra_block_latency=5",
    };
    for (const std::string pipe : {"gm_to_ub", "ub_to_gm"}) {
        all.insert(all.end(), {pipe + ".latency=100", pipe + ".bytes_per_cycle=32", pipe + ".least_cycles=1"});
    }
    all.insert(all.end(), overrides.begin(), overrides.end());
    return model::Config::load(DAVSIM_CONFIGS, std::string(model::Config::kDefaultName), all);
}

constexpr isa::Site kSite{"bench.cpp", "program", nullptr, 1, 1};
std::map<uint32_t, const isa::Site*> sites;  // by core

const isa::Site*& own_site() {
    return sites.try_emplace(model::Processor::current()->issue_stage().core().index(), &kSite).first->second;
}

model::Processor& unit(uint64_t ops = 0) { return model::Processor::current()->at(own_site(), ops); }

isa::Value record(const isa::VectorInstruction& instruction) {
    return unit().record(own_site(), std::bit_cast<model::InstructionWords>(instruction));
}

template <typename T>
uint64_t word(T value) {
    return (uint64_t)value;
}

std::byte read(isa::Space space, uint64_t address) {
    std::byte value{};
    unit().loads_and_stores().move({isa::Space::Local, word(&value)}, {space, address}, 1);
    return value;
}

}  // namespace

model::Simulator& simulator_for(const model::Settings& settings, const model::GlobalMemory& gm) {
    static const model::Settings largest(round_figures({"chip.clusters=64"}));
    static model::Simulator simulator(largest, gm);
    simulator.configure(settings, gm);
    return simulator;
}

Bench::Bench(const std::vector<std::string>& overrides)
    : settings_(round_figures(overrides)),
      memory_(settings_.gm.bytes),
      buffer_(static_cast<std::byte*>(memory_.allocate(1 << 20))) {
    for (const model::RegisteredCheck& each : registered_checks_)
        each.check->on(model::Allocated{*memory_.find(word(buffer_))});
}

std::vector<model::LaunchReport> Bench::run_together(std::vector<model::Launch> launches) {
    sites.clear();
    model::Simulator& simulator = simulator_for(settings_, memory_);
    std::deque<model::LaunchWatch> watches;
    std::vector<model::LaunchReport> reports(launches.size());
    for (size_t index = 0; index < launches.size(); ++index) {
        launches[index].effects = effects;
        launches[index].keeps_outset = profiles;
        watches.emplace_back(settings_, memory_, launches[index], registered_checks_,
                             model::LaunchWatch::Options{checks, profiles});
        simulator.submit(launches[index], watches[index].observers(), [&, index](model::LaunchResult result) {
            reports[index] = watches[index].report(std::move(result));
        });
    }
    while (!simulator.idle()) simulator.run();
    for (size_t index = 0; index < launches.size(); ++index) {
        if (reports[index].profile) watches[index].add_advice(simulator, reports[index]);
    }
    return reports;
}

void Bench::maintain_l2(model::CacheUpkeep upkeep, uint64_t bytes) const {
    simulator_for(settings_, memory_).maintain_l2(upkeep, word(buffer_), bytes);
}

model::LaunchReport Bench::run(const std::function<void()>& program, uint32_t blocks) {
    return run_together({{"program", blocks, program}}).front();
}

model::LaunchReport Bench::run_mixed(const std::function<void()>& cube, const std::function<void()>& vector,
                                     uint32_t blocks) {
    return run_together({{"program", blocks, vector, cube, 2}}).front();
}

model::Cycles Bench::cycles(const std::function<void()>& program, uint32_t blocks) {
    const model::LaunchReport result = run(program, blocks);
    for (const model::Finding& finding : result.findings) FAIL(finding.message);
    return result.cycles;
}

uint64_t Bench::issue(ScalarOp op, const std::vector<uint64_t>& operands) { return unit().issue(op, operands); }

void Bench::load(uint64_t ub, uint64_t bytes, uint64_t gm_offset) const {
    issue(ScalarOp::CopyGmToUb, {ub, word(buffer_ + gm_offset), 1, bytes, 0, 0, 1, 0, 0, 0});
}

void Bench::store(uint64_t ub, uint64_t bytes, uint64_t gm_offset) const {
    issue(ScalarOp::CopyUbToGm, {ub, word(buffer_ + gm_offset), 1, bytes, 0, 0});
}

std::byte Bench::read_gm(uint64_t offset) const { return read(isa::Space::GM, word(buffer_ + offset)); }
std::byte Bench::read_ub(uint64_t address) { return read(isa::Space::UB, address); }
void Bench::set(isa::Pipe from, isa::Pipe to, uint64_t id) { issue(ScalarOp::SetFlag, {word(from), word(to), id}); }
void Bench::wait(isa::Pipe from, isa::Pipe to, uint64_t id) { issue(ScalarOp::WaitFlag, {word(from), word(to), id}); }
void Bench::barrier(isa::Pipe pipe) { issue(ScalarOp::PipeBarrier, {word(pipe)}); }
void Bench::work(uint64_t scalar_ops) { unit(scalar_ops); }
uint64_t Bench::block() { return issue(ScalarOp::ReadRegister, {word(isa::SpecialRegister::BlockIndex)}); }
uint64_t Bench::sub_block() { return issue(ScalarOp::ReadRegister, {word(isa::SpecialRegister::SubBlockIndex)}); }
model::Cycles Bench::clock() { return issue(ScalarOp::ReadRegister, {word(isa::SpecialRegister::SystemCounter)}); }

void Bench::signal(uint64_t mode, isa::Pipe pipe, uint64_t id) {
    mode == 4 ? issue(ScalarOp::SetIntraBlock, {word(pipe), id})
              : issue(ScalarOp::SetCrossCore, {word(pipe), mode, id});
}

void Bench::await(uint64_t mode, isa::Pipe pipe, uint64_t id) {
    issue(mode == 4 ? ScalarOp::WaitIntraBlock : ScalarOp::WaitCrossCore, {word(pipe), id});
}

void Bench::write_ub(uint64_t address, std::byte value) {
    unit().loads_and_stores().fill({isa::Space::UB, address}, value, 1);
}
void Bench::go_to(const isa::Site* site) { own_site() = site; }

void Bench::vector_copy(uint64_t to, uint64_t from, uint64_t bytes) {
    using enum isa::VectorOp;
    unit().begin_vector_function();
    const isa::Value mask = record({.op = Plt, .type = isa::Type::U8, .scalar = bytes});
    const isa::Value data = record({.op = Vlds, .type = isa::Type::U8, .address = from});
    record({.op = Vsts, .type = isa::Type::U8, .a = data, .mask = mask, .address = to});
    unit().end_vector_function();
}

void Bench::gather(uint64_t to, uint64_t indices) {
    using enum isa::VectorOp;
    constexpr isa::Type kWords = isa::Type::U32;
    unit().begin_vector_function();
    const isa::Value mask = record({.op = Plt, .type = isa::Type::U8, .scalar = 256});
    const isa::Value places = record({.op = Vlds, .type = kWords, .address = indices});
    const isa::Value data = record({.op = Vgather2, .type = kWords, .source_type = kWords, .a = places, .mask = mask});
    record({.op = Vsts, .type = isa::Type::U8, .a = data, .mask = mask, .address = to});
    unit().end_vector_function();
}

void Bench::vector_function() {
    unit().begin_vector_function();
    record({.op = isa::VectorOp::Vbr, .type = isa::Type::F32});
    unit().end_vector_function();
}

}  // namespace davsim::test
