#include "model/observers/checks/sync/races.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "model/base/chip/runs.h"

namespace davsim::model {
namespace {

using isa::Pipe;
using enum AccessKind;

// A longer write is data. Whoever polls it is ordered after that write, and learns nothing else from it.
constexpr uint64_t kLongestFlagBytes = 4096;
constexpr size_t kMostShelvedReads = 1 << 18;  // about 30 MB

// Whether hardware keeps two conflicting accesses of one pipe in order. See also Ordering::operation_checked.
bool pipe_keeps_order(Pipe pipe, AccessKind earlier, isa::Space space) {
    if (pipe == Pipe::FIX) return earlier == Read || space == isa::Space::FixpipeBuffer;
    return pipe == Pipe::S || pipe == Pipe::V || pipe == Pipe::MTE1;
}

bool can_be_polled(MemoryId memory) { return memory.is_gm() || memory.space == isa::Space::SSBuffer; }

bool same_pipe(Agent one, Agent other) {
    return one.shares_core_with(other) && one.pipe_id().pipe == other.pipe_id().pipe;
}

Conflict against(const Conflict::Access& earlier, Conflict place) {
    place.earlier = earlier;
    return place;
}

const char* mem_bar_name(isa::Barrier barrier) {
    if (barrier.earlier == isa::kScalarStore) return "ST_VLD";
    return barrier.later == isa::kScalarLoad ? "VST_LD" : "VST_VLD";
}

}  // namespace

Races::Races(const CheckContext& context, Ordering& ordering)
    : gm_(context.gm),
      ordering_(ordering),
      findings_(context.findings),
      has_values_(context.launch.effects == Effects::All),
      reports_(gm_, findings_),
      comparison_(context.cores(), reports_),
      lines_(context.settings.scalar.cache_line_bytes, gm_, findings_),
      memories_(size_t{context.settings.clusters} * MemoryId::kPerCluster) {}

void Races::operation(const Actor& actor, const isa::Operation& operation, bool polls) {
    in_hand_ = {.compares_writes = has_values_};
    for (const isa::Region& region : operation.footprint.reads) access(actor, region, polls ? Poll : Read);
    for (const isa::Region& region : operation.footprint.writes)
        access(actor, region, operation.atomic ? Atomic : Write);
    comparison_.operation_started(actor.agent, actor.epoch);
    report_conflicts(operation.work.path == isa::Path::Mmad && operation.unit_flag != isa::UnitFlag::Off);
}

void Races::before_vector_function(const Actor& actor, const VectorFunction& function, const KnownAccesses& known) {
    if (!has_values_) return;
    in_hand_ = {};
    kept_ub_ = true;
    const CoreId core = actor.agent.pipe_id().core;
    const auto keep_if_contested = [&](uint64_t begin, uint64_t end, const History& history) {
        if (!unordered(actor, history.write, isa::Space::UB) &&
            std::ranges::count(history.since, Write, &Access::kind) == 0)
            return;
        // Reading UB holds up the second thread, which a function that only might reach these bytes should not.
        const VectorAccesses* exact = known.of(function);
        const auto meets = [&](const VectorAccesses::Run& run) {
            return run.address < end && begin < run.address + run.bytes;
        };
        if (exact == nullptr || std::ranges::any_of(exact->writes, meets))
            comparison_.keep_ub(core, begin, end - begin);
    };
    for (const isa::Region& region : function.reach.writes) {
        memories_[MemoryId(core, {isa::Space::UB}).index].for_each(region.address, region.address + region.extent(),
                                                                   keep_if_contested);
    }
}

void Races::vector_function(const Actor& actor, const VectorAccesses& accesses) {
    in_hand_ = {.compares_writes = std::exchange(kept_ub_, false)};
    const PipeId id = actor.agent.pipe_id();
    for (const auto& [runs, kind] : {std::pair(&accesses.reads, Read), std::pair(&accesses.writes, Write)}) {
        for (const VectorAccesses::Run& run : *runs) {
            record({actor.agent, actor.epoch, run.site, actor.known}, {isa::Space::UB}, run.address, run.bytes, kind);
        }
    }
    comparison_.vector_function_finished();
    report_conflicts();

    const Findings::Occasion call{id, actor.epoch};
    for (const VectorAccesses::Hazard& hazard : accesses.hazards) {
        findings_.add({"race in a vector function", hazard.store, hazard.load}, {call, call}, hazard.count, [&] {
            return Finding{
                FindingKind::Race,
                Severity::Error,
                fmt::format("a vector function stores {} and then loads them, and the load may come first; put "
                            "mem_bar({}) between the two",
                            describe_bytes(gm_, isa::Space::UB, hazard.address, hazard.bytes),
                            mem_bar_name(hazard.missing)),
                1,
                {finding_site(id, hazard.store, "the store"), finding_site(id, hazard.load, "the load")}};
        });
    }
}

void Races::scalar(const Actor& actor, const ScalarAccess& scalar, std::span<const std::byte> stored) {
    in_hand_ = {.compares_writes = has_values_ && !stored.empty(),
                .past_cache = !scalar.cached || scalar.kind == Atomic,
                .auto_synchronised = scalar.auto_synchronised};
    access(actor, scalar.region(), scalar.kind);
    if (scalar.space == isa::Space::GM && !in_hand_.past_cache) {
        scalar.kind == Write ? lines_.store(actor, scalar.address, scalar.bytes)
                             : lines_.load(actor.agent.pipe_id().core, scalar.address, scalar.bytes);
    }
    comparison_.scalar_accessed(scalar.address, stored);
    report_conflicts();
}

// Of the blocks that take turns on a core, the first and the latest stand for all, so whichever block writes finds
// another's access.
void Races::History::add(const Access& access) {
    bool has_first = false;
    const auto own = std::ranges::find_if(since, [&](const Access& other) {
        if (other.agent.index != access.agent.index || other.kind != access.kind) return false;
        return other.agent.block == access.agent.block || std::exchange(has_first, true);
    });
    (own == since.end() ? since.emplace_back() : *own) = access;
}

// True if that is all there is to do for this access to GM.
bool Races::shelve(const Actor& actor, const isa::Region& region, AccessKind kind) {
    ShelvedReads& shelf = shelves_[gm_.find(region.address)];
    if (shelf.allocation_written || kind == Poll) return false;
    if (kind != Read) {
        shelf.allocation_written = true;
        unshelve(shelf);
        return false;
    }
    // One run is as quickly recorded, but must not overtake those on the shelf.
    if (shelf.reads.empty() && region.extent() == region.bytes) return false;
    shelf.reads.emplace_back(Access{actor.site, actor.epoch, actor.agent, Read}, region);
    if (++shelved_ == kMostShelvedReads) {
        for (auto& [allocation, each] : shelves_) unshelve(each);
    }
    return true;
}

void Races::unshelve(ShelvedReads& shelf) {
    shelved_ -= shelf.reads.size();
    for (const auto& read : std::exchange(shelf.reads, {})) {
        for_each_run(read.second, [&](uint64_t address, uint64_t bytes) {
            memories_[0].update(address, address + bytes,
                                [&](uint64_t, uint64_t, History& history) { history.add(read.first); });
        });
    }
}

void Races::access(const Actor& actor, const isa::Region& region, AccessKind kind) {
    const MemoryId memory(actor.agent.pipe_id().core, region.memory);
    if (kind == Poll && !can_be_polled(memory)) kind = Read;
    if (memory.is_gm() && shelve(actor, region, kind)) return;
    for_each_run(region, [&](uint64_t address, uint64_t bytes) {
        // An atomic copy brings nothing back, so its core learns nothing from it.
        const bool sees_value = kind == Poll || (kind == Atomic && actor.agent.pipe_id().pipe == Pipe::S);
        if (can_be_polled(memory) && sees_value) acquire(actor, memory, address, bytes);
        record(actor, region.memory, address, bytes, kind);
    });
}

// Only what other cores or blocks wrote: a core's own pipes must still use flags.
void Races::acquire(const Actor& actor, MemoryId memory, uint64_t address, uint64_t bytes) {
    memories_[memory.index].for_each(address, address + bytes, [&](uint64_t, uint64_t, const History& history) {
        const Access& write = history.write;
        const bool by_other = write.epoch != 0 && !write.agent.shares_core_with(actor.agent);
        const bool updated = std::ranges::count(history.since, Atomic, &Access::kind) > 0;
        if (history.released && (by_other || updated)) actor.known.learn(*history.released);
        if (by_other && !actor.known.covers(write.agent, write.epoch)) actor.known.learn(write.agent, write.epoch);
    });
}

void Races::record(const Actor& actor, isa::Memory seen, uint64_t address, uint64_t bytes, AccessKind kind) {
    const MemoryId memory(actor.agent.pipe_id().core, seen);
    const Access mine{actor.site, actor.epoch, actor.agent, kind};
    if (listener_ != nullptr) listener_->accessed(actor, {{}, mine, seen, address, bytes}, in_hand_.past_cache);
    const bool may_be_flag = can_be_polled(memory) && (kind == Write || kind == Atomic) && bytes <= kLongestFlagBytes;
    const auto released = may_be_flag ? ordering_.release(actor) : nullptr;

    memories_[memory.index].update(address, address + bytes, [&](uint64_t begin, uint64_t end, History& history) {
        const Conflict place{{}, mine, seen, begin, end - begin};
        if (kind == Write) {
            check_write(actor, place, history);
            history.write = mine;
            history.released = released;
            return;
        }
        check_read_or_update(actor, place, history);
        const Access& write = history.write;
        if (memory.is_gm() && write.epoch != 0 && !same_pipe(write.agent, mine.agent)) {
            lines_.check_read({write.agent.pipe_id(), write.site, write.epoch},
                              {mine.agent.pipe_id(), mine.site, mine.epoch}, in_hand_.past_cache, begin, end - begin);
        }
        if (kind == Poll) return;

        if (released && history.released && actor.agent.pipe_id().pipe != Pipe::S) {
            // Whoever sees the sum has seen every update in it.
            const auto all = std::make_shared<VectorClock>(*history.released);
            all->learn(*released);
            history.released = all;
        } else if (released) {
            history.released = released;
        }
        history.add(mine);
    });
    if (memory.is_gm() && (kind == Write || kind == Atomic)) lines_.written(actor.agent.pipe_id(), address, bytes);
}

void Races::check_read_or_update(const Actor& actor, const Conflict& place, const History& history) {
    const AccessKind kind = place.later.kind;
    const auto races_with = [&](const Access& earlier) { return unordered(actor, earlier, place.memory.space); };
    bool overtakes = false;
    for (const Access& earlier : history.since) {
        const bool conflicts = kind == Atomic ? earlier.kind != Atomic : kind == Read && earlier.kind == Atomic;
        if (!conflicts || !races_with(earlier)) continue;
        note(against(earlier, place));
        overtakes = true;
    }
    if (overtakes || !races_with(history.write)) return;
    // If it follows another core's write of the same values, it gets those in any case.
    const bool follows_rival =
        kind == Read && std::ranges::any_of(history.since, [&](const Access& rival) {
            return rival.kind == Write && !rival.agent.shares_core_with(history.write.agent) && !races_with(rival);
        });
    follows_rival ? comparison_.excuse(against(history.write, place)) : note(against(history.write, place));
}

// Leaves in `since` what later accesses must still be checked against.
void Races::check_write(const Actor& actor, const Conflict& place, History& history) {
    const Access last = history.write;
    auto& since = history.since;
    const bool wrote_them = last.agent == actor.agent && last.epoch == actor.epoch;
    if (wrote_them && actor.agent.pipe_id().pipe != Pipe::S) return;

    const auto races_with = [&](const Access& earlier) { return unordered(actor, earlier, place.memory.space); };
    const auto drop_if = [&](const auto& test) {
        since.erase(std::remove_if(since.begin(), since.end(), test), since.end());
    };
    drop_if(std::not_fn(races_with));
    if (since.empty() && !races_with(last)) return;

    // Where another core has written too, this may only repeat its values, and then no read sees a difference.
    const auto is_other_cores = [&](const Access& access) { return !access.agent.shares_core_with(actor.agent); };
    const auto is_rival = [&](const Access& access) {
        return access.kind == Write && is_other_cores(access) && races_with(access);
    };
    const bool may_repeat = in_hand_.compares_writes && (is_rival(last) || std::ranges::any_of(since, is_rival));
    bool overtakes = false;
    for (const Access& earlier : since) {
        if (earlier.kind == Write) continue;
        const bool excused = may_repeat && earlier.kind == Read && is_other_cores(earlier);
        excused ? comparison_.excuse(against(earlier, place)) : note(against(earlier, place));
        overtakes |= !excused;
    }
    // Ordering it after the read is the cure, and would mostly order it after the write too.
    if (overtakes) return since.clear();

    // Where writes have differed, the memory no longer tells what the older ones wrote.
    if (comparison_.found_unequal(place)) since.clear();
    if (races_with(last)) history.add(last);
    drop_if([&](const Access& earlier) {
        if (earlier.kind != Write) return false;
        const Conflict writes = against(earlier, place);
        const bool compares = in_hand_.compares_writes && noted_like(writes) == nullptr;
        compares ? comparison_.compare(writes, last) : note(writes);
        return !compares || earlier.agent == actor.agent;
    });
}

bool Races::unordered(const Actor& actor, const Access& earlier, isa::Space space) {
    if (earlier.epoch == 0) return false;
    // Blocks have the memories of a core in turn.
    if (space != isa::Space::GM && earlier.agent.block != actor.agent.block) return false;
    if (actor.known.covers(earlier.agent, earlier.epoch)) return false;
    if (same_pipe(earlier.agent, actor.agent) &&
        (earlier.epoch == actor.epoch || pipe_keeps_order(actor.agent.pipe_id().pipe, earlier.kind, space))) {
        return false;
    }
    if (!in_hand_.auto_synchronised || !earlier.agent.shares_core_with(actor.agent)) return true;
    ordering_.synchronise_automatically(actor, earlier.agent, earlier.epoch);
    return false;
}

Conflict* Races::noted_like(const Conflict& conflict) {
    const auto same = std::ranges::find_if(conflicts_, [&](const Conflict& other) { return other.is_like(conflict); });
    return same != conflicts_.end() ? &*same : nullptr;
}

void Races::note(const Conflict& conflict) {
    Conflict* same = noted_like(conflict);
    same != nullptr ? same->grow_by(conflict) : conflicts_.push_back(conflict);
}

void Races::report_conflicts(bool under_unit_flags) {
    for (const Conflict& conflict : conflicts_) {
        const bool adds_to_mmad = conflict.later.kind == Read && conflict.earlier.agent == conflict.later.agent;
        under_unit_flags&& adds_to_mmad ? reports_.unguarded_accumulation(conflict) : reports_.race(conflict);
    }
    conflicts_.clear();
}

}  // namespace davsim::model
