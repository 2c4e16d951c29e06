#include "model/observers/checks/uninitialized.h"

#include <algorithm>

namespace davsim::model {

std::unique_ptr<Observer> UnwrittenGm::watch(const CheckContext& context) {
    return std::make_unique<UninitializedCheck>(context, marks_);
}

void UnwrittenGm::on(const Allocated& event) {
    const GlobalMemory::Allocation& allocation = event.allocation;
    marks_.assign(allocation.address, allocation.address + allocation.requested, VectorMarks::kUnwritten);
}

void UnwrittenGm::on(const Freed& event) {
    marks_.erase(event.allocation.address, event.allocation.address + event.allocation.size);
}

UninitializedCheck::UninitializedCheck(const CheckContext& context, MarkMap& gm_marks)
    : ub_bytes_(context.settings.memory_bytes.at(isa::Space::UB)),
      poison_(context, gm_marks),
      stale_(context, poison_),
      calls_(context.cores()) {
    context.tracer.carry_marks_of(*this);
}

void UninitializedCheck::on(const BlockStarted& event) {
    poison_.start_block(event.core);
    stale_.start_block(event.core);
}

void UninitializedCheck::on(const ScalarAccessed& event) {
    const ScalarAccess& access = event.access;
    // It is a mailbox between the cores of a cluster, which they poll.
    if (access.space == isa::Space::SSBuffer) return;
    const bool writes = access.kind == AccessKind::Write;
    if (threads_) threads_->give_back(event.core, access.region());
    stale_.scalar_access(event.core, access.region(), writes);
    if (!writes) poison_.scalar_read({event.core, isa::Pipe::S}, access.site, access.region());
    if (writes || access.kind == AccessKind::Atomic) poison_.overwrite(event.core, access.region());
}

void UninitializedCheck::on(const WorkFinished& event) {
    const isa::Operation* operation = event.command.operation();
    if (operation == nullptr) return;
    for (const auto* regions : {&operation->footprint.reads, &operation->footprint.writes}) {
        for (const isa::Region& region : *regions) {
            if (threads_) threads_->give_back(event.pipe.core, region);
        }
    }
    stale_.operation_finishes(event.pipe, event.command.site, *operation);
    poison_.operation(event.pipe, event.command.site, *operation);
}

void UninitializedCheck::on(const ThreadsStarted& event) {
    if (!threads_) threads_ = std::make_unique<ThreadPoison>(calls_.size(), poison_);
    stale_.vector_function_executes(event.core);
    threads_->start(event.core, event.block);
}

void UninitializedCheck::on(const ThreadsEnded& event) {
    threads_->end(event.core, event.block);
    // Threads may have written over what any load left.
    VectorAccesses anywhere;
    anywhere.writes.push_back({0, ub_bytes_, event.command.site});
    stale_.vector_function_finished(event.core, anywhere);
}

void UninitializedCheck::on(const LaunchEnded& /*event*/) {
    if (threads_) threads_->end_launch();
}

const VectorMarks* UninitializedCheck::marks_for(CoreId core, const std::vector<const isa::Site*>& sites,
                                                 std::span<const isa::Region> reach, const VectorAccesses* known) {
    stale_.vector_function_executes(core);
    const auto is_marked = [&](const VectorAccesses::Run& run) { return poison_.any_in(core, run.region()); };
    if (known != nullptr && !known->uses_unwritten_register && std::ranges::none_of(known->reads, is_marked))
        return nullptr;

    CallMarks& call = calls_[core.index()];
    call.ub.resize(ub_bytes_);
    for (isa::Region region : reach) {
        if (region.address >= ub_bytes_) continue;
        region.bytes = std::min(region.bytes, ub_bytes_ - region.address);
        poison_.spread(core, region, &call.ub[region.address]);
    }
    const auto origin = [this, core, &sites](uint32_t instruction, VectorMarks::Source source, uint32_t address) {
        const auto space = source == VectorMarks::Source::Memory ? std::optional(isa::Space::UB) : std::nullopt;
        return poison_.origin({core, isa::Pipe::V}, sites[instruction], space, address);
    };
    const auto steers = [this, core, &sites](uint32_t instruction, uint8_t mark) {
        poison_.report_steering(core, sites[instruction], mark);
    };
    return &call.marks.emplace(VectorMarks{call.ub, origin, steers});
}

void UninitializedCheck::on(const ReadInVectorFunction& event) {
    const ScalarAccess& access = event.access;
    const CallMarks& call = calls_[event.core.index()];
    if (!call.marks) return;
    const uint8_t mark = std::ranges::max(call.marks->ub.subspan(access.address, access.bytes));
    poison_.report_scalar_read({event.core, isa::Pipe::V}, access.site, access.region(), mark);
}

void UninitializedCheck::on(const VectorAccessed& event) {
    CallMarks& call = calls_[event.core.index()];
    for (const VectorAccesses::Run& run : event.accesses.writes) {
        call.marks ? poison_.gather(event.core, run.region(), &call.ub[run.address])
                   : poison_.overwrite(event.core, run.region());
    }
    call.marks.reset();
    stale_.vector_function_finished(event.core, event.accesses);
}

}  // namespace davsim::model
