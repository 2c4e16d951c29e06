// Where ThreadRaces and Races meet. To other pipes, a call's threads are one instruction of V.
#include "model/observers/checks/sync/thread_races.h"

namespace davsim::model {

void Races::tell(Listener& listener) {
    listener_ = &listener;
    histories_.keep_up_to_date();
}

bool Races::has_accesses(MemoryId memory, uint64_t address, uint64_t bytes) {
    return histories_.any_in(memory, address, address + bytes);
}

bool Races::concern_threads(const Actor& call, MemoryId memory, uint64_t address, uint64_t bytes) {
    in_hand_ = {};
    const auto concerns = [&](const Access& access) {
        const bool may_be_cached = memory.is_gm() && access.epoch != 0 && access.agent.pipe_id().pipe == isa::Pipe::S;
        return may_be_cached || unordered(call, access, memory.space);
    };
    bool found = false;
    histories_.for_each(memory, address, address + bytes, [&](uint64_t, uint64_t, const History& history) {
        found = found || concerns(history.write) || std::ranges::any_of(history.since, concerns);
    });
    return found;
}

Races::Accesses Races::thread_access(const Actor& thread, const isa::Region& region, AccessKind kind) {
    in_hand_ = {};
    const PipeId id = thread.agent.pipe_id();
    const MemoryId memory(id.core, region.memory);
    if (kind == AccessKind::Poll && memory.is_gm()) acquire(thread, memory, region.address, region.bytes);
    if (kind == AccessKind::Poll) kind = AccessKind::Read;

    Accesses unordered_ones;
    const auto check = [&](const Access& earlier) {
        const bool conflicts = kind == AccessKind::Write || earlier.kind != kind;
        if (conflicts && unordered(thread, earlier, memory.space)) unordered_ones.push_back(earlier);
    };
    const auto check_all = [&](uint64_t begin, uint64_t end, const History& history) {
        const Access& write = history.write;
        check(write);
        std::ranges::for_each(history.since, check);
        if (memory.is_gm() && kind != AccessKind::Write && write.epoch != 0)
            lines_.check_read({write.agent.pipe_id(), write.site, write.epoch}, {id, thread.site, thread.epoch}, true,
                              begin, end - begin);
    };
    histories_.for_each(memory, region.address, region.address + region.bytes, check_all);
    if (!memory.is_gm()) return unordered_ones;
    // Most updates ignore what they find, so it does not order the update itself.
    if (kind == AccessKind::Atomic && unordered_ones.empty()) acquire(thread, memory, region.address, region.bytes);
    if (kind != AccessKind::Read) lines_.written(id, region.address, region.bytes);
    return unordered_ones;
}

void Races::replayed_threads(const Actor& call, std::span<const ThreadReach> reaches) {
    in_hand_ = {};
    for (const ThreadReach& reach : reaches)
        access(call, {{reach.space}, reach.begin, reach.end - reach.begin}, reach.kind);
    report_conflicts();
}

bool ThreadRaces::log_gather(const InHand& in_hand) {
    const Hull hull(in_hand.instruction);
    const GlobalMemory::Allocation& holder = *gm_.find(hull.begin);
    if (!GatherLog::suits(holder) || !holder.holds(hull.begin, hull.end - hull.begin)) return false;
    if (hull.end - hull.begin <= kPageBytes || pipes_.is_written(holder)) return false;
    GatherLog& log = gathers_.try_emplace(&holder, holder).first->second;
    if (!log.has_room()) return false;
    log.add(in_hand.first_lane, in_hand.instruction);
    return true;
}

// What ordered them is no longer known, so a cell keeps reads of two blocks if it can, and otherwise the latest.
void ThreadRaces::enter_gathers(uint64_t address) {
    if (gathers_.empty()) return;
    const auto log = gathers_.extract(gm_.find(address));
    if (log.empty()) return;
    const auto agent_of = [&](ThreadAccess access) { return order_.as_whole_call(access).agent; };
    log.mapped().for_each([&](ThreadAccess read, uint64_t begin, uint64_t length) {
        for_each_piece(begin, length, [&](uint64_t place, uint64_t bytes) {
            ShadowPage& page = pages_.at(place);
            page.call = order_.stamp_of(read).call;
            page.shared = page.has_pipes = true;
            page.reviewed = false;
            page.fit(place, bytes);
            const auto [first, last] = page.cells_of(place, bytes);
            for (uint32_t cell = first; cell <= last; ++cell) {
                ThreadAccess& latest = page.at(ShadowPage::kRead, cell);
                const ThreadAccess older = std::min(latest, read);
                latest = std::max(latest, read);
                if (older == 0) continue;
                ThreadAccess& other = page.at(ShadowPage::kOtherRead, cell);
                if (other == 0 || agent_of(other) == agent_of(latest)) other = older;
            }
        });
    });
}

void ThreadRaces::review(const InHand& in_hand, ShadowPage& page, uint64_t place) {
    const uint32_t call = in_hand.stamp.call, last = std::exchange(page.call, call);
    page.reviewed = true;
    // The usual case in a gather.
    if (page.shared && !page.has_pipes) return;

    const Actor actor = order_.actor_of(in_hand.by);
    const MemoryId memory(actor.agent.pipe_id().core, {in_hand.instruction.space});
    const uint64_t address = (place - in_hand.base) / kPageBytes * kPageBytes;
    if (last == 0) page.has_pipes = pipes_.has_accesses(memory, address, kPageBytes);
    page.shared |= last != 0 && memory.is_gm() && order_.agent_of(last) != actor.agent;
    page.contested = page.has_pipes && pipes_.concern_threads(actor, memory, address, kPageBytes);
}

// The reads of copies may have been on the shelf so far.
void ThreadRaces::note_first_write(const InHand& in_hand, ShadowPage& page, uint64_t place) {
    page.written = true;
    if (in_hand.instruction.space != isa::Space::GM) return;
    enter_gathers(place);
    pipes_.threads_write_to(place);
    const MemoryId memory(order_.agent_of(in_hand.stamp.call).pipe_id().core, {isa::Space::GM});
    page.has_pipes = pipes_.has_accesses(memory, place / kPageBytes * kPageBytes, kPageBytes);
    page.reviewed = false;
}

void ThreadRaces::check_against_pipes(const InHand& in_hand, Touch touch) {
    const Stamp& stamp = in_hand.stamp;
    const bool polls = stamp.kind == AccessKind::Read && stamp.role == Role::Flag;
    const isa::Region region{{in_hand.instruction.space}, touch.place - in_hand.base, touch.bytes};
    const ThreadAccess mine = in_hand.first_lane + touch.lane;
    Actor actor = order_.actor_of(in_hand.by);
    actor.site = stamp.site;
    for (const Conflict::Access& earlier : pipes_.thread_access(actor, region, polls ? AccessKind::Poll : stamp.kind)) {
        if (order_.has_heard_of(in_hand.by, earlier)) continue;
        reports_.add({{earlier, order_.as_whole_call(mine), region.memory, region.address, region.bytes}, 0, mine});
    }
}

void ThreadRaces::accessed(const Actor& actor, const Conflict& place, bool past_cache) {
    const MemoryId memory = place.memory_id();
    if (!memory.is_gm() && memory.space != isa::Space::UB) return;
    if (memory.is_gm() && place.later.kind != AccessKind::Read) enter_gathers(place.address);
    const uint64_t base = base_of(memory);
    const bool is_scalar_in_gm = memory.is_gm() && actor.agent.pipe_id().pipe == isa::Pipe::S;
    for_each_piece(base + place.address, place.bytes, [&](uint64_t begin, uint64_t bytes) {
        ShadowPage& page = pages_.at(begin);
        if (page.call == 0) return;
        page.has_pipes = true;
        page.reviewed = false;
        if (place.later.kind == AccessKind::Read && !page.written) return;
        const Agent agent = order_.agent_of(page.call);
        const bool follows = agent == actor.agent || actor.known.covers(agent, order_.epoch_of(page.call));
        if (follows && !page.shared && !is_scalar_in_gm) return;
        check_pipe(actor, {{}, place.later, place.memory, begin - base, bytes}, past_cache, page, begin);
    });
}

void ThreadRaces::check_pipe(const Actor& actor, const Conflict& place, bool past_cache, ShadowPage& page,
                             uint64_t begin) {
    using enum ShadowPage::Plane;
    const AccessKind kind = place.later.kind;
    const PipeId id = actor.agent.pipe_id();
    const bool in_gm = place.memory.space == isa::Space::GM;
    page.unfold();
    const auto [first, last] = page.cells_of(begin, place.bytes);
    for (const ShadowPage::Plane plane : {kWrite, kUpdate, kOtherUpdate, kRead, kOtherRead}) {
        Moment checked = 0;
        for (uint32_t cell = first; cell <= last && page.has(plane); ++cell) {
            const ThreadAccess thread = page.get(plane, cell);
            if (thread == 0 || std::exchange(checked, thread / isa::kWarpLanes) == thread / isa::kWarpLanes) continue;
            const Conflict::Access earlier = order_.as_whole_call(thread);
            const bool reads = earlier.kind == AccessKind::Read;
            const bool is_flag = order_.stamp_of(thread).role == Role::Flag;
            const bool sees_value = kind == AccessKind::Poll || (kind == AccessKind::Atomic && id.pipe == isa::Pipe::S);
            if (sees_value && !reads && is_flag) actor.known.learn(order_.released());
            if (kind == AccessKind::Poll || (kind == earlier.kind && plane != kWrite)) continue;
            // A thread may poll what another core writes.
            if (reads && is_flag && !earlier.agent.shares_core_with(actor.agent)) continue;

            const uint64_t from =
                std::max(place.address, place.address / kPageBytes * kPageBytes + cell * page.cell_bytes());
            const uint64_t bytes = std::min<uint64_t>(page.cell_bytes(), place.address + place.bytes - from);
            if (pipes_.unordered(actor, earlier, place.memory.space)) {
                reports_.add({{earlier, place.later, place.memory, from, bytes}, thread, 0});
            } else if (in_gm && kind == AccessKind::Read && id.pipe == isa::Pipe::S) {
                pipes_.cached_lines().check_read({earlier.agent.pipe_id(), earlier.site}, {id, actor.site}, past_cache,
                                                 from, bytes);
            }
        }
    }
}

void ThreadRaces::scalar_access(CoreId core, const ScalarAccess& access) {
    constexpr size_t kMostReadsInRound = 8;
    if (!order_.runs_on(core) || access.space != isa::Space::UB || access.auto_synchronised) return;
    auto& reads = cores_[core.index()].scalar_reads;
    if (access.kind == AccessKind::Write || reads.size() == kMostReadsInRound) reads.clear();
    if (access.kind == AccessKind::Write) return;
    const std::pair read(access.site, access.address);
    if (access.kind == AccessKind::Poll || std::ranges::count(reads, read) > 0) reports_.note_mailbox();
    reads.push_back(read);
}

}  // namespace davsim::model
