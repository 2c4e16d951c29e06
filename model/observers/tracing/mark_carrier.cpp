#include "model/observers/tracing/mark_carrier.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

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

uint8_t greatest_of(std::span<const uint8_t> marks) {
    uint8_t greatest = 0;
    for (const uint8_t mark : marks) greatest = std::max(greatest, mark);
    return greatest;
}

// `mark_at` gives the mark at an offset of the flow's source. The host's compiler vectorises the loop over a long move.
template <class MarkAt>
void follow(const Flow flow, uint8_t* target, const MarkAt mark_at) {
    const uint8_t added = flow.kind == Flow::Kind::Move ? 0 : VectorMarks::kComputed;
    for (uint32_t element = 0; element < flow.count; ++element) {
        uint8_t* const to = target + flow.to.at(element);
        const size_t from = flow.from.at(element);
        if (flow.kind == Flow::Kind::Mix) {
            uint8_t mark = 0;
            for (size_t i = 0; i < flow.from.bytes; ++i) mark = std::max(mark, mark_at(from + i));
            if (mark == 0) continue;
            for (size_t i = 0; i < flow.to.bytes; ++i) to[i] = std::max<uint8_t>(to[i], mark | added);
        } else {
            for (size_t i = 0; i < flow.to.bytes; ++i) {
                const uint8_t mark = mark_at(from + i);
                to[i] = std::max<uint8_t>(to[i], mark == 0 ? 0 : mark | added);
            }
        }
    }
}

// Gives each byte the greatest mark of its lane.
template <class Lane>
RegisterMarks greatest_in_lanes(RegisterMarks marks) {
    for (int bits = 8; bits < std::numeric_limits<Lane>::digits; bits *= 2) {
        auto lanes = std::bit_cast<std::array<Lane, isa::kRegisterBytes / sizeof(Lane)>>(marks);
        for (Lane& lane : lanes) lane = std::rotl(lane, bits);
        const auto turned = std::bit_cast<RegisterMarks>(lanes);
        for (size_t i = 0; i < marks.size(); ++i) marks[i] = std::max(marks[i], turned[i]);
    }
    return marks;
}

// A lane has 1, 2, 4 or 8 bytes.
RegisterMarks greatest_in_lanes(const RegisterMarks& marks, uint32_t lane) {
    switch (lane) {
        case 2: return greatest_in_lanes<uint16_t>(marks);
        case 4: return greatest_in_lanes<uint32_t>(marks);
        case 8: return greatest_in_lanes<uint64_t>(marks);
        default: return marks;
    }
}

// Most arithmetic mixes the bytes of each lane, and is quicker to follow as one long move of their greatest marks.
void follow_from_register(Flow flow, uint8_t* target, RegisterMarks source) {
    const uint32_t lane = flow.from.bytes;
    const bool is_lanewise = flow.kind == Flow::Kind::Mix && flow.from.stride == lane && flow.to.bytes == lane &&
                             flow.to.stride == lane && flow.from.offset % lane == 0;
    if (is_lanewise && std::has_single_bit(lane) && lane <= sizeof(uint64_t)) {
        source = greatest_in_lanes(source, lane);
        flow.to.bytes = flow.from.bytes = lane * std::exchange(flow.count, 1);
        flow.kind = Flow::Kind::Bitwise;
    }
    follow(flow, target, [&source](size_t offset) { return source[offset]; });
}

std::optional<uint32_t> first_unwritten(const Flow& load, const uint8_t* ub) {
    for (uint32_t element = 0; element < load.count; ++element) {
        const void* found = std::memchr(ub + load.from.at(element), VectorMarks::kUnwritten, load.from.bytes);
        if (found != nullptr) return static_cast<const uint8_t*>(found) - ub;
    }
    return std::nullopt;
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

void MarkCarrier::clear_absorbed(RegisterMarks& marks, Port port, const isa::Call& call,
                                 const isa::Slots& slots) const {
    const std::optional<isa::Absorption> rule = isa::absorption_of(*call.instruction);
    if (!rule || (port != rule->first && port != rule->second)) return;
    const Port other = port == rule->first ? rule->second : rule->first;
    const uint32_t slot = slot_of(slots, other);
    if (slot == isa::Slots::kZero) return;
    const isa::Register& values = *std::array{call.a, call.b, call.c}[static_cast<size_t>(other)];
    const RegisterMarks own = is_marked_[slot] != 0 ? registers_[slot] : RegisterMarks{};
    RegisterMarks matters;  // not 0 where the other operand lets this one through
    for (size_t i = 0; i < matters.size(); ++i)
        matters[i] = std::to_integer<uint8_t>(values.bytes[i] ^ rule->fill) | own[i];
    matters = greatest_in_lanes(matters, rule->bytes);
    for (size_t i = 0; i < marks.size(); ++i) marks[i] = matters[i] != 0 ? marks[i] : 0;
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
        if (greatest_of(source) < VectorMarks::kFirstStray) continue;
        for (uint32_t element = 0; element < flow.count; ++element)
            mark = std::max(mark, greatest_of(source.subspan(flow.from.at(element), flow.from.bytes)));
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
    for (const Flow& flow : instruction.flows) {
        if (flow.from.port == Port::Nothing) continue;
        uint8_t* const target = flow.to.port == Port::Ub ? ub : registers_[slot_of(slots, flow.to.port)].data();
        if (flow.from.port == Port::Ub) {
            if (const auto offset = memory_origin ? std::nullopt : first_unwritten(flow, ub))
                memory_origin =
                    marks_->origin(instruction.index, VectorMarks::Source::Memory, instruction.base + *offset);
            follow(flow, target, [ub, origin = memory_origin.value_or(0)](size_t offset) {
                return ub[offset] == VectorMarks::kUnwritten ? origin : ub[offset];
            });
            continue;
        }
        const uint32_t slot = slot_of(slots, flow.from.port);
        if (is_marked_[slot] == 0) continue;
        RegisterMarks source = registers_[slot];
        if (slot == isa::Slots::kZero) {
            if (!register_origin) register_origin = marks_->origin(instruction.index, VectorMarks::Source::Register, 0);
            source.fill(*register_origin);
        }
        // A lane that the mask leaves out is moved as it is.
        if (flow.kind != Flow::Kind::Move && instruction.call != nullptr)
            clear_absorbed(source, flow.from.port, *instruction.call, slots);
        follow_from_register(flow, target, source);
    }
    for (const uint32_t slot : {slots.result, slots.second_result}) {
        if (slot != isa::Slots::kZero) is_marked_[slot] = has_mark(registers_[slot]);
    }
}

}  // namespace davsim::model
