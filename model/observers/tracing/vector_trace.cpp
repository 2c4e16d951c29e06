#include "model/observers/tracing/vector_trace.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "model/observers/tracing/ub_events.h"

namespace davsim::model {

using isa::Port;

VectorTrace::VectorTrace(const VectorMarks* marks) {
    if (marks != nullptr) carrier_.emplace(*marks);
}

// Two loads of the same bytes in a row give one value, which matters to x - x. Gives the call with that made plain.
isa::Call VectorTrace::joining_twins(isa::Call call, const isa::Slots& slots) {
    if (twins_ && twins_ == std::pair(slots.a, slots.b) && call.instruction->op == isa::VectorOp::Vsub) call.b = call.a;
    if (twins_ && (slots.result == twins_->first || slots.result == twins_->second)) twins_.reset();
    const isa::VectorInstruction& now = *call.instruction;
    const bool repeats = now.op == isa::VectorOp::Vlds && previous_.op == now.op && previous_.address == now.address &&
                         previous_.variant == now.variant;
    if (repeats) twins_.emplace(steps_.back().slots.result, slots.result);
    previous_ = now;
    return call;
}

// The flows must hold for all data, so a mask that varies counts as every lane that it could have.
void VectorTrace::find_flows(const isa::Call& call, const isa::Slots& slots, bool mask_varies) {
    using enum isa::VectorOp;
    const isa::VectorOp op = call.instruction->op;
    isa::Call widest = call;
    if (mask_varies) {
        const auto found = compared_.find(slots.mask);
        widest.mask = found != compared_.end() ? &found->second : nullptr;
    }
    // A histogram takes nothing from its inactive lanes.
    if (mask_varies && widest.mask != nullptr && (op == Chistv2 || op == Dhistv2)) {
        isa::find_flows(widest, isa::MaskValue::Actual, flows_);
        flows_.steering &= ~isa::bit_of(Port::Mask);
    } else {
        isa::find_flows(call, mask_varies ? isa::MaskValue::Any : isa::MaskValue::Actual, flows_);
    }
    if ((op == Vcmp || op == Vcmps) && widest.mask != nullptr && slots.result != isa::Slots::kZero) {
        compared_[slots.result] = *widest.mask;
    } else {
        compared_.erase(slots.result);
        compared_.erase(slots.second_result);
    }
}

void VectorTrace::executed(uint32_t index, const isa::Call& issued, const isa::Slots& slots) {
    const isa::Call call = joining_twins(issued, slots);
    isa::Ports varying = isa::bit_of(Port::Ub);
    for (const Port port : kOperandPorts) {
        if (varies_[slot_of(slots, port)] != 0) varying |= isa::bit_of(port);
    }
    find_flows(call, slots, (varying & isa::bit_of(Port::Mask)) != 0);
    if ((flows_.steering & varying) != 0) depends_on_data_ = true;

    const uint32_t shape_index = shapes_.index_of(flows_.list);
    const FlowShape& shape = shapes_[shape_index];
    for (const uint32_t slot : {slots.result, slots.second_result}) {
        if (slot >= varies_.size()) varies_.resize(slot + 1);
        if (slot != isa::Slots::kZero) varies_[slot] = (shape.sources & varying) != 0;
    }
    const bool is_scalar = call.instruction->op == isa::VectorOp::ScalarStore;
    steps_.push_back(
        {is_scalar ? Step::Kind::ScalarStore : Step::Kind::Instruction, {}, index, shape_index, flows_.base, slots});

    if (!carrier_ || !carrier_->clear_results(shape, flows_.base, slots)) return;
    if ((shape.sources & varying & isa::bit_of(Port::Mask)) != 0) isa::find_flows(call, isa::MaskValue::Actual, flows_);
    carrier_->carry(index, call, flows_, slots);
}

void VectorTrace::barrier(isa::Barrier barrier) { steps_.push_back({.kind = Step::Kind::Barrier, .barrier = barrier}); }

void VectorTrace::scalar_read(uint32_t address, uint32_t bytes, const isa::Site* site) {
    depends_on_data_ = true;
    if (bytes == 0) return;
    steps_.push_back({.kind = Step::Kind::ScalarRead, .index = static_cast<uint32_t>(scalar_reads_.size())});
    scalar_reads_.push_back({{address, bytes}, site});
}

VectorAccesses VectorTrace::accesses(std::span<const isa::Site* const> sites) const {
    NeedsCache cache(shapes_);
    std::vector<RegisterBytes> wanted(varies_.size());  // by slot: the bytes that later instructions need
    const auto take = [&](uint32_t slot) {
        return slot == isa::Slots::kZero ? RegisterBytes() : std::exchange(wanted[slot], {});
    };
    std::vector<UbEvent> events;
    for (const Step& step : std::views::reverse(steps_)) {
        if (step.kind == Step::Kind::Barrier) {
            events.push_back({.barrier = step.barrier});
            continue;
        }
        if (step.kind == Step::Kind::ScalarRead) {
            const ScalarRead& read = scalar_reads_[step.index];
            events.push_back({isa::kScalarLoad, {}, 0, {&read.range, 1}, read.site});
            continue;
        }
        const FlowShape& shape = shapes_[step.shape];
        const RegisterBytes result = take(step.slots.result), second_result = take(step.slots.second_result);
        if (shape.flows.empty()) continue;
        const Needs& needs = cache.of(step.shape, result, second_result);
        for (const Port port : kOperandPorts)
            wanted[slot_of(step.slots, port)] |= needs.operands[static_cast<size_t>(port)];
        if (!shape.stored.empty()) {
            const uint8_t access = step.kind == Step::Kind::ScalarStore ? isa::kScalarStore : isa::kVectorStore;
            events.push_back({access, {}, step.base, shape.stored, sites[step.index]});
        }
        if (!needs.loaded.empty()) events.push_back({isa::kVectorLoad, {}, step.base, needs.loaded, sites[step.index]});
    }
    std::ranges::reverse(events);

    VectorAccesses accesses = accesses_of(events);
    accesses.uses_unwritten_register = wanted[isa::Slots::kZero].any();
    accesses.depends_on_data = depends_on_data_;
    return accesses;
}

}  // namespace davsim::model
