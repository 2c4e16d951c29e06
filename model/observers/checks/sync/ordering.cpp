#include "model/observers/checks/sync/ordering.h"

#include <utility>

#include "model/base/chip/runs.h"

namespace davsim::model {
namespace {

using isa::Pipe;

// The manual lets the next Mmad go without a barrier if this one has at least 10 fractals of results.
bool holds_back_next_mmad(const isa::Work& work) {
    return work.path == isa::Path::Mmad && ((work.m + 15) / 16) * ((work.n + 15) / 16) >= 10;
}

}  // namespace

void Ordering::start_block(CoreId core, uint32_t block) {
    cores_.resize(std::max<size_t>(cores_.size(), core.index() + 1));
    agents_.resize(cores_.size() * Agent::kPerCore);
    cores_[core.index()] = {block, cores_[core.index()].epochs};
    for (uint32_t slot = 0; slot < Agent::kPerCore; ++slot) {
        State& state = agents_[agent_in(core, slot).index];
        state.known = VectorClock(block);
        state.latest = 0;
    }
}

void Ordering::drain(CoreId core) {
    VectorClock& scalar = state_of({core, Pipe::S}).known;
    for (uint32_t slot = 0; slot < Agent::kPerCore; ++slot) {
        const Agent agent = agent_in(core, slot);
        scalar.learn(agents_[agent.index].known);
        scalar.learn(agent, agents_[agent.index].latest);
    }
    cores_[core.index()].scalar_epoch = 0;
}

void Ordering::finish_stores(CoreId core) {
    const Agent stores = scalar_stores(core);
    state_of({core, Pipe::S}).known.learn(stores, agents_[stores.index].latest);
    cores_[core.index()].scalar_epoch = 0;
}

Epoch Ordering::mark(CoreId core) {
    cores_[core.index()].scalar_epoch = 0;
    return new_epoch(core);
}

void Ordering::issue(PipeId id, bool polls) {
    state_of(id).queue.push_back({new_epoch(id.core), polls, state_of({id.core, Pipe::S}).known});
    cores_[id.core.index()].scalar_epoch = 0;
}

Epoch Ordering::take(PipeId id) {
    if (id.pipe == Pipe::S) return 0;
    State& pipe = state_of(id);
    const Epoch epoch = pipe.queue.front().epoch;
    pipe.known.learn(pipe.queue.front().known);
    pipe.queue.pop_front();
    return epoch;
}

void Ordering::set(const Signal& signal) {
    const PipeId id = signal.from;
    take(id);
    const Agent own = id.pipe == Pipe::S ? scalar_stores(id.core) : agent_of(id);
    if (id.pipe == Pipe::S) cores_[id.core.index()].scalar_epoch = 0;
    Sent& sent = sent_[signal] = {state_of(id).known};
    sent.known.learn(own, agents_[own.index].latest);
}

void Ordering::wait(PipeId id, const Wait& wait, const Signals& signals) {
    take(id);
    VectorClock& known = state_of(id).known;
    if (!std::holds_alternative<Counter>(wait)) {
        // Buffer locks give no order within one pipe.
        for (const SignalHandle& signal : signals) {
            if (std::holds_alternative<Flag>(wait) || signal->from != id) known.learn(sent_[*signal].known);
        }
        return;
    }
    // All cores that a count reaches hear of the same sets, so the first does the work for the rest.
    Sent& first = sent_[*signals.front()];
    if (!std::exchange(first.gathered, true)) {
        for (size_t other = 1; other < signals.size(); ++other) first.known.learn(sent_[*signals[other]].known);
    }
    known.learn(first.known);
}

void Ordering::barrier(PipeId id) {
    take(id);
    state_of(id).known.learn(agent_of(id), state_of(id).latest);
}

Actor Ordering::act(PipeId id, const isa::Site* site) {
    State& pipe = state_of(id);
    pipe.latest = take(id);
    return {agent_of(id), pipe.latest, site, pipe.known};
}

Actor Ordering::next_actor(PipeId id, const isa::Site* site) {
    State& pipe = state_of(id);
    pipe.known.learn(pipe.queue.front().known);
    return {agent_of(id), pipe.queue.front().epoch, site, pipe.known};
}

Actor Ordering::vector_function(CoreId core, const isa::Site* site) { return act({core, Pipe::V}, site); }

Actor Ordering::operation(PipeId id, const isa::Site* site, const isa::Operation& operation) {
    const Actor actor = act(id, site);
    if (operation.unit_flag == isa::UnitFlag::Off) return actor;
    for_each_run(operation.unit_flag_region, [&](uint64_t address, uint64_t bytes) {
        cores_[id.core.index()].unit_flags.for_each(address, address + bytes,
                                                    [&](auto, auto, const auto& flip) { actor.known.learn(*flip); });
    });
    return actor;
}

void Ordering::operation_checked(const Actor& actor, const isa::Operation& operation) {
    if (holds_back_next_mmad(operation.work)) actor.known.learn(actor.agent, actor.epoch);
    if (operation.unit_flag != isa::UnitFlag::CheckAndFlip) return;
    const auto flip = std::make_shared<const VectorClock>(release(actor));
    for_each_run(operation.unit_flag_region, [&](uint64_t address, uint64_t bytes) {
        cores_[actor.agent.core_index()].unit_flags.assign(address, address + bytes, flip);
    });
}

Actor Ordering::scalar_access(CoreId core, const isa::Site* site, bool posted) {
    Epoch& epoch = cores_[core.index()].scalar_epoch;
    if (epoch == 0) epoch = new_epoch(core);
    const Agent agent = posted ? scalar_stores(core) : agent_of({core, Pipe::S});
    agents_[agent.index].latest = epoch;
    VectorClock& known = state_of({core, Pipe::S}).known;
    if (!posted) known.learn(agent, epoch);
    return {agent, epoch, site, known};
}

void Ordering::synchronise_automatically(const Actor& scalar, Agent agent, Epoch epoch) {
    scalar.known.learn(agents_[agent.index].known);
    scalar.known.learn(agent, epoch);
}

VectorClock Ordering::release(const Actor& actor) {
    VectorClock known = actor.known;
    known.learn(actor.agent, actor.epoch);
    if (const PipeId id = actor.agent.pipe_id(); id.pipe == Pipe::S) {
        // It hands on all the loads and stores of S so far, and those to come get a new epoch.
        known.learn(agent_of(id), actor.epoch);
        known.learn(scalar_stores(id.core), actor.epoch);
        cores_[id.core.index()].scalar_epoch = 0;
    }
    return known;
}

}  // namespace davsim::model
