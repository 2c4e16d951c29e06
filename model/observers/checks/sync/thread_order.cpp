#include "model/observers/checks/sync/thread_order.h"

#include "isa/base/fault.h"
#include "model/hardware/simt/trace.h"

namespace davsim::model {

void ThreadOrder::start(const Actor& actor, const ThreadBlock& block) {
    Running& running = running_[actor.agent.core_index()];
    running = {static_cast<uint32_t>(calls_.size()), &actor.known, now()};
    running.warps.resize(block.warps());
    calls_.push_back({actor.agent, actor.epoch, block.size, block.index, block.grid});
}

void ThreadOrder::end(CoreId core) {
    Running& running = running_[core.index()];
    if (std::ranges::any_of(running.warps, [](const Warp& warp) { return warp.acquired[kDevice] != 0; }))
        running.known->learn(released_);
    running.call = 0;
}

void ThreadOrder::release_barrier(CoreId core) {
    Running& running = running_[core.index()];
    running.barrier = now();
    for (const Scope scope : {kBlock, kDevice}) {
        Moment fenced = 0, acquired = 0;
        for (const Warp& warp : running.warps) {
            fenced = std::max(fenced, warp.fenced[scope]);
            acquired = std::max(acquired, warp.acquired[scope]);
        }
        for (Warp& warp : running.warps) {
            warp.fenced_for_all[scope] = fenced;
            warp.acquired[scope] = acquired;
        }
    }
}

Role ThreadOrder::role_of(Accessor by, const WarpInstruction& access) const {
    if (access.action == WarpAction::Atomic) return Role::Flag;
    const bool is_flag = access.action == WarpAction::Load
                             ? is_volatile(access) && is_uniform(access.lanes, access.addresses)
                             : by.running.has_fenced &&
                                   (by.running.warps[by.warp].fenced[kBlock] != 0 || std::has_single_bit(access.lanes));
    if (is_flag) return Role::Flag;
    return is_volatile(access) ? Role::Volatile : Role::Data;
}

// These lanes go on only once their warp has done all that comes before.
void ThreadOrder::meet(Warp& warp, LaneMask lanes) const {
    warp.meeting = now();
    for_each_lane(lanes, [&](uint32_t lane) { warp.met[lane] = warp.meeting; });
}

Moment ThreadOrder::stamp(Accessor by, const WarpInstruction& access) {
    Warp& warp = by.running.warps[by.warp];
    if ((access.flags & isa::kAccessVolatile) != 0) meet(warp, access.lanes);
    const Stamp wanted{access.site, by.running.call, static_cast<uint8_t>(by.warp), kind_of(access.action),
                       role_of(by, access)};
    // A poll would otherwise take a stamp at each try.
    const bool may_poll = wanted.kind == AccessKind::Read && is_volatile(access);
    const Moment earliest = std::max(by.running.barrier, may_poll ? warp.fenced[kBlock] : warp.meeting);
    for (const Moment moment : warp.recent) {
        if (moment < earliest) continue;
        const Stamp& old = stamps_[moment];
        if (old.site == wanted.site && old.kind == wanted.kind && old.role == wanted.role) return moment;
    }
    if (now() == UINT32_MAX / isa::kWarpLanes) {
        throw isa::Fault(isa::FaultKind::Unsupported,
                         "the launch's warps make more accesses than the check of races can tell apart; use smaller "
                         "data, or leave race out of --checks");
    }
    stamps_.push_back(wanted);
    return warp.recent[warp.next_recent++ % warp.recent.size()] = now() - 1;
}

void ThreadOrder::follow(Accessor by, const WarpInstruction& instruction) {
    using enum WarpAction;
    Warp& warp = by.running.warps[by.warp];
    const WarpAction action = instruction.action;
    const bool fences = action == BlockFence || action == DeviceFence;
    if (fences || action == Exchange) meet(warp, instruction.lanes);
    if (fences) {
        by.running.has_fenced = true;
        for (const Scope scope : {kBlock, action == DeviceFence ? kDevice : kBlock}) {
            warp.fenced[scope] = now();
            warp.fenced_for_all[scope] = std::max(warp.fenced_for_all[scope], by.running.barrier);
        }
    }
    const bool sees_value =
        action == Atomic ? (instruction.flags & kAccessPosted) == 0 : action == Load && is_volatile(instruction);
    if (sees_value) {
        warp.acquired[kBlock] = now();
        if (instruction.space == isa::Space::GM) warp.acquired[kDevice] = now();
    }
    if (by.running.has_fenced && (action == Atomic || action == Store)) release(by, instruction.space);
}

void ThreadOrder::release(Accessor by, isa::Space space) {
    Running& running = by.running;
    Warp& warp = running.warps[by.warp];
    warp.released[kBlock] = warp.fenced[kBlock];
    running.released[kBlock] = std::max(running.released[kBlock], warp.fenced_for_all[kBlock]);
    if (space != isa::Space::GM || warp.fenced_for_all[kDevice] == 0) return;

    Call& call = calls_[running.call];
    if (call.released.empty()) {
        call.released.resize(running.warps.size());
        released_.learn(*running.known);
        released_.learn(call.agent, call.epoch);
    }
    call.released[by.warp] = std::max(call.released[by.warp], warp.fenced[kDevice]);
    if (warp.fenced_for_all[kDevice] <= running.released[kDevice]) return;
    running.released[kDevice] = warp.fenced_for_all[kDevice];
    for (Moment& each : call.released) each = std::max(each, running.released[kDevice]);
}

ThreadOrder::Distance ThreadOrder::measure(Accessor by, uint32_t lane, ThreadAccess earlier) const {
    const Running& running = by.running;
    const Warp& own = running.warps[by.warp];
    const Moment moment = earlier / isa::kWarpLanes;
    const Stamp& stamp = stamps_[moment];
    if (stamp.call == running.call) {
        if (moment < running.barrier) return Distance::Ordered;
        const bool in_warp = stamp.warp == by.warp;
        if (in_warp && (earlier % isa::kWarpLanes == lane || moment < own.met[lane])) return Distance::Ordered;
        const Moment released = std::max(running.released[kBlock], running.warps[stamp.warp].released[kBlock]);
        if (moment < std::min(released, own.acquired[kBlock])) return Distance::Ordered;
        return in_warp ? Distance::InWarp : Distance::InBlock;
    }
    const Call& call = calls_[stamp.call];
    if (call.agent == calls_[running.call].agent || running.known->covers(call.agent, call.epoch))
        return Distance::Ordered;
    if (moment >= own.acquired[kDevice]) return Distance::Elsewhere;
    // A later call of that core may have released it too.
    const bool released =
        (!call.released.empty() && moment < call.released[stamp.warp]) || released_.covers(call.agent, call.epoch + 1);
    return released ? Distance::Ordered : Distance::Elsewhere;
}

bool ThreadOrder::has_acquired(Accessor by, ThreadAccess earlier, isa::Space space) {
    return earlier / isa::kWarpLanes < by.running.warps[by.warp].acquired[space == isa::Space::GM ? kDevice : kBlock];
}

bool ThreadOrder::has_heard_of(Accessor by, const Conflict::Access& earlier) const {
    return by.running.warps[by.warp].acquired[kDevice] != 0 && released_.covers(earlier.agent, earlier.epoch);
}

Conflict::Access ThreadOrder::as_whole_call(ThreadAccess access) const {
    const Stamp& stamp = stamp_of(access);
    return {stamp.site, calls_[stamp.call].epoch, calls_[stamp.call].agent, stamp.kind};
}

std::string ThreadOrder::thread_of(ThreadAccess access) const {
    const Stamp& stamp = stamp_of(access);
    const Call& call = calls_[stamp.call];
    const ThreadBlock block{nullptr, call.size, call.index, call.grid, {}, isa::SpecialRegisters()};
    return block.describe(stamp.warp * isa::kWarpLanes + access % isa::kWarpLanes);
}

Actor ThreadOrder::actor_of(Accessor by) const {
    const Call& call = calls_[by.running.call];
    return {call.agent, call.epoch, nullptr, *by.running.known};
}

}  // namespace davsim::model
