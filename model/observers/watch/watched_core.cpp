#include "model/observers/watch/watched_core.h"

#include <utility>

#include "isa/vector/flows/flows.h"
#include "model/base/chip/runs.h"
#include "model/observers/tracing/lanes.h"
#include "model/observers/watch/lane_types.h"

namespace davsim::model {
namespace {

// Kinds of step, besides those of Command::action. The last three each start a range.
constexpr uint32_t kLibraryCall = 0x100, kVectorFunction = 0x101;
constexpr uint32_t kScalarAccess = 0x200, kOperation = 0x300, kVectorOp = 0x400;

// The innermost that holds the byte. Of equal ones it is the first, which is a call's destination.
template <typename Operand>
const Operand* operand_holding(const std::vector<Operand>& operands, isa::Space space, uint64_t address) {
    const Operand* best = nullptr;
    for (const Operand& operand : operands) {
        const NotedTensor& tensor = operand.tensor;
        if (tensor.space != space || address < tensor.address || address >= tensor.end) continue;
        if (best == nullptr || tensor.address > best->tensor.address) best = &operand;
    }
    return best;
}

isa::Region region_accessed_by(const isa::VectorInstruction& instruction) {
    const isa::VectorFootprint runs = isa::footprint(instruction);
    if (runs.count == 0) return {{isa::Space::UB}, instruction.address, 1};
    return {{isa::Space::UB}, runs.address, runs.extent()};
}

}  // namespace

// In the order of the program

WatchedCore::Shared WatchedCore::begin_occurrence() {
    Sighting sighting = place_;
    sighting.occurrence = line_.count(place_.launch, place_.block, core());
    if (sighting.occurrence == 0) return nullptr;
    return unshown_.emplace_back(std::make_shared<Occurrence>(std::move(sighting)));
}

// A line may be all that a loop does. Loops of commands say so in a note, and with any other an occurrence ends when
// its first step comes again. That is no sign for a command from further in, where there may be loops too.
WatchedCore::Shared WatchedCore::follow(Step step) {
    const isa::Site* frame = line_.frame_of(step.site);
    if (frame == nullptr) {
        leave_line();
    } else if (!first_step_ || (step == first_step_ && (frame == step.site || !step.is_command))) {
        first_step_ = step;
        current_ = begin_occurrence();
    }
    return current_;
}

void WatchedCore::leave_line() {
    first_step_.reset();
    current_.reset();
}

// It goes on where it left off, since scalar code may have a function executed while it is being recorded.
void WatchedCore::follow_function(const isa::Site* site, std::span<const isa::VectorInstruction> instructions,
                                  std::span<const isa::Site* const> sites) {
    if (!followed_) next_ = {follow({site, kVectorFunction, true}), {}, operands_};
    const size_t first = std::exchange(followed_, instructions.size()).value_or(0);
    learn_types(instructions, first);
    if (line_.frame_of(site) != nullptr) return;
    for (size_t index = first; index < instructions.size(); ++index) {
        const isa::VectorOp op = instructions[index].op;
        if (isa::info(op).op_class == isa::VectorClass::Marker && line_.frame_of(sites[index]) == sites[index]) {
            leave_line();  // the loop is written on the line
        } else if (Shared occurrence = follow({sites[index], kVectorOp + static_cast<uint32_t>(op)})) {
            next_.instructions.resize(index + 1);
            next_.instructions[index] = std::move(occurrence);
        }
    }
}

void WatchedCore::on(const BufferNoted& event) {
    const isa::Site* frame = line_.frame_of(event.site);
    const auto operand = [&](uint64_t type) {
        return Operand{NotedTensor(event), static_cast<isa::Type>(type), frame == event.site};
    };
    using enum isa::BufferNote;
    const isa::BufferNote note = note_of(event);
    // A loop inside a function that the line calls is a part of the line.
    if (note == Round && (frame == nullptr || frame == event.site)) leave_line();
    if (note == Returned) operands_.clear();
    if (note == Indexed) indexed_ = operand(fields_of<isa::IndexedNote>(event).type);
    if (note != Passed && note != TilePassed) return;
    if (operands_.empty()) follow({event.site, kLibraryCall, true});
    operands_.push_back(
        operand(note == Passed ? fields_of<isa::PassedNote>(event).type : fields_of<isa::TileNote>(event).type));
}

void WatchedCore::on(const Issued& event) {
    const Command& command = event.command;
    if (const auto* call = std::get_if<VectorCall>(&command.action)) {
        const VectorFunction& function = *call->function;
        follow_function(function.site, function.program.instructions(), function.sites);
        followed_.reset();
        if (line_.frame_of(function.site) == nullptr) leave_line();
    } else if (const isa::Operation* operation = command.operation()) {
        next_ = {follow({command.site, kOperation + static_cast<uint32_t>(operation->work.path), true}), {}, operands_};
        const std::vector<isa::Region>& reads = operation->footprint.reads;
        if (next_.whole && !reads.empty()) next_.source = type_in(operands_, reads.front());
    } else {
        Shared occurrence = follow({command.site, command.action.index(), true});
        if (!std::holds_alternative<ThreadsCall>(command.action)) return;
        next_ = {std::move(occurrence), {}, operands_};
    }
    queue_of(event.pipe.pipe).push_back(std::exchange(next_, {}));
}

void WatchedCore::learn_types(std::span<const isa::VectorInstruction> instructions, size_t first) {
    if (unshown_.empty() && !line_.wants_more_of(core())) return;
    next_.types = lane_types(instructions);
    for (size_t index = first; index < instructions.size(); ++index) {
        const isa::VectorInstruction& instruction = instructions[index];
        const isa::VectorOpInfo& row = isa::info(instruction.op);
        const bool loads = row.op_class == isa::VectorClass::Load && row.first_result == isa::RegisterKind::Vector;
        const bool stores = row.op_class == isa::VectorClass::Store && row.operands.a == isa::RegisterKind::Vector;
        if (!loads && !stores) continue;
        const isa::Region region = region_accessed_by(instruction);
        ub_types_.assign(region.address, region.address + region.bytes, next_.types[index]);
        if (!loads) continue;
        for (const Shared& occurrence : unshown_) occurrence->learn_type(region, next_.types[index]);
    }
}

// As things take effect

isa::Type WatchedCore::type_in(const Operands& operands, const isa::Region& region) const {
    const Operand* operand = operand_holding(operands, region.memory.space, region.address);
    isa::Type type = operand != nullptr ? operand->type : isa::Type::None;
    if (type != isa::Type::None || region.memory.space != isa::Space::UB) return type;
    ub_types_.for_each(region.address, region.address + 1, [&](uint64_t, uint64_t, isa::Type used) { type = used; });
    return type;
}

// `type` serves unless an operand has one.
WriteTarget WatchedCore::target_of(const Operands& operands, isa::Memory memory, uint64_t address,
                                   isa::Type type) const {
    if (memory.space == isa::Space::GM) return {memory, gm_.find(address)->address, type, false};
    const Operand* operand = operand_holding(operands, memory.space, address);
    if (operand == nullptr) return {memory, 0, type, false};
    return {memory, operand->tensor.address, operand->type != isa::Type::None ? operand->type : type,
            operand->is_named};
}

void WatchedCore::on(const ScalarAccessed& event) {
    const ScalarAccess& access = event.access;
    Operands operands = operands_;
    if (indexed_) operands.push_back(*std::exchange(indexed_, std::nullopt));
    const Shared occurrence = follow({access.site, kScalarAccess + static_cast<uint32_t>(access.kind)});
    if (!occurrence || access.kind != AccessKind::Write) return;
    std::vector<std::byte> bytes(access.bytes);
    for (size_t at = 0; at < bytes.size(); ++at) bytes[at] = event.stored[at % event.stored.size()];
    occurrence->write(target_of(operands, {access.space}, access.address, isa::Type::None), access.address, bytes);
    occurrence->takes_effect(event.cycle);
}

void WatchedCore::take_writes(const isa::Operation& operation, const Pending& pending) {
    Occurrence& occurrence = *pending.whole;
    const isa::Footprint& touched = operation.touched();
    for (const isa::Region& region : touched.reads) occurrence.read(region);
    if (touched.writes.empty()) return;
    if (operation.work.path == isa::Path::Mmad) {
        const isa::Region& sums = touched.writes.front();
        return occurrence.write_product(sums.address, operation.work, memories_.at(sums.memory, sums.address));
    }
    // Only a Fixpipe says what it writes.
    isa::Type type = operation.work.type != isa::Type::None ? operation.work.type : pending.source;
    if (type == isa::Type::None) type = type_in(pending.operands, touched.writes.front());
    for (const isa::Region& region : touched.writes) {
        const WriteTarget target = target_of(pending.operands, region.memory, region.address, type);
        for_each_run(region, [&](uint64_t address, uint64_t bytes) {
            occurrence.write(target, address, {memories_.at(region.memory, address), bytes});
        });
    }
}

void WatchedCore::watch(const Pending& pending, VectorWatchers& watchers) {
    executing_ = &pending;
    if (pending.whole || !pending.instructions.empty()) watchers.push_back(this);
}

void WatchedCore::on(const RecordingExecutes& event) {
    follow_function(event.recording.site, event.recording.instructions(), event.recording.sites);
    watch(next_, event.watchers);
}

void WatchedCore::on(const VectorFunctionExecutes& event) { watch(queue_of(isa::Pipe::V).front(), event.watchers); }

void WatchedCore::executed(uint32_t index, const isa::Call& call, const isa::Slots& /*slots*/) {
    const std::vector<Shared>& occurrences = executing_->instructions;
    const auto occurrence_of = [&](uint32_t which) {
        return which < occurrences.size() ? occurrences[which].get() : nullptr;
    };
    const isa::VectorInstruction& instruction = *call.instruction;
    const isa::VectorOpInfo& row = isa::info(instruction.op);
    Occurrence* const own = occurrence_of(index);
    for (const isa::Value value : {instruction.a, instruction.b, instruction.c, instruction.mask}) {
        if (Occurrence* maker = occurrence_of(isa::producer_of(value))) maker->use(value, maker == own);
    }
    Occurrence* const occurrence = own != nullptr ? own : executing_->whole.get();
    if (occurrence == nullptr) return;

    const isa::Type type = executing_->types.at(index);
    // No register outlives its function, so those of a line that runs a whole one are no result.
    const auto define = [&](uint32_t which, isa::RegisterKind kind, const isa::Register* contents) {
        if (own != nullptr && (kind == isa::RegisterKind::Vector || kind == isa::RegisterKind::Predicate))
            own->define(isa::result_of(index, which), instruction, type, kind == isa::RegisterKind::Predicate,
                        *contents);
    };
    define(0, row.first_result, call.result);
    define(1, row.second_result, call.second_result);
    if (row.op_class == isa::VectorClass::Load) occurrence->read(region_accessed_by(instruction));
    if (row.op_class == isa::VectorClass::Store) take_stores(call, type, *occurrence);
}

void WatchedCore::take_stores(const isa::Call& call, isa::Type type, Occurrence& occurrence) {
    isa::Flows flows;
    isa::find_flows(call, isa::MaskValue::Actual, flows);
    for (const isa::Flow& flow : flows.list) {
        if (flow.to.port != isa::Port::Ub || flow.from.port == isa::Port::Mask) continue;
        for (uint32_t element = 0; element < flow.count; ++element) {
            const uint32_t address = flows.base + flow.to.at(element);
            occurrence.write(target_of(executing_->operands, {isa::Space::UB}, address, type), address,
                             call.ub.subspan(address, flow.to.bytes));
        }
    }
}

// All that the threads of one call write from a line is one occurrence.
void WatchedCore::on(const WarpRan& event) {
    Pending& pending = queue_of(isa::Pipe::V).front();
    const bool is_whole_call = pending.whole && !pending.threads_came;
    for (const WarpInstruction& instruction : event.instructions) {
        if (!is_whole_call) {
            if (instruction.action == WarpAction::Step || line_.frame_of(instruction.site) == nullptr) continue;
            if (!std::exchange(pending.threads_came, true)) pending.whole = begin_occurrence();
        }
        if (!pending.whole || (instruction.action != WarpAction::Store && instruction.action != WarpAction::Atomic))
            continue;
        for_each_lane(instruction.lanes, [&](uint32_t lane) {
            const uint64_t address = instruction.addresses[lane];
            // Memory may hold what the warp wrote later, so it serves only for values that the event has no room for.
            const std::byte* value = instruction.bytes <= sizeof(uint64_t)
                                         ? reinterpret_cast<const std::byte*>(&instruction.values[lane])
                                         : memories_.at({instruction.space}, address);
            pending.whole->write(target_of(pending.operands, {instruction.space}, address, isa::Type::None), address,
                                 {value, instruction.bytes});
        });
    }
}

void WatchedCore::on(const WorkFinished& event) {
    std::deque<Pending>& queue = queue_of(event.pipe.pipe);
    const Pending& pending = queue.front();
    if (pending.whole) {
        if (const isa::Operation* operation = event.command.operation()) take_writes(*operation, pending);
        pending.whole->takes_effect(event.cycle);
    }
    for (const Shared& occurrence : pending.instructions) {
        if (occurrence) occurrence->takes_effect(event.cycle);
    }
    queue.pop_front();
    show_finished();
}

// One that neither the program nor any command holds can get no more writes.
void WatchedCore::show_finished() {
    while (!unshown_.empty() && unshown_.front().use_count() == 1 && !unshown_.front()->awaits_type()) {
        line_.show(unshown_.front()->result(true));
        unshown_.pop_front();
    }
}

void WatchedCore::show_all() {
    leave_line();
    for (const Shared& occurrence : std::exchange(unshown_, {}))
        line_.show(occurrence->result(occurrence.use_count() == 1));
}

}  // namespace davsim::model
