// How the scalar unit follows a script in place of a program.
#include "model/scalar/scalar_unit.h"

namespace davsim::model {

void ScalarUnit::replay(const Script& script) {
    const bool mixed = team_.blocks().launch.cube_program != nullptr;
    const uint64_t block = registers_[isa::SpecialRegister::BlockIndex];
    for (const Step& step : script.blocks[block % script.blocks.size()][Script::role_of(core_.id, mixed)]) {
        site_ = std::visit([](const auto& action) { return action.site; }, step.action);
        spend(step.scalar_cycles);
        catch_up();
        if (const auto* command = std::get_if<Command>(&step.action)) {
            replay(step.pipe, *command, step.sharers == 0 ? 0 : block / step.sharers);
        } else if (const auto* access = std::get_if<Step::ScalarAccess>(&step.action)) {
            if (access->auto_synchronised)
                wait_for_conflicts({access->space, access->address}, access->bytes, access->kind);
            core_.chip.checkers.scalar_access(core_.id, site_, {{access->space}, access->address, access->bytes},
                                              access->kind, access->auto_synchronised);
        } else if (step.pipe == isa::Pipe::All) {
            barrier(static_cast<uint64_t>(isa::Pipe::All));
        } else if (step.pipe != isa::Pipe::S) {
            drain(queue_of(step.pipe));
        }
    }
}

void ScalarUnit::replay(isa::Pipe pipe, const Command& command, uint16_t gm_copy) {
    if (const auto* what = std::get_if<Post>(&command.action)) {
        const auto* ticket = std::get_if<BufferTicket>(what);
        return post(pipe, ticket != nullptr ? core_.signals.ticket_to_release(pipe, ticket->id) : *what);
    }
    if (const auto* what = std::get_if<Wait>(&command.action)) return wait_for(pipe, *what);
    Command work = command;
    work.gm_copy = gm_copy;
    push(pipe, std::move(work));
}

}  // namespace davsim::model
