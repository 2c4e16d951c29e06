#include "model/hardware/pipes/operation_pipe.h"

#include "model/base/chip/paths.h"
#include "model/base/settings/path_timing.h"

namespace davsim::model {
namespace {

bool takes_effect(const isa::Work& work, Effects effects) {
    // Scalar code takes its tiling data through UB, and would do no work without it.
    constexpr uint64_t kMostTilingBytes = 8192;
    if (effects == Effects::None) return work.path == isa::Path::GmToUb && work.bytes <= kMostTilingBytes;
    return effects == Effects::All || (effects == Effects::AllButMmad && work.path != isa::Path::Mmad);
}

}  // namespace

std::optional<Slot> OperationPipe::try_start(const Command& command, Cycles /*issued*/) {
    const auto& call = std::get<OperationCall>(command.action);
    const isa::Operation& operation = *call.operation;
    if (task().launch.effects != Effects::TimeAlone) check_bounds(operation);
    check_length(operation);
    Cycles through = 0;
    if (operation.unit_flag != isa::UnitFlag::Off) {
        const std::optional<Cycles> ready = flags->unit_flags().ready_at(operation);
        if (!ready) return std::nullopt;
        through = *ready + 1;
    }

    const Transfer transfer = transfer_of(call);
    const Cycles now = task().now(), unhindered = now + static_cast<Cycles>(std::ceil(transfer.alone));
    through = std::max({through, unhindered, now + transfer.through});
    const Cycles done = std::max(through + call.path->latency + transfer.latency, work_done());
    if (pipe() != isa::Pipe::V) take_banks(operation, through);

    if (operation.unit_flag == isa::UnitFlag::CheckAndFlip) {
        flags->unit_flags().flip(operation, done);
        flags->news_for(pipe() == isa::Pipe::M ? isa::Pipe::FIX : isa::Pipe::M).notify(sc_core::SC_ZERO_TIME);
    }
    return Slot{unhindered, through, done};
}

void OperationPipe::finish(const Command& command) {
    const auto& operation = std::get<OperationCall>(command.action).operation;
    if (takes_effect(operation->work, task().launch.effects)) memory->apply(operation);
}

Transfer OperationPipe::transfer_of(const OperationCall& call) {
    const isa::Work& work = call.operation->work;
    if (info(work.path).reaches_gm) return memory->transfer(call);
    const double alone = holding_cycles(work, {}, *call.path, task().settings);
    return {.alone = alone, .through = static_cast<Cycles>(std::ceil(alone + lost_in_l1(*call.operation, alone)))};
}

// L1 is two banks, its halves.
uint32_t OperationPipe::l1_bank_of(const isa::Region& region) const {
    return 2 * region.address / task().settings.memory_bytes.at(isa::Space::L1);
}

// A write goes before a read of the same bank.
double OperationPipe::lost_in_l1(const isa::Operation& operation, double cycles) {
    const std::vector<isa::Region>& reads = operation.footprint.reads;
    if (reads.empty() || reads.front().memory.space != isa::Space::L1) return 0;
    const Cycles now = task().now();
    return memory->traffic(reads.front().memory)
        .busy_cycles(now, now + static_cast<Cycles>(cycles), l1_bank_of(reads.front()));
}

void OperationPipe::take_banks(const isa::Operation& operation, Cycles until) {
    const uint64_t bytes = operation.work.bytes / (operation.work.both_vector_cores ? 2 : 1);
    operation.footprint.for_each_in(isa::Space::UB, [&](const isa::Region& region, bool /*written*/) {
        memory->traffic(region.memory).add(pipe(), bytes, task().now(), until);
    });
    const std::vector<isa::Region>& writes = operation.footprint.writes;
    if (!writes.empty() && writes.front().memory.space == isa::Space::L1)
        memory->traffic(writes.front().memory).add(pipe(), bytes, task().now(), until, l1_bank_of(writes.front()));
}

void OperationPipe::check_length(const isa::Operation& operation) const {
    const double cycles = ideal_cycles(operation.work, task().settings);
    if (cycles <= static_cast<double>(task().settings.limits.block_cycles)) return;
    throw isa::Fault(isa::FaultKind::Runaway,
                     fmt::format("{} would take {:.0f} cycles, more than limits.block_cycles allows; check the loop "
                                 "registers",
                                 info(operation.work.path).subject, cycles));
}

void OperationPipe::check_bounds(const isa::Operation& operation) {
    const auto check = [&](const std::vector<isa::Region>& regions, AccessKind kind) {
        for (const isa::Region& region : regions)
            memory->check(region.memory, region.address, region.extent(), {info(operation.work.path).subject, kind});
    };
    check(operation.footprint.reads, AccessKind::Read);
    check(operation.footprint.writes, AccessKind::Write);
}

}  // namespace davsim::model
