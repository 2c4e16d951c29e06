#include "model/observers/checks/races.h"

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

bool same_pipe(Agent one, Agent other) {
    return one.core_index() == other.core_index() && one.pipe_id().pipe == other.pipe_id().pipe;
}

std::string remedy(PipeId first, PipeId second, bool both_write) {
    const std::string_view from = name_of(first.pipe), to = name_of(second.pipe);
    if (first.core.index() != second.core.index()) {
        return fmt::format(
            "{}order the cores with a cross-core flag: it must be set on the pipe of one access and waited for on the "
            "pipe of the other, since a wait holds back no pipe but its own",
            both_write ? "give each core its own bytes, or " : "");
    }
    if (first.pipe == second.pipe) return fmt::format("put pipe_barrier(PIPE_{}) between them", from);
    const bool scalar = first.pipe == Pipe::S || second.pipe == Pipe::S;
    return fmt::format("put set_flag and wait_flag(PIPE_{}, PIPE_{}, id) between them{}", from, to,
                       scalar ? "; automatic synchronisation covers only tensor accessors on a vector core, and only "
                                "while --cce-auto-sync is on"
                              : "");
}

const char* name_of(isa::Barrier barrier) {
    if (barrier.earlier == isa::kScalarStore) return "ST_VLD";
    return barrier.later == isa::kScalarLoad ? "VST_LD" : "VST_VLD";
}

}  // namespace

Races::Races(uint32_t clusters, uint32_t line_bytes, const GlobalMemory& gm, Ordering& ordering, Findings& findings)
    : gm_(gm),
      ordering_(ordering),
      findings_(findings),
      lines_(line_bytes, gm, findings),
      memories_(size_t{clusters} * MemoryId::kPerCluster) {}

void Races::operation(const Actor& actor, const isa::Operation& operation, bool polls) {
    for (const isa::Region& region : operation.footprint.reads) access(actor, region, polls ? Poll : Read);
    for (const isa::Region& region : operation.footprint.writes)
        access(actor, region, operation.atomic ? Atomic : Write);
    report_conflicts();
}

void Races::vector_function(const Actor& actor, const VectorAccesses& accesses) {
    const PipeId id = actor.agent.pipe_id();
    const MemoryId ub(id.core, {isa::Space::UB});
    for (const auto& [runs, kind] : {std::pair(&accesses.reads, Read), std::pair(&accesses.writes, Write)}) {
        for (const VectorAccesses::Run& run : *runs) {
            record({actor.agent, actor.epoch, run.site, actor.known}, ub, run.address, run.bytes, kind);
        }
    }
    report_conflicts();

    for (const VectorAccesses::Hazard& hazard : accesses.hazards) {
        findings_.add({"race in a vector function", hazard.store, hazard.load}, hazard.count, [&] {
            return Finding{
                FindingKind::Race,
                Severity::Error,
                fmt::format("a vector function stores {} and then loads them, and the load may come first; put "
                            "mem_bar({}) between the two",
                            describe_bytes(gm_, isa::Space::UB, hazard.address, hazard.bytes), name_of(hazard.missing)),
                1,
                {finding_site(id, hazard.store, "the store"), finding_site(id, hazard.load, "the load")}};
        });
    }
}

void Races::scalar(const Actor& actor, const isa::Region& region, AccessKind kind, bool auto_synchronised,
                   bool cached) {
    past_cache_ = !cached || kind == Atomic;
    access(actor, region, kind);
    if (region.memory.space == isa::Space::GM && !past_cache_) {
        kind == Write ? lines_.store(actor, region.address, region.bytes)
                      : lines_.load(actor.agent.pipe_id().core, region.address, region.bytes);
    }
    if (auto_synchronised) {
        std::erase_if(conflicts_, [&](const Conflict& conflict) {
            if (conflict.earlier.agent.core_index() != actor.agent.core_index()) return false;
            ordering_.synchronise_automatically(actor, conflict.earlier.agent, conflict.earlier.epoch);
            return true;
        });
    }
    report_conflicts();
}

void Races::History::add(const Access& read_or_update) {
    const auto own = std::ranges::find_if(since, [&](const Access& other) {
        return other.agent == read_or_update.agent && other.kind == read_or_update.kind;
    });
    (own == since.end() ? since.emplace_back() : *own) = read_or_update;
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
    if (kind == Poll && !memory.is_gm()) kind = Read;
    if (memory.is_gm() && shelve(actor, region, kind)) return;
    for_each_run(region, [&](uint64_t address, uint64_t bytes) {
        // An atomic copy brings nothing back, so its core learns nothing from it.
        const bool sees_value = kind == Poll || (kind == Atomic && actor.agent.pipe_id().pipe == Pipe::S);
        if (memory.is_gm() && sees_value) acquire(actor, address, bytes);
        record(actor, memory, address, bytes, kind);
    });
}

// Only what other cores wrote: a core's own pipes must still use flags.
void Races::acquire(const Actor& actor, uint64_t address, uint64_t bytes) {
    memories_[0].for_each(address, address + bytes, [&](uint64_t, uint64_t, const History& history) {
        const Access& write = history.write;
        const bool by_other = write.epoch != 0 && write.agent.core_index() != actor.agent.core_index();
        const bool updated = std::ranges::count(history.since, Atomic, &Access::kind) > 0;
        if (history.released && (by_other || updated)) actor.known.learn(*history.released);
        if (by_other && !actor.known.covers(write.agent, write.epoch)) actor.known.learn(write.agent, write.epoch);
    });
}

void Races::record(const Actor& actor, MemoryId memory, uint64_t address, uint64_t bytes, AccessKind kind) {
    const Access mine{actor.site, actor.epoch, actor.agent, kind};
    const bool may_be_flag = memory.is_gm() && (kind == Write || kind == Atomic) && bytes <= kLongestFlagBytes;
    const auto released = may_be_flag ? ordering_.release(actor) : nullptr;

    memories_[memory.index].update(address, address + bytes, [&](uint64_t begin, uint64_t end, History& history) {
        const auto races_with = [&](const Access& earlier) {
            return note_if_unordered(actor, {earlier, mine, memory.space, begin, end - begin});
        };
        bool overtakes_read = false;
        for (const Access& earlier : history.since) {
            if (kind != Poll && earlier.kind != kind) overtakes_read |= races_with(earlier);
        }
        // Ordering it after the read is the cure, and would mostly order it after the write too.
        const Access& write = history.write;
        if (write.epoch != 0 && !overtakes_read) races_with(write);
        if (memory.is_gm() && kind != Write && write.epoch != 0 && !same_pipe(write.agent, mine.agent)) {
            lines_.check_read({write.agent.pipe_id(), write.site}, {mine.agent.pipe_id(), mine.site}, past_cache_,
                              begin, end - begin);
        }
        if (kind == Poll) return;

        if (kind == Write) {
            history = {mine, {}, released};
            return;
        }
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

bool Races::note_if_unordered(const Actor& actor, const Conflict& conflict) {
    const Access& earlier = conflict.earlier;
    if (actor.known.covers(earlier.agent, earlier.epoch)) return false;
    if (same_pipe(earlier.agent, actor.agent) &&
        (earlier.epoch == actor.epoch || pipe_keeps_order(actor.agent.pipe_id().pipe, earlier.kind, conflict.space))) {
        return false;
    }
    const auto same = std::ranges::find_if(conflicts_, [&](const Conflict& other) {
        return other.earlier.site == earlier.site && other.later.site == conflict.later.site;
    });
    if (same == conflicts_.end()) {
        conflicts_.push_back(conflict);
    } else if (same->address + same->bytes == conflict.address) {
        same->bytes += conflict.bytes;
    }
    return true;
}

void Races::report_conflicts() {
    for (Conflict& conflict : conflicts_) {
        // On one core the author thinks in program order, whichever access happened to come first.
        const bool one_core = conflict.earlier.agent.core_index() == conflict.later.agent.core_index();
        const bool swapped = one_core ? conflict.earlier.epoch > conflict.later.epoch
                                      : conflict.earlier.kind == Read && conflict.later.kind != Read;
        if (swapped) std::swap(conflict.earlier, conflict.later);
        findings_.add({one_core ? "race" : "race between cores", conflict.earlier.site, conflict.later.site}, 1, [&] {
            const auto party = [](const Access& access) {
                return Race::Party{access.agent.pipe_id(), access.site, access.kind};
            };
            found_.push_back({party(conflict.earlier), party(conflict.later), conflict.space});
            return describe(conflict);
        });
    }
    conflicts_.clear();
}

Finding Races::describe(const Conflict& conflict) const {
    const PipeId first = conflict.earlier.agent.pipe_id(), second = conflict.later.agent.pipe_id();
    const bool one_core = first.core.index() == second.core.index();
    const auto who = [&](PipeId id) {
        return one_core ? std::string(name_of(id.pipe)) : fmt::format("{} of {}", name_of(id.pipe), id.core.name());
    };
    const char *first_verb = verb_of(conflict.earlier.kind), *second_verb = verb_of(conflict.later.kind);
    const bool both_write = conflict.earlier.kind == Write && conflict.later.kind == Write;
    return {FindingKind::Race,
            Severity::Error,
            fmt::format("{} {} {}, {} {} them{}, and nothing orders the two; {}", who(first), first_verb,
                        describe_bytes(gm_, conflict.space, conflict.address, conflict.bytes), who(second), second_verb,
                        both_write ? " too" : "", remedy(first, second, both_write)),
            1,
            {finding_site(first, conflict.earlier.site, first_verb),
             finding_site(second, conflict.later.site, second_verb)}};
}

}  // namespace davsim::model
