#include "model/core.h"

#include "model/pipes/vector_pipe.h"

namespace davsim::model {
namespace {

Pipes make_pipes(const CoreContext& core) {
    Pipes pipes;
    for (const isa::Pipe pipe : core.id.queued_pipes()) {
        const std::string name(name_of(pipe));
        if (pipe == isa::Pipe::V) {
            pipes.push_back(std::make_unique<VectorPipe>(name.c_str(), core));
        } else {
            pipes.push_back(std::make_unique<OperationPipe>(name.c_str(), core, pipe));
        }
    }
    return pipes;
}

}  // namespace

Core::Core(const sc_core::sc_module_name& name, const ChipContext& chip, CoreId id, ClusterMemories& memories,
           Team& team)
    : sc_module(name),
      memories_(id, memories, chip.gm.memory()),
      signals_("signals", id, chip.settings, chip.cross_core),
      unit_flags_(id.is_cube ? chip.settings.memory_bytes.at(isa::Space::L0C) : 0),
      context_{chip, id, memories_, signals_, unit_flags_, gm_link_},
      pipes_(make_pipes(context_)),
      scalar_("S", context_, pipes_, team) {}

void Core::add_blockages(std::vector<Blockage>& blockages) const {
    for (const auto& pipe : pipes_) {
        if (const auto blockage = pipe->blockage()) blockages.push_back(*blockage);
    }
    if (const auto blockage = scalar_.blockage()) blockages.push_back(*blockage);
}

void Core::check_counts_left() const {
    for (const auto& [counter, sets] : signals_.counts_left())
        context_.chip.checkers.count_left(context_.id, counter, sets);
}

CoreResult Core::result() const {
    CoreResult result{context_.id.name(),
                      scalar_.first_block(),
                      scalar_.blocks_run(),
                      in_block() ? now() : scalar_.end_cycle(),
                      {scalar_.result()}};
    for (const auto& pipe : pipes_) {
        const bool only_passes_flags = context_.id.is_cube && pipe->pipe() == isa::Pipe::MTE3;
        if (!only_passes_flags) result.pipes.push_back(pipe->result());
    }
    return result;
}

}  // namespace davsim::model
