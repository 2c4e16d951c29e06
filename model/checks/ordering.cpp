#include "model/checks/ordering.h"

#include "model/memory/runs.h"

namespace davsim::model {
namespace {

using isa::Pipe;

// The manual lets the next Mmad go without a barrier if this one has at least 10 fractals of results.
bool holds_back_next_mmad(const isa::Work& work) {
    return work.path == isa::Path::Mmad && ((work.m + 15) / 16) * ((work.n + 15) / 16) >= 10;
}

}  // namespace

Ordering::Ordering(uint32_t cores, bool mixed_blocks) : mixed_blocks_(mixed_blocks) {
    for (uint32_t core = 0; core < cores; ++core) {
        const Knowledge nothing(CoreId::at(core).cluster);
        agents_.insert(agents_.end(), Agent::kPerCore, {nothing});
        cores_.push_back({.at_block_end = nothing});
    }
}

void Ordering::start_block(CoreId core) {
    cores_[core.index()].unit_flags = {};
    if (!mixed_blocks_) return;
    for (uint32_t peer = 0; peer < kCoresPerCluster; ++peer) {
        state_of({core, Pipe::S}).known.learn(cores_[core.cluster * kCoresPerCluster + peer].at_block_end);
    }
}

void Ordering::end_block(CoreId core) {
    drain(core);
    cores_[core.index()].at_block_end = state_of({core, Pipe::S}).known;
}

void Ordering::drain(CoreId core) {
    Knowledge& scalar = state_of({core, Pipe::S}).known;
    for (uint32_t slot = 0; slot < Agent::kPerCore; ++slot) {
        const Agent agent = Agent::in(core, slot);
        scalar.learn(agents_[agent.index].known);
        scalar.learn(agent, agents_[agent.index].latest);
    }
    cores_[core.index()].scalar_epoch = 0;
}

void Ordering::finish_stores(CoreId core) {
    const Agent stores = Agent::scalar_stores(core);
    state_of({core, Pipe::S}).known.learn(stores, agents_[stores.index].latest);
    cores_[core.index()].scalar_epoch = 0;
}

void Ordering::issue(Lane lane) {
    state_of(lane).queue.push_back({++epochs_, state_of({lane.core, Pipe::S}).known});
    cores_[lane.core.index()].scalar_epoch = 0;
}

Epoch Ordering::take(Lane lane) {
    if (lane.pipe == Pipe::S) return 0;
    State& pipe = state_of(lane);
    const Epoch epoch = pipe.queue.front().epoch;
    pipe.known.learn(pipe.queue.front().known);
    pipe.queue.pop_front();
    return epoch;
}

Knowledge Ordering::post(Lane lane) {
    take(lane);
    const Agent own = lane.pipe == Pipe::S ? Agent::scalar_stores(lane.core) : Agent::of(lane);
    if (lane.pipe == Pipe::S) cores_[lane.core.index()].scalar_epoch = 0;
    Knowledge known = state_of(lane).known;
    known.learn(own, agents_[own.index].latest);
    return known;
}

void Ordering::wait(Lane lane, const Postings& postings, bool orders_own_pipe) {
    take(lane);
    for (const auto& posting : postings) {
        if (orders_own_pipe || Agent::of(posting->lane) != Agent::of(lane)) state_of(lane).known.learn(posting->known);
    }
}

void Ordering::barrier(Lane lane) {
    take(lane);
    state_of(lane).known.learn(Agent::of(lane), state_of(lane).latest);
}

Actor Ordering::act(Lane lane, const isa::Site* site) {
    State& pipe = state_of(lane);
    pipe.latest = take(lane);
    return {Agent::of(lane), pipe.latest, site, pipe.known};
}

Actor Ordering::vector_function(CoreId core, const isa::Site* site) { return act({core, Pipe::V}, site); }

Actor Ordering::operation(Lane lane, const isa::Site* site, const isa::Operation& operation) {
    const Actor actor = act(lane, site);
    if (operation.unit_flag == isa::UnitFlag::Off) return actor;
    for_each_run(operation.unit_flag_region, [&](uint64_t address, uint64_t bytes) {
        cores_[lane.core.index()].unit_flags.for_each(address, address + bytes,
                                                      [&](auto, auto, const auto& flip) { actor.known.learn(*flip); });
    });
    return actor;
}

void Ordering::operation_checked(const Actor& actor, const isa::Operation& operation) {
    if (holds_back_next_mmad(operation.work)) actor.known.learn(actor.agent, actor.epoch);
    if (operation.unit_flag != isa::UnitFlag::CheckAndFlip) return;
    const std::shared_ptr<const Knowledge> flip = release(actor);
    for_each_run(operation.unit_flag_region, [&](uint64_t address, uint64_t bytes) {
        cores_[actor.agent.core_index()].unit_flags.assign(address, address + bytes, flip);
    });
}

Actor Ordering::scalar_access(CoreId core, const isa::Site* site, bool posted) {
    Epoch& epoch = cores_[core.index()].scalar_epoch;
    if (epoch == 0) epoch = ++epochs_;
    const Agent agent = posted ? Agent::scalar_stores(core) : Agent::of({core, Pipe::S});
    agents_[agent.index].latest = epoch;
    Knowledge& known = state_of({core, Pipe::S}).known;
    if (!posted) known.learn(agent, epoch);
    return {agent, epoch, site, known};
}

void Ordering::synchronise_automatically(const Actor& scalar, Agent agent, Epoch epoch) {
    scalar.known.learn(agents_[agent.index].known);
    scalar.known.learn(agent, epoch);
}

std::shared_ptr<const Knowledge> Ordering::release(const Actor& actor) {
    const auto known = std::make_shared<Knowledge>(actor.known);
    known->learn(actor.agent, actor.epoch);
    if (actor.agent.lane().pipe == Pipe::S) {
        const Agent stores = Agent::scalar_stores(actor.agent.lane().core);
        known->learn(stores, agents_[stores.index].latest);
        cores_[actor.agent.core_index()].scalar_epoch = 0;
    }
    return known;
}

}  // namespace davsim::model
