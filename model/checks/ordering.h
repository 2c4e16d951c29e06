// Happens-before: what the kernel's own synchronisation guarantees, whatever the timing of this run.
#pragma once

#include <memory>
#include <vector>

#include "isa/operation/operation.h"
#include "model/checks/knowledge.h"
#include "model/fifo.h"
#include "model/memory/range_map.h"
#include "model/sync/posting.h"

namespace davsim::model {

// One instruction, as it makes its accesses.
struct Actor {
    Agent agent;
    Epoch epoch;
    const isa::Site* site;
    Knowledge& known;  // its pipe's, which polling may add to
};

class Ordering {
public:
    Ordering(uint32_t cores, bool mixed_blocks);

    void start_block(CoreId core);
    void end_block(CoreId core);
    // S has waited for all pipes.
    void drain(CoreId core);
    void finish_stores(CoreId core);

    // S puts a command into a queue. One of the next five follows when the pipe takes it; S itself takes at once.
    void issue(Lane lane);
    Knowledge post(Lane lane);
    void wait(Lane lane, const Postings& postings, bool orders_own_pipe);
    void barrier(Lane lane);
    Actor vector_function(CoreId core, const isa::Site* site);
    Actor operation(Lane lane, const isa::Site* site, const isa::Operation& operation);
    // After the operation's accesses have been checked.
    void operation_checked(const Actor& actor, const isa::Operation& operation);

    // A posted access may still be under way when S goes on.
    Actor scalar_access(CoreId core, const isa::Site* site, bool posted);
    // S stands behind a flag that the compiler has put after the agent's access.
    void synchronise_automatically(const Actor& scalar, Agent agent, Epoch epoch);
    // What the access hands to whoever sees its result by polling.
    std::shared_ptr<const Knowledge> release(const Actor& actor);

private:
    struct Issued {
        Epoch epoch;
        Knowledge known;
    };

    struct State {
        Knowledge known;
        Epoch latest = 0;  // of its own accesses
        Fifo<Issued> queue = {};
    };

    struct CoreState {
        Epoch scalar_epoch = 0;  // scalar accesses share one until another pipe could tell them apart
        Knowledge at_block_end = Knowledge();
        RangeMap<std::shared_ptr<const Knowledge>> unit_flags = {};
    };

    State& state_of(Lane lane) { return agents_[Agent::of(lane).index]; }
    Epoch take(Lane lane);
    Actor act(Lane lane, const isa::Site* site);

    bool mixed_blocks_;
    Epoch epochs_ = 0;
    std::vector<State> agents_;
    std::vector<CoreState> cores_;
};

}  // namespace davsim::model
