#include "model/observers/advice/script_writer.h"

#include "model/observers/advice/places.h"
#include "model/observers/checks/noted_tensor.h"

namespace davsim::model {

void ScriptWriter::give_up() {
    script_.reset();
    stand_ins_ = StandIns();
}

void ScriptWriter::on(const Issued& event) {
    if (!script_) return;
    const auto* call = std::get_if<VectorCall>(&event.command.action);
    if (call == nullptr) return add(event.pipe, event.command, event.polls);
    VectorCall kept = *call;
    kept.function = stand_ins_.for_function(call->function);
    add(event.pipe, Command{event.command.site, std::move(kept)}, event.polls);
}

void ScriptWriter::on(const BufferNoted& event) {
    if (!script_ || cores_[event.core.index()].block != 0 || Script::role_of(event.core, mixed_) > 1) return;
    const auto kind = note_of(event);
    // The compiler notes the vendor's InitBuffer at its caller, and the bundled one makes its own note.
    if (kind == isa::BufferNote::Sized &&
        (library_call(event.site).empty() || library_call(event.site) == "InitBuffer"))
        script_->buffers.push_back({event.site, fields_of<isa::SizedNote>(event), event.core.is_cube});
    if (kind != isa::BufferNote::Allocated) return;

    const auto tensor = fields_of<isa::TensorNote>(event);
    const auto latest = std::find_if(script_->buffers.rbegin(), script_->buffers.rend(), [&](const NamedBuffers& each) {
        return each.on_cube == event.core.is_cube && each.sizes.address == tensor.address &&
               (each.sizes.from == tensor.position || each.sizes.to == tensor.position);
    });
    if (latest != script_->buffers.rend()) ++latest->allocations;
}

}  // namespace davsim::model
