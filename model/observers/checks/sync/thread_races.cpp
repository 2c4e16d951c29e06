#include "model/observers/checks/sync/thread_races.h"

namespace davsim::model {
namespace {

using Distance = ThreadOrder::Distance;

// Whether the two are a flag's own accesses, which are meant to meet in any order.
bool synchronise(const Stamp& one, const Stamp& other) {
    const bool either_reads = one.kind == AccessKind::Read || other.kind == AccessKind::Read;
    const auto [lesser, greater] = std::minmax(one.role, other.role);
    if (either_reads) return greater == Role::Flag && lesser != Role::Data;
    return one.kind != other.kind && lesser == Role::Flag;
}

// Values of up to 31 bits stay distinct.
uint32_t digest_of(uint64_t value) { return (value + ((value >> 31) * 0x9E3779B97F4A7C15 >> 32)) << 1; }

}  // namespace

ThreadRaces::ThreadRaces(uint32_t cores, const GlobalMemory& gm, Findings& findings, Races& pipes)
    : gm_(gm), pipes_(pipes), order_(cores), reports_(gm, order_, findings), cores_(cores) {
    pipes.tell(*this);
}

void ThreadRaces::start(const Actor& actor, const ThreadBlock& block) {
    order_.start(actor, block);
    CoreState& core = cores_[actor.agent.core_index()] = {};
    core.peeks.resize(block.warps());
}

void ThreadRaces::ran(const WarpRan& event) {
    const ThreadOrder::Accessor by = order_.accessor(event.core, event.warp);
    CoreState& core = cores_[event.core.index()];
    core.peeks[event.warp].follow(event.instructions, [&](const isa::Site* load) { reports_.note_peek(load); });
    for (const WarpInstruction& instruction : event.instructions) {
        if (instruction.action == WarpAction::Step) continue;
        if (is_access(instruction.action)) {
            const Moment moment = order_.stamp(by, instruction);
            const ThreadAccess first_lane = moment * isa::kWarpLanes;
            const InHand in_hand{
                by,        core, instruction, base_of({event.core, {instruction.space}}), order_.stamp_of(first_lane),
                first_lane};
            if (instruction.action == WarpAction::Store) {
                core.storers.try_emplace(instruction.site, core.peeks.size()).first->second[event.warp] |=
                    instruction.lanes;
                check<AccessKind::Write>(in_hand);
            } else {
                instruction.action == WarpAction::Load ? check<AccessKind::Read>(in_hand)
                                                       : check<AccessKind::Atomic>(in_hand);
            }
        }
        order_.follow(by, instruction);
    }
}

template <AccessKind kKind>
void ThreadRaces::check(const InHand& in_hand) {
    constexpr ShadowPage::Plane kOwn = kKind == AccessKind::Write  ? ShadowPage::kWrite
                                       : kKind == AccessKind::Read ? ShadowPage::kRead
                                                                   : ShadowPage::kUpdate;
    const WarpInstruction& access = in_hand.instruction;
    const bool is_run = is_one_run(access);
    if (!is_run && access.space == isa::Space::GM) {
        if (kKind == AccessKind::Read && log_gather(in_hand)) return;
        for_each_lane(access.lanes,
                      [&](uint32_t lane) { pages_.at(access.addresses[lane]).prefetch(kOwn, access.addresses[lane]); });
    }
    if (kKind == AccessKind::Read && is_run && fold_read(in_hand)) return;
    const auto visit = [&](Touch touch) {
        ShadowPage& page = pages_.at(touch.place);
        if (kKind != AccessKind::Read && !page.written) note_first_write(in_hand, page, touch.place);
        if (page.call != in_hand.stamp.call || !page.reviewed) review(in_hand, page, touch.place);
        if (page.contested) check_against_pipes(in_hand, touch);
        page.fit(touch.place, touch.bytes);
        const auto [first, last] = page.cells_of(touch.place, touch.bytes);
        for (uint32_t cell = first; cell <= last; ++cell) {
            kKind == AccessKind::Write ? write(in_hand, touch, page, cell)
                                       : read_or_update(in_hand, touch, page, cell, kOwn);
        }
    };
    for_each_lane(access.lanes, [&](uint32_t lane) {
        for_each_piece(in_hand.base + access.addresses[lane], access.bytes,
                       [&](uint64_t place, uint64_t bytes) { visit({lane, place, bytes}); });
    });
}

bool ThreadRaces::fold_read(const InHand& in_hand) {
    const uint64_t place = in_hand.base + in_hand.instruction.addresses[0];
    ShadowPage& page = pages_.at(place);
    if (page.written) return false;
    if (page.call != in_hand.stamp.call || !page.reviewed) review(in_hand, page, place);
    return !page.contested && page.fold_read(place, in_hand.instruction.bytes, in_hand.first_lane);
}

[[gnu::always_inline]] inline void ThreadRaces::read_or_update(const InHand& in_hand, Touch touch, ShadowPage& page,
                                                               uint32_t cell, ShadowPage::Plane own) {
    const bool reads = own == ShadowPage::kRead;
    if (!reads || page.written) {
        const ThreadAccess write = page.get(ShadowPage::kWrite, cell);
        const bool agreed = reads && (page.get(ShadowPage::kValue, cell) & kAgreed) != 0;
        if (!agreed || !has_stored_too(in_hand, touch.lane, write)) check_against(in_hand, touch, write);
        check_against(in_hand, touch, page.get(reads ? ShadowPage::kUpdate : ShadowPage::kRead, cell));
        check_against(in_hand, touch, page.get(reads ? ShadowPage::kOtherUpdate : ShadowPage::kOtherRead, cell));
    }
    const ThreadAccess mine = in_hand.first_lane + touch.lane, latest = std::exchange(page.at(own, cell), mine);
    if (latest == 0 || latest == mine) return;
    ThreadAccess& other = page.at(reads ? ShadowPage::kOtherRead : ShadowPage::kOtherUpdate, cell);
    if (other != 0) {
        const isa::Space space = in_hand.instruction.space;
        const Distance distance = order_.distance(in_hand.by, touch.lane, latest, space);
        if (distance == Distance::Ordered) return;
        if (distance != Distance::Elsewhere && distance < order_.distance(in_hand.by, touch.lane, other, space)) return;
    }
    other = latest;
}

[[gnu::always_inline]] inline void ThreadRaces::write(const InHand& in_hand, Touch touch, ShadowPage& page,
                                                      uint32_t cell) {
    const WarpInstruction& store = in_hand.instruction;
    const ThreadAccess last = std::exchange(page.at(ShadowPage::kWrite, cell), in_hand.first_lane + touch.lane);
    uint32_t& value = page.at(ShadowPage::kValue, cell);
    const uint32_t old = std::exchange(value, digest_of(store.values[touch.lane]));
    if (last != 0) {
        const Distance distance = order_.distance(in_hand.by, touch.lane, last, store.space);
        if ((old & ~kAgreed) == value && (distance != Distance::Ordered || (old & kAgreed) != 0)) {
            value |= kAgreed;
            // Blocks that store the same data have overlapping shares. One value for all is a flag or a fill.
            if (distance == Distance::Elsewhere && !is_uniform(store.lanes, store.values))
                report(in_hand, touch, last, /*equal_values=*/true);
            return;
        }
        // A flag passes from hand to hand, and no fence follows its store.
        const bool takes_over = in_hand.stamp.role == Role::Flag && order_.stamp_of(last).role == Role::Flag &&
                                distance != Distance::InWarp &&
                                ThreadOrder::has_acquired(in_hand.by, last, store.space);
        if (distance != Distance::Ordered && !takes_over) report(in_hand, touch, last);
    }
    for (const auto plane :
         {ShadowPage::kRead, ShadowPage::kOtherRead, ShadowPage::kUpdate, ShadowPage::kOtherUpdate}) {
        if (page.has(plane)) check_against(in_hand, touch, std::exchange(page.at(plane, cell), 0));
    }
}

inline void ThreadRaces::check_against(const InHand& in_hand, Touch touch, ThreadAccess earlier) {
    if (earlier == 0 ||
        order_.distance(in_hand.by, touch.lane, earlier, in_hand.instruction.space) == Distance::Ordered)
        return;
    if (!synchronise(in_hand.stamp, order_.stamp_of(earlier))) report(in_hand, touch, earlier);
}

// Then it reads that value whichever store comes last. Within a block, the thread itself must have stored.
bool ThreadRaces::has_stored_too(const InHand& in_hand, uint32_t lane, ThreadAccess write) const {
    const Stamp& stamp = order_.stamp_of(write);
    const auto storers = in_hand.core.storers.find(stamp.site);
    if (storers == in_hand.core.storers.end()) return false;
    return stamp.call != in_hand.stamp.call || (storers->second[in_hand.by.warp] >> lane & 1) != 0;
}

void ThreadRaces::report(const InHand& in_hand, Touch touch, ThreadAccess earlier, bool equal_values) {
    const ThreadAccess mine = in_hand.first_lane + touch.lane;
    const isa::Space space = in_hand.instruction.space;
    const Conflict conflict{
        order_.as_whole_call(earlier), order_.as_whole_call(mine), {space}, touch.place - in_hand.base, touch.bytes};
    const bool updates = conflict.earlier.kind == AccessKind::Atomic || conflict.later.kind == AccessKind::Atomic;
    reports_.add(
        {conflict, earlier, mine, equal_values, !updates && ThreadOrder::has_acquired(in_hand.by, earlier, space)});
}

}  // namespace davsim::model
