#include "model/checks/checkers.h"

#include <utility>

namespace davsim::model {
namespace {

using isa::Pipe;
using isa::Space;

isa::Region region_of(const VectorAccesses::Run& run) { return {{Space::UB}, run.address, run.bytes}; }

// For a call that is timed and not executed.
VectorAccesses all_within_reach(const VectorFunction& function) {
    VectorAccesses accesses;
    for (const auto& [regions, runs] :
         {std::pair(&function.reach.reads, &accesses.reads), std::pair(&function.reach.writes, &accesses.writes)}) {
        for (const isa::Region& region : *regions) {
            runs->push_back(
                {static_cast<uint32_t>(region.address), static_cast<uint32_t>(region.bytes), function.site});
        }
    }
    return accesses;
}

}  // namespace

Checkers::Checkers(const Settings& settings, GlobalMemory& gm, const Launch& launch, Findings& findings)
    : ub_bytes_(settings.memory_bytes.at(Space::UB)) {
    const uint32_t clusters = std::min(settings.clusters, launch.blocks), cores = clusters * kCoresPerCluster;
    if (launch.checks.race) {
        ordering_.emplace(cores, launch.cube_program != nullptr);
        races_.emplace(clusters, settings.scalar.cache_line_bytes, gm, *ordering_, findings);
    }
    if (launch.checks.uninitialized) poison_.emplace(clusters, settings, gm, findings);
    if (launch.checks.flag_misuse) flags_.emplace(cores, findings);
    if (launch.checks.out_of_bounds) margins_.emplace(settings, gm, findings);
    watches_ = std::vector<Watch>(cores);
}

void Checkers::block_started(CoreId core) {
    if (ordering_) ordering_->start_block(core);
    if (poison_) poison_->start_block(core);
}

void Checkers::block_ended(CoreId core) {
    if (ordering_) ordering_->end_block(core);
    if (flags_) flags_->end_block(core);
}

void Checkers::count_left(CoreId core, Counter counter, const Postings& sets) {
    if (flags_) flags_->count_left(core, counter, sets);
}

void Checkers::issued(Lane lane) {
    if (ordering_) ordering_->issue(lane);
}

void Checkers::flag_issued(CoreId core, const isa::Site* site, Flag flag, bool is_set) {
    if (flags_) is_set ? flags_->set(core, site, flag) : flags_->wait(core, site, flag);
}

void Checkers::drained(CoreId core) {
    if (ordering_) ordering_->drain(core);
}

void Checkers::scalar_access(CoreId core, const isa::Site* site, const isa::Region& region, AccessKind kind,
                             bool auto_synchronised, bool cached) {
    // It is a mailbox between the cores of a cluster, which they poll.
    if (region.memory.space == Space::SSBuffer) return;
    const bool writes = kind == AccessKind::Write;
    if (margins_) margins_->check({core, Pipe::S}, site, region, writes ? "writes" : "reads");
    if (poison_ && !writes) poison_->scalar_read({core, Pipe::S}, site, region);
    if (poison_ && (writes || kind == AccessKind::Atomic)) poison_->overwrite(core, region);
    if (!races_) return;
    races_->scalar(ordering_->scalar_access(core, site, writes && !auto_synchronised), region, kind, auto_synchronised,
                   cached);
}

void Checkers::stores_finished(CoreId core) {
    if (ordering_) ordering_->finish_stores(core);
}

void Checkers::cache_discarded(CoreId core, const isa::Site* site) {
    if (races_) races_->cached_lines().discard_all(core, site);
}

void Checkers::cache_flushed(CoreId core, std::optional<uint64_t> address) {
    if (!races_) return;
    address ? races_->cached_lines().flush(core, *address) : races_->cached_lines().flush_all(core);
}

Knowledge Checkers::posted(Lane lane) { return ordering_ ? ordering_->post(lane) : Knowledge(); }

// Buffer locks give no order within one pipe.
void Checkers::waited(Lane lane, const Wait& wait, const Postings& postings) {
    if (ordering_) ordering_->wait(lane, postings, !std::holds_alternative<BufferTicket>(wait));
}

void Checkers::passed_barrier(Lane lane) {
    if (ordering_) ordering_->barrier(lane);
}

void Checkers::started(Lane lane, const isa::Site* site, const isa::Operation& operation, bool polls) {
    if (margins_) {
        for (const isa::Region& region : operation.footprint.reads) margins_->check(lane, site, region, "reads");
        for (const isa::Region& region : operation.footprint.writes) margins_->check(lane, site, region, "writes");
    }
    if (!races_) return;
    const Actor actor = ordering_->operation(lane, site, operation);
    races_->operation(actor, operation, polls);
    ordering_->operation_checked(actor, operation);
}

void Checkers::finished(Lane lane, const isa::Site* site, const isa::Operation& operation) {
    if (poison_) poison_->operation(lane, site, operation);
}

bool Checkers::may_meet_poison(CoreId core, const VectorFunction& function) {
    if (!poison_) return false;
    const VectorAccesses* known = function.accesses.get();
    return known == nullptr || known->uses_unwritten_register ||
           std::ranges::any_of(known->reads, [&](const auto& run) { return poison_->any_in(core, region_of(run)); });
}

isa::VectorWatcher* Checkers::watch(CoreId core, const VectorFunction& function) {
    if (!follows_bytes()) return nullptr;
    Watch& watch = watches_[core.index()];
    if (may_meet_poison(core, function)) carry_marks(core, function.sites, function.reach.reads);
    if (function.accesses && !watch.marks) return nullptr;
    return &watch.trace.emplace(watch.marks ? &*watch.marks : nullptr);
}

isa::VectorWatcher* Checkers::watch(CoreId core, const Recording& recording) {
    if (!follows_bytes()) return nullptr;
    Watch& watch = watches_[core.index()];
    if (std::exchange(watch.while_recorded, true)) return &*watch.trace;
    if (poison_) carry_marks(core, recording.sites, std::array{isa::Region{{Space::UB}, 0, ub_bytes_}});
    return &watch.trace.emplace(watch.marks ? &*watch.marks : nullptr);
}

void Checkers::carry_marks(CoreId core, const std::vector<const isa::Site*>& sites,
                           std::span<const isa::Region> reads) {
    Watch& watch = watches_[core.index()];
    watch.ub_marks.resize(ub_bytes_);
    for (isa::Region region : reads) {
        if (region.address >= ub_bytes_) continue;
        region.bytes = std::min(region.bytes, ub_bytes_ - region.address);
        poison_->spread(core, region, &watch.ub_marks[region.address]);
    }
    watch.marks = {watch.ub_marks, [this, core, &sites](uint32_t instruction, auto source, uint32_t address) {
                       const auto space =
                           source == VectorMarks::Source::Memory ? std::optional(Space::UB) : std::nullopt;
                       return poison_->origin({core, Pipe::V}, sites[instruction], space, address);
                   }};
}

void Checkers::read_in_vector_function(CoreId core, const isa::Site* site, const isa::Region& region) {
    Watch& watch = watches_[core.index()];
    if (watch.trace) watch.trace->scalar_read(region.address, region.bytes, site);
    if (!watch.marks) return;
    const uint8_t mark = std::ranges::max(watch.marks->ub.subspan(region.address, region.bytes));
    poison_->report_scalar_read({core, Pipe::V}, site, region, mark);
}

void Checkers::executed(CoreId core, const VectorFunction& function) {
    if (!follows_bytes()) return;
    Watch& watch = watches_[core.index()];
    std::shared_ptr<const VectorAccesses> accesses = function.accesses;
    if (!accesses && !watch.trace) return check(core, function, all_within_reach(function));
    if (!accesses || watch.while_recorded) {
        accesses = std::make_shared<const VectorAccesses>(watch.trace->accesses(function.sites));
        if (!accesses->depends_on_data && !watch.while_recorded) function.accesses = accesses;
    }
    check(core, function, *accesses);
    watch.trace.reset();
    watch.marks.reset();
    watch.while_recorded = false;
}

void Checkers::check(CoreId core, const VectorFunction& function, const VectorAccesses& accesses) {
    if (races_) races_->vector_function(ordering_->vector_function(core, function.site), accesses);
    const Watch& watch = watches_[core.index()];
    for (const VectorAccesses::Run& run : accesses.reads) {
        if (margins_) margins_->check({core, Pipe::V}, run.site, region_of(run), "reads");
    }
    for (const VectorAccesses::Run& run : accesses.writes) {
        if (margins_) margins_->check({core, Pipe::V}, run.site, region_of(run), "writes");
        if (watch.marks) {
            poison_->gather(core, region_of(run), &watch.ub_marks[run.address]);
        } else if (poison_) {
            poison_->overwrite(core, region_of(run));
        }
    }
}

}  // namespace davsim::model
