// Happens-before: what the kernel's own synchronisation guarantees, whatever the timing of this run.
#pragma once

#include <memory>
#include <vector>

#include "isa/operation/operation.h"
#include "model/base/chip/synchronisation.h"
#include "model/base/containers/fifo.h"
#include "model/base/containers/range_map.h"
#include "model/base/events/signal.h"
#include "model/observers/checks/sync/vector_clock.h"

namespace davsim::model {

// One instruction, as it makes its accesses.
struct Actor {
    Agent agent;
    Epoch epoch;
    const isa::Site* site;
    VectorClock& known;  // its pipe's, which polling may add to
};

class Ordering {
public:
    // An actor's clock stays where it is while further cores join.
    explicit Ordering(uint32_t cores) { agents_.reserve(size_t{cores} * Agent::kPerCore); }

    // It knows of no earlier block, even if that had the same core.
    void start_block(CoreId core, uint32_t block);
    // S has waited for all pipes.
    void drain(CoreId core);
    void finish_stores(CoreId core);
    // Later than all that the core has issued so far, and earlier than the rest. It orders nothing.
    Epoch mark(CoreId core);

    // S puts a command into a queue. One of the next five follows when the pipe takes it; S itself takes at once.
    void issue(PipeId id, bool polls);
    void set(const Signal& signal);
    void wait(PipeId id, const Wait& wait, const Signals& signals);
    void barrier(PipeId id);
    Actor vector_function(CoreId core, const isa::Site* site);
    Actor operation(PipeId id, const isa::Site* site, const isa::Operation& operation);
    // Of the command that the pipe will take next.
    bool next_polls(PipeId id) { return state_of(id).queue.front().polls; }
    Epoch next_epoch(PipeId id) { return state_of(id).queue.front().epoch; }
    Actor next_actor(PipeId id, const isa::Site* site);
    // After the operation's accesses have been checked.
    void operation_checked(const Actor& actor, const isa::Operation& operation);

    // A posted access may still be under way when S goes on.
    Actor scalar_access(CoreId core, const isa::Site* site, bool posted);
    // S stands behind a flag that the compiler has put after the agent's access.
    void synchronise_automatically(const Actor& scalar, Agent agent, Epoch epoch);
    // What the access hands to whoever sees its result by polling.
    VectorClock release(const Actor& actor);

private:
    struct Queued {
        Epoch epoch;
        bool polls;
        VectorClock known;
    };

    struct State {
        VectorClock known = VectorClock();
        Epoch latest = 0;  // of its own accesses
        Fifo<Queued> queue = {};
    };

    struct CoreState {
        uint32_t block = 0;
        Epoch epochs = 0;        // so far, of all its blocks
        Epoch scalar_epoch = 0;  // scalar accesses share one until another pipe could tell them apart
        RangeMap<std::shared_ptr<const VectorClock>> unit_flags = {};
    };

    struct Sent {
        VectorClock known = VectorClock();
        bool gathered = false;  // it also knows what the other sets of its cross-core count do
    };

    Agent agent_in(CoreId core, uint32_t slot) const {
        return {cores_[core.index()].block, core.index() * Agent::kPerCore + slot};
    }
    Agent agent_of(PipeId id) const { return {cores_[id.core.index()].block, id.index()}; }
    Agent scalar_stores(CoreId core) const { return agent_in(core, Agent::kScalarStores); }
    State& state_of(PipeId id) { return agents_[id.index()]; }
    Epoch new_epoch(CoreId core) { return ++cores_[core.index()].epochs; }
    Epoch take(PipeId id);
    Actor act(PipeId id, const isa::Site* site);

    std::vector<State> agents_;
    std::vector<CoreState> cores_;
    BySignal<Sent> sent_;
};

}  // namespace davsim::model
