#include "model/observers/checks/sync/races.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "model/base/chip/runs.h"
#include "model/observers/checks/run_shape.h"

namespace davsim::model {
namespace {

using isa::Pipe;
using enum AccessKind;

// A longer write is data. Whoever polls it is ordered after that write, and learns nothing else from it.
constexpr uint64_t kLongestFlagBytes = 4096;
constexpr uint64_t kLeastRunsToShelve = 16;
// The histories of a column lie too far apart for the host to foresee them.
constexpr uint64_t kRunsToPrefetch = 8;

// Whether hardware keeps two conflicting accesses of one pipe in order. See also Ordering::operation_checked.
bool pipe_keeps_order(Pipe pipe, AccessKind earlier, isa::Space space) {
    if (pipe == Pipe::FIX) return earlier == Read || space == isa::Space::FixpipeBuffer;
    return pipe == Pipe::S || pipe == Pipe::V || pipe == Pipe::MTE1;
}

bool can_be_polled(MemoryId memory) { return memory.is_gm() || memory.space == isa::Space::SSBuffer; }

bool writes(AccessKind kind) { return kind == Write || kind == Atomic; }

// An atomic copy brings nothing back, so its core learns nothing from it.
bool sees_value(const Conflict::Access& access) {
    return access.kind == Poll || (access.kind == Atomic && access.agent.pipe() == Pipe::S);
}

bool same_pipe(Agent one, Agent other) { return one.shares_core_with(other) && one.pipe() == other.pipe(); }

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
      ub_bytes_(context.settings.memory_bytes.at(isa::Space::UB)),
      reports_(gm_, findings_),
      comparison_(context.cores(), reports_),
      lines_(context.cores(), context.settings.scalar.cache_line_bytes, gm_, findings_),
      histories_(context.settings.clusters) {}

void Races::operation(const Actor& actor, const isa::Operation& operation, bool polls) {
    in_hand_ = {.compares_writes = has_values_};
    for (const isa::Region& region : operation.footprint.reads) access(actor, region, polls ? Poll : Read);
    // A finding tells the parts apart, so they count as one only where there is none.
    const AccessKind write = operation.atomic ? Atomic : Write;
    if (const auto whole = joined(operation.footprint.writes); whole && is_clear_on_chip(actor, *whole, write)) {
        access(actor, *whole, write);
    } else {
        for (const isa::Region& region : operation.footprint.writes) access(actor, region, write);
    }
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
        histories_.for_each({core, {isa::Space::UB}}, region.address,
                            std::min(region.address + region.extent(), ub_bytes_), keep_if_contested);
    }
}

void Races::vector_function(const Actor& actor, const VectorAccesses& accesses) {
    in_hand_ = {.compares_writes = std::exchange(kept_ub_, false)};
    const PipeId id = actor.agent.pipe_id();
    for (const auto& [runs, kind] : {std::pair(&accesses.reads, Read), std::pair(&accesses.writes, Write)}) {
        for (const VectorAccesses::Run& run : *runs) {
            access({actor.agent, actor.epoch, run.site, actor.known}, run.region(), kind);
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

void Races::access(const Actor& actor, const isa::Region& region, AccessKind kind) {
    const MemoryId memory(actor.agent.pipe_id().core, region.memory);
    if (kind == Poll && !can_be_polled(memory)) kind = Read;
    Touch touch{actor, {actor.site, actor.epoch, actor.agent, kind}};
    const bool is_put_off = memory.is_gm() ? put_off_in_gm(touch, region) : put_off_on_chip(touch, memory, region);
    if (!is_put_off) record(touch, memory, region);
}

bool Races::put_off_in_gm(Touch& touch, const isa::Region& region) {
    const Access& mine = touch.access;
    const GlobalMemory::Allocation& holder = *gm_.find(region.address);
    if (writes(mine.kind)) histories_.note_write(holder);
    if (mine.kind == Read && histories_.shelve_in_gm(holder, mine, region)) return true;

    touch.may_be_cached =
        mine.agent.pipe() == Pipe::S || lines_.any_in(region.address, region.address + region.extent());
    const auto enter_if_clear = [&](History& history) {
        if (may_race(touch.actor, mine.kind, history, isa::Space::GM)) return false;
        const uint64_t bytes = shape_of(region).bytes;
        keep(touch, bytes <= kLongestFlagBytes);
        enter(touch, {{}, mine, region.memory, region.address, bytes}, history);
        return true;
    };
    if (!touch.may_be_cached && mine.kind != Poll && histories_.update_strip(holder, region, enter_if_clear))
        return true;
    histories_.enter_strips(holder);
    return false;
}

bool Races::put_off_on_chip(const Touch& touch, MemoryId memory, const isa::Region& region) {
    const Access& mine = touch.access;
    if (mine.kind == Write) histories_.drop_overwritten_reads(memory, region, mine.agent, touch.actor.known);
    if (mine.kind == Read && shape_of(region).count >= kLeastRunsToShelve &&
        is_clear_on_chip(touch.actor, region, Read)) {
        histories_.shelve_on_chip(memory, mine, region);
        return true;
    }
    histories_.unshelve(memory, region);
    return false;
}

bool Races::may_race(const Actor& actor, AccessKind kind, const History& history, isa::Space space) {
    const auto races_with = [&](const Access& earlier) {
        return (kind == Write || earlier.kind != kind) && unordered(actor, earlier, space);
    };
    return races_with(history.write) || std::ranges::any_of(history.since, races_with);
}

// Whether nothing from its first byte to its last can race with it.
bool Races::is_clear_on_chip(const Actor& actor, const isa::Region& region, AccessKind kind) {
    const MemoryId memory(actor.agent.pipe_id().core, region.memory);
    if (can_be_polled(memory) || histories_.is_up_to_date()) return false;
    if (kind == Write) histories_.drop_overwritten_reads(memory, region, actor.agent, actor.known);
    if (kind != Read) histories_.unshelve(memory, region);
    bool is_clear = true;
    histories_.for_each(memory, region.address, region.address + region.extent(),
                        [&](uint64_t, uint64_t, const History& history) {
                            is_clear = is_clear && !may_race(actor, kind, history, memory.space);
                        });
    return is_clear;
}

// Only what other cores or blocks wrote: a core's own pipes must still use flags.
void Races::acquire(const Actor& actor, MemoryId memory, uint64_t address, uint64_t bytes) {
    histories_.for_each(memory, address, address + bytes, [&](uint64_t, uint64_t, const History& history) {
        const KeptAccess& write = history.write;
        const bool by_other = write.epoch != 0 && !write.agent.shares_core_with(actor.agent);
        const bool updated = std::ranges::count(history.since, Atomic, &Access::kind) > 0;
        const auto released = by_other || updated ? histories_.accesses().released_by(write) : std::nullopt;
        if (released) actor.known.learn(*released);
        if (by_other && !actor.known.covers(write.agent, write.epoch)) actor.known.learn(write.agent, write.epoch);
    });
}

void Races::record(Touch& touch, MemoryId memory, const isa::Region& region) {
    const Actor& actor = touch.actor;
    const Access& mine = touch.access;
    const bool acquires = can_be_polled(memory) && sees_value(mine);
    const uint64_t reach = kRunsToPrefetch * shape_of(region).stride, end = region.address + region.extent();

    Histories::Update update(histories_, memory);
    for_each_run(region, [&](uint64_t address, uint64_t bytes) {
        if (acquires) acquire(actor, memory, address, bytes);
        if (listener_ != nullptr)
            listener_->accessed(actor, {{}, mine, region.memory, address, bytes}, in_hand_.past_cache);
        // Only now, since it hands on what it has just learnt.
        if (touch.kept.series == 0) keep(touch, can_be_polled(memory) && bytes <= kLongestFlagBytes);
        if (reach != 0 && address + reach < end) update.prefetch(address + reach);
        update.apply(address, bytes, [&](uint64_t from, uint64_t to, History& history) {
            return enter(touch, {{}, mine, region.memory, from, to - from}, history);
        });
        if (touch.may_be_cached && writes(mine.kind)) lines_.written(actor.agent.pipe_id(), address, bytes);
    });
}

void Races::keep(Touch& touch, bool may_be_flag) {
    const AccessKind kind = touch.access.kind;
    if (may_be_flag && writes(kind)) touch.released = ordering_.release(touch.actor);
    touch.kept = histories_.accesses().keep(touch.access, kind == Write && touch.released ? &*touch.released : nullptr);
}

bool Races::enter(const Touch& touch, const Conflict& place, History& history) {
    const Actor& actor = touch.actor;
    if (place.later.kind == Write) {
        const bool is_clear = check_write(actor, place, history);
        history.write = touch.kept;
        return is_clear;
    }
    bool is_clear = check_read_or_update(actor, place, history);
    KeptAccess& write = history.write;
    if (touch.may_be_cached && write.epoch != 0 && !same_pipe(write.agent, actor.agent)) {
        lines_.check_read({write.agent.pipe_id(), write.site, write.epoch},
                          {actor.agent.pipe_id(), actor.site, actor.epoch}, in_hand_.past_cache, place.address,
                          place.bytes);
        is_clear = false;
    }
    if (touch.released) {
        // Whoever sees the sum has seen every update in it.
        AccessTable& accesses = histories_.accesses();
        auto all = actor.agent.pipe() != Pipe::S ? accesses.released_by(write) : std::nullopt;
        if (all) all->learn(*touch.released);
        write = accesses.with_release(write, all ? *all : *touch.released);
    }
    if (place.later.kind != Poll) history.add(touch.kept);
    return is_clear;
}

bool Races::check_read_or_update(const Actor& actor, const Conflict& place, const History& history) {
    const AccessKind kind = place.later.kind;
    const auto races_with = [&](const Access& earlier) { return unordered(actor, earlier, place.memory.space); };
    bool overtakes = false;
    for (const Access& earlier : history.since) {
        const bool conflicts = kind == Atomic ? earlier.kind != Atomic : kind == Read && earlier.kind == Atomic;
        if (!conflicts || !races_with(earlier)) continue;
        note(against(earlier, place));
        overtakes = true;
    }
    if (overtakes || !races_with(history.write)) return !overtakes;
    // If it follows another core's write of the same values, it gets those in any case.
    const bool follows_rival =
        kind == Read && std::ranges::any_of(history.since, [&](const Access& rival) {
            return rival.kind == Write && !rival.agent.shares_core_with(history.write.agent) && !races_with(rival);
        });
    follows_rival ? comparison_.excuse(against(history.write, place)) : note(against(history.write, place));
    return false;
}

// Leaves in `since` what later accesses must still be checked against.
bool Races::check_write(const Actor& actor, const Conflict& place, History& history) {
    const KeptAccess last = history.write;
    auto& since = history.since;
    const bool wrote_them = last.agent == actor.agent && last.epoch == actor.epoch;
    if (wrote_them && actor.agent.pipe() != Pipe::S) return true;

    const auto races_with = [&](const Access& earlier) { return unordered(actor, earlier, place.memory.space); };
    const auto drop_if = [&](const auto& test) {
        since.erase(std::remove_if(since.begin(), since.end(), test), since.end());
    };
    drop_if(std::not_fn(races_with));
    if (since.empty() && !races_with(last)) return true;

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
    if (overtakes) {
        since.clear();
        return false;
    }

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
    return false;
}

bool Races::unordered(const Actor& actor, const Access& earlier, isa::Space space) {
    if (earlier.epoch == 0) return false;
    // Blocks have the memories of a core in turn.
    if (space != isa::Space::GM && earlier.agent.block != actor.agent.block) return false;
    if (actor.known.covers(earlier.agent, earlier.epoch)) return false;
    if (same_pipe(earlier.agent, actor.agent) &&
        (earlier.epoch == actor.epoch || pipe_keeps_order(actor.agent.pipe(), earlier.kind, space))) {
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
