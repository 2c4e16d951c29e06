#include "model/hardware/core.h"

#include "model/hardware/pipes/vector_pipe.h"

namespace davsim::model {

Core::Core(const sc_core::sc_module_name& name, CoreId id, const Neighbours& neighbours)
    : sc_module(name), id_(id), bus_("bus", id, neighbours.data), flags_("flags", id), scalar_("S", id) {
    bus_.on_chip(neighbours.memories);
    bus_.gm(neighbours.gm);
    flags_.network(neighbours.network);
    scalar_.flags(flags_);
    scalar_.memory(bus_);
    if (!id.is_cube) {
        vector_unit_ = std::make_unique<VectorUnit>("vector_unit", id, neighbours.data);
        vector_unit_->ub(neighbours.memories.ram({isa::Space::UB, static_cast<uint8_t>(id.sub_block)}));
        scalar_.vector_unit(*vector_unit_);
        simt_unit_ = std::make_unique<SimtUnit>("simt_unit", id);
        simt_unit_->memory(bus_);
    }
    for (const isa::Pipe which : id.queued_pipes()) {
        OperationPipe& pipe = *pipes_.emplace_back(make_pipe(which));
        pipe.flags(flags_);
        pipe.memory(bus_);
        scalar_.queues(pipe);
    }
}

std::unique_ptr<OperationPipe> Core::make_pipe(isa::Pipe pipe) {
    const std::string name(name_of(pipe));
    if (pipe != isa::Pipe::V) return std::make_unique<OperationPipe>(name.c_str(), PipeId{id_, pipe});
    auto vector_pipe = std::make_unique<VectorPipe>(name.c_str(), id_);
    vector_pipe->unit(*vector_unit_);
    vector_pipe->threads(*simt_unit_);
    return vector_pipe;
}

void Core::start(Task& task, Team& team) {
    bus_.start(task);
    flags_.start(task);
    if (vector_unit_) vector_unit_->start(task);
    if (simt_unit_) simt_unit_->start(task);
    for (const auto& pipe : pipes_) pipe->start(task);
    task.tell(CoreJoined{id_, for_observers_});
    scalar_.start(task, team);
}

void Core::interrupt() {
    scalar_.interrupt();
    if (simt_unit_) simt_unit_->interrupt();
}

void Core::release() {
    scalar_.release();
    if (simt_unit_) simt_unit_->release();
    for (const auto& pipe : pipes_) pipe->release();
    flags_.release();
}

void Core::add_blockages(std::vector<Blockage>& blockages) const {
    for (const auto& pipe : pipes_) {
        if (const auto blockage = pipe->blockage()) blockages.push_back(*blockage);
    }
    if (const auto blockage = scalar_.blockage()) blockages.push_back(*blockage);
}

CoreResult Core::counters() const {
    CoreResult result = scalar_.counters();
    for (const auto& pipe : pipes_) {
        const bool only_passes_flags = id_.is_cube && pipe->pipe() == isa::Pipe::MTE3;
        if (!only_passes_flags) result.pipes.push_back(pipe->counters());
    }
    return result;
}

}  // namespace davsim::model
