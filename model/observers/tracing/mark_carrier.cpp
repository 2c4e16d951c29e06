#include "model/observers/tracing/mark_carrier.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "isa/vector/flows/absorption.h"
#include "model/observers/tracing/vector_trace.h"

namespace davsim::model {
namespace {

using isa::Flow;
using isa::Port;

bool has_mark(std::span<const uint8_t> marks) {
    // They are all zero if the first is, and each equals the next.
    return marks[0] != 0 || std::memcmp(marks.data(), marks.data() + 1, marks.size() - 1) != 0;
}

// `mark_at` gives the mark at an offset of the flow's source.
template <class MarkAt>
void follow(const Flow flow, uint8_t* target, MarkAt mark_at) {
    const uint8_t added = flow.kind == Flow::Kind::Move ? 0 : VectorMarks::kComputed;
    for (uint32_t element = 0; element < flow.count; ++element) {
        uint8_t* const to = target + flow.to.at(element);
        const uint32_t from = flow.from.at(element);
        if (flow.kind == Flow::Kind::Mix) {
            uint8_t mark = 0;
            for (uint32_t i = 0; i < flow.from.bytes; ++i) mark = std::max(mark, mark_at(from + i));
            if (mark == 0) continue;
            for (uint32_t i = 0; i < flow.to.bytes; ++i) to[i] = std::max<uint8_t>(to[i], mark | added);
        } else {
            for (uint32_t i = 0; i < flow.to.bytes; ++i) {
                const uint8_t mark = mark_at(from + i);
                to[i] = std::max<uint8_t>(to[i], mark == 0 ? 0 : mark | added);
            }
        }
    }
}

}  // namespace

bool MarkCarrier::clear_results(const FlowShape& shape, uint32_t base, const isa::Slots& slots) {
    for (const uint32_t slot : {slots.result, slots.second_result}) {
        if (slot >= is_marked_.size()) is_marked_.resize(slot + 1);
        if (slot != isa::Slots::kZero) is_marked_[slot] = 0;
    }
    const auto in_ub = [&](ByteRange range) { return marks_->ub.subspan(base + range.offset, range.bytes); };
    for (const ByteRange range : shape.stored) std::ranges::fill(in_ub(range), uint8_t{0});
    const auto is_marked_source = [&](Port port) {
        return (shape.sources & isa::bit_of(port)) != 0 && is_marked_[slot_of(slots, port)] != 0;
    };
    return std::ranges::any_of(kOperandPorts, is_marked_source) || std::ranges::any_of(shape.loaded, has_mark, in_ub);
}

RegisterBytes MarkCarrier::absorbed_bytes(Port port, const isa::Call& call, const isa::Slots& slots) const {
    const std::optional<isa::Absorption> rule = isa::absorption_of(*call.instruction);
    if (!rule || (port != rule->first && port != rule->second)) return {};
    const Port other = port == rule->first ? rule->second : rule->first;
    const uint32_t slot = slot_of(slots, other);
    if (slot == isa::Slots::kZero) return {};
    const isa::Register& values = *std::array{call.a, call.b, call.c}[static_cast<size_t>(other)];
    RegisterBytes absorbed;
    for (uint32_t first = 0; first < isa::kRegisterBytes; first += rule->bytes) {
        if (!rule->absorbs(values, first)) continue;
        if (is_marked_[slot] != 0 && has_mark(std::span(registers_[slot]).subspan(first, rule->bytes))) continue;
        for (uint32_t i = 0; i < rule->bytes; ++i) absorbed[first + i] = true;
    }
    return absorbed;
}

// Indices into a register are left out, since the result's marks tell all that they do.
void MarkCarrier::check_steering(const Instruction& instruction) const {
    const auto accesses_ub = [](const Flow& flow) { return flow.from.port == Port::Ub || flow.to.port == Port::Ub; };
    uint8_t mark = 0;
    for (const Flow& flow : instruction.flows) {
        const Port port = flow.from.port;
        const bool steers =
            (instruction.steering & isa::bit_of(port)) != 0 || (flow.to.port == Port::Ub && port == Port::Mask);
        if (!steers || port > Port::Mask || is_marked_[slot_of(instruction.slots, port)] == 0) continue;
        if (port != Port::Mask && std::ranges::none_of(instruction.flows, accesses_ub)) continue;
        const std::span source(registers_[slot_of(instruction.slots, port)]);
        for (uint32_t element = 0; element < flow.count; ++element)
            mark = std::max(mark, std::ranges::max(source.subspan(flow.from.at(element), flow.from.bytes)));
    }
    if (mark >= VectorMarks::kFirstStray && marks_->steers) marks_->steers(instruction.index, mark);
}

void MarkCarrier::carry(const Instruction& instruction) {
    const isa::Slots& slots = instruction.slots;
    registers_.resize(is_marked_.size());
    check_steering(instruction);
    for (const uint32_t slot : {slots.result, slots.second_result}) registers_[slot] = {};
    uint8_t* const ub = marks_->ub.data() + instruction.base;
    std::optional<uint8_t> memory_origin, register_origin;
    std::array<std::optional<RegisterBytes>, kOperandPorts.size()> absorbed_by_port;
    const auto absorbed_in = [&](const Flow& flow) {
        // A lane that the mask leaves out is moved as it is.
        if (flow.kind == Flow::Kind::Move || instruction.call == nullptr) return RegisterBytes();
        std::optional<RegisterBytes>& known = absorbed_by_port[static_cast<size_t>(flow.from.port)];
        if (!known) known = absorbed_bytes(flow.from.port, *instruction.call, slots);
        return *known;
    };
    for (const Flow& flow : instruction.flows) {
        if (flow.from.port == Port::Nothing) continue;
        uint8_t* const target = flow.to.port == Port::Ub ? ub : registers_[slot_of(slots, flow.to.port)].data();
        if (flow.from.port == Port::Ub) {
            follow(flow, target, [&](uint32_t offset) {
                if (ub[offset] != VectorMarks::kUnwritten) return ub[offset];
                if (!memory_origin)
                    memory_origin =
                        marks_->origin(instruction.index, VectorMarks::Source::Memory, instruction.base + offset);
                return *memory_origin;
            });
        } else if (const uint32_t slot = slot_of(slots, flow.from.port); slot == isa::Slots::kZero) {
            if (!register_origin) register_origin = marks_->origin(instruction.index, VectorMarks::Source::Register, 0);
            const RegisterBytes absorbed = absorbed_in(flow);
            follow(flow, target, [&](uint32_t offset) { return absorbed[offset] ? uint8_t{0} : *register_origin; });
        } else if (is_marked_[slot] != 0) {
            const RegisterBytes absorbed = absorbed_in(flow);
            const Marks& source = registers_[slot];
            follow(flow, target, [&](uint32_t offset) { return absorbed[offset] ? uint8_t{0} : source[offset]; });
        }
    }
    for (const uint32_t slot : {slots.result, slots.second_result}) {
        if (slot != isa::Slots::kZero) is_marked_[slot] = has_mark(registers_[slot]);
    }
}

}  // namespace davsim::model
