// Happens-before among SIMT threads. A vector clock for each thread would cost more than the kernel, so all accesses
// share one logical clock, and each thread, warp and call keeps the moments up to which its own are ordered. That never
// misses an order. It does not tell one flag from another, and so may see an order that a kernel lacks.
#pragma once

#include <array>
#include <vector>

#include "model/observers/checks/sync/conflict.h"
#include "model/observers/checks/sync/ordering.h"
#include "model/observers/tracing/lanes.h"

namespace davsim::model {

// Numbers a launch's stamps.
using Moment = uint32_t;
// One thread's access: a moment times the lanes of a warp, plus its lane. 0 is none.
using ThreadAccess = uint32_t;

// How far an access looks like a means of synchronisation.
enum class Role : uint8_t {
    Data,
    Volatile,
    Flag,  // an atomic update, a store after a fence, or a volatile load of one address
};

// What the accesses of one line in one warp have in common, as long as the warp does not synchronise.
struct Stamp {
    const isa::Site* site;
    uint32_t call;
    uint8_t warp;
    AccessKind kind;
    Role role;
};

class ThreadOrder {
    struct Running;

public:
    // A warp, as it makes its accesses.
    struct Accessor {
        Running& running;
        uint32_t warp;
    };

    explicit ThreadOrder(uint32_t cores) : running_(cores) {}

    // `actor` is V's, for the whole call.
    void start(const Actor& actor, const ThreadBlock& block);
    void end(CoreId core);
    void release_barrier(CoreId core);
    bool runs_on(CoreId core) const { return running_[core.index()].call != 0; }

    Accessor accessor(CoreId core, uint32_t warp) { return {running_[core.index()], warp}; }
    // Before an access is checked.
    Moment stamp(Accessor by, const WarpInstruction& access);
    // After any instruction.
    void follow(Accessor by, const WarpInstruction& instruction);

    // How far an earlier access is from being ordered before what this lane does now.
    enum class Distance { Ordered, InWarp, InBlock, Elsewhere };
    Distance distance(Accessor by, uint32_t lane, ThreadAccess earlier, isa::Space space) const {
        // Only one call at a time has a core's UB.
        if (space == isa::Space::UB && earlier / isa::kWarpLanes < by.running.barrier) return Distance::Ordered;
        return measure(by, lane, earlier);
    }
    // Whether the warp has looked at a flag since then.
    static bool has_acquired(Accessor by, ThreadAccess earlier, isa::Space space);
    // Whether a flag has handed another pipe's access over to the warp.
    bool has_heard_of(Accessor by, const Conflict::Access& earlier) const;
    // For a pipe that has polled what a thread wrote.
    const VectorClock& released() const { return released_; }

    const Stamp& stamp_of(ThreadAccess access) const { return stamps_[access / isa::kWarpLanes]; }
    // As other pipes see it.
    Conflict::Access as_whole_call(ThreadAccess access) const;
    std::string thread_of(ThreadAccess access) const;
    static uint32_t call_of(Accessor by) { return by.running.call; }
    Actor actor_of(Accessor by) const;
    Agent agent_of(uint32_t call) const { return calls_[call].agent; }
    Epoch epoch_of(uint32_t call) const { return calls_[call].epoch; }

private:
    enum Scope { kBlock, kDevice, kScopes };
    using ByScope = std::array<Moment, kScopes>;

    // A fence and then a store or an update *release* the earlier accesses to whoever *acquires* afterwards, with an
    // update or a volatile load. The lanes of a warp run in step, so one does that for all.
    struct Warp {
        std::array<Moment, isa::kWarpLanes> met = {};  // each lane's last meeting with the others
        Moment meeting = 0;                            // any lane's
        ByScope fenced = {}, released = {}, acquired = {};
        ByScope fenced_for_all = {};  // the accesses of other warps that its next release hands on too
        std::array<Moment, 4> recent = {};
        uint32_t next_recent = 0;
    };

    struct Running {
        uint32_t call = 0;
        VectorClock* known = nullptr;
        Moment barrier = 0;  // or else its start
        ByScope released = {};
        bool has_fenced = false;
        std::vector<Warp> warps = {};
    };

    // All that outlasts it.
    struct Call {
        Agent agent;
        Epoch epoch = 0;
        isa::Dim3 size, index, grid;
        std::vector<Moment> released = {};  // to other blocks, by warp; empty if nothing
    };

    Moment now() const { return stamps_.size(); }
    Role role_of(Accessor by, const WarpInstruction& access) const;
    void meet(Warp& warp, LaneMask lanes) const;
    void release(Accessor by, isa::Space space);
    Distance measure(Accessor by, uint32_t lane, ThreadAccess earlier) const;

    // The first of each stands for none.
    std::vector<Stamp> stamps_{1};
    std::vector<Call> calls_{1};
    std::vector<Running> running_;  // by core
    VectorClock released_;          // every call that has released anything to other blocks, and what it knew
};

}  // namespace davsim::model
