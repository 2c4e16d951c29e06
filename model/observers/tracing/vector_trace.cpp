#include "model/observers/tracing/vector_trace.h"

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

#include "model/observers/tracing/ub_events.h"

namespace davsim::model {

using isa::Port;

namespace {

// Calls `visit(begin, end, mark)` for the strays among these bytes that an instruction loads.
template <typename Visit>
void for_each_stray(std::span<const Stray> strays, const isa::Site* site, uint32_t address, uint32_t bytes,
                    Visit visit) {
    for (const auto& [run, mark] : strays) {
        const uint32_t begin = std::max(address, run.address), end = std::min(address + bytes, run.address + run.bytes);
        if (run.site == site && begin < end) visit(begin, end, mark);
    }
}

// The strays of one site are in order.
std::vector<ByteRange> without(std::span<const Stray> strays, const UbEvent& load) {
    std::vector<ByteRange> kept;
    for (const ByteRange range : load.ranges) {
        uint32_t at = range.offset;
        for_each_stray(strays, load.site, load.base + at, range.bytes, [&](uint32_t begin, uint32_t end, uint8_t) {
            if (load.base + at < begin) kept.push_back({at, begin - load.base - at});
            at = end - load.base;
        });
        if (at < range.end()) kept.push_back({at, range.end() - at});
    }
    return kept;
}

}  // namespace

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
    steps_.push_back({is_scalar ? Step::Kind::ScalarStore : Step::Kind::Instruction,
                      {},
                      flows_.steering,
                      index,
                      shape_index,
                      flows_.base,
                      slots});

    if (!carrier_ || !carrier_->clear_results(shape, flows_.base, slots)) return;
    if ((shape.sources & varying & isa::bit_of(Port::Mask)) != 0) isa::find_flows(call, isa::MaskValue::Actual, flows_);
    carrier_->carry({index, slots, flows_.list, flows_.base, flows_.steering, &call});
}

void VectorTrace::barrier(isa::Barrier barrier) { steps_.push_back({.kind = Step::Kind::Barrier, .barrier = barrier}); }

void VectorTrace::scalar_read(uint32_t address, uint32_t bytes, const isa::Site* site) {
    depends_on_data_ = true;
    if (bytes == 0) return;
    steps_.push_back({.kind = Step::Kind::ScalarRead, .index = static_cast<uint32_t>(scalar_reads_.size())});
    scalar_reads_.push_back({{address, bytes}, site});
}

VectorAccesses VectorTrace::accesses(std::span<const isa::Site* const> sites, std::span<const Stray> strays) const {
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
    std::deque<std::vector<ByteRange>> trimmed;
    for (UbEvent& event : events) {
        const auto is_its_own = [&](const Stray& stray) { return stray.run.site == event.site; };
        const bool loads = (event.access & (isa::kVectorLoad | isa::kScalarLoad)) != 0;
        if (loads && std::ranges::any_of(strays, is_its_own))
            event.ranges = trimmed.emplace_back(without(strays, event));
    }

    VectorAccesses accesses = accesses_of(events);
    accesses.uses_unwritten_register = wanted[isa::Slots::kZero].any();
    accesses.depends_on_data = depends_on_data_;
    return accesses;
}

StrayEffects VectorTrace::follow(std::span<const isa::Site* const> sites, std::span<const Stray> strays,
                                 uint32_t ub_bytes) const {
    StrayEffects effects;
    std::vector<uint8_t> ub(ub_bytes);
    const VectorMarks marks{ub, [](uint32_t, VectorMarks::Source, uint32_t) { return uint8_t{0}; },
                            [&](uint32_t index, uint8_t mark) { effects.steering.emplace_back(sites[index], mark); }};
    MarkCarrier carrier(marks);
    uint32_t lowest = ub_bytes, highest = 0;            // of what may have been marked
    std::vector<std::pair<uint32_t, uint8_t>> covered;  // bytes are strays only to the load that overruns
    const auto cover = [&](uint32_t begin, uint32_t end, uint8_t mark) {
        for (uint32_t at = begin; at < end; ++at) covered.emplace_back(at, std::exchange(ub[at], mark));
    };
    for (const Step& step : steps_) {
        if (step.kind == Step::Kind::ScalarRead) {
            const ScalarRead& read = scalar_reads_[step.index];
            for_each_stray(strays, read.site, read.range.offset, read.range.bytes, cover);
            const uint8_t mark = std::ranges::max(marks.ub.subspan(read.range.offset, read.range.bytes));
            if (mark != 0) effects.read_by_scalar_code.emplace_back(read.site, mark);
        } else if (step.kind != Step::Kind::Barrier) {
            const FlowShape& shape = shapes_[step.shape];
            for (const ByteRange range : shape.loaded)
                for_each_stray(strays, sites[step.index], step.base + range.offset, range.bytes, cover);
            if (carrier.clear_results(shape, step.base, step.slots)) {
                carrier.carry({step.index, step.slots, shape.flows, step.base, step.steering});
                for (const ByteRange range : shape.stored) {
                    lowest = std::min(lowest, step.base + range.offset);
                    highest = std::max(highest, step.base + range.end());
                }
            }
        }
        for (; !covered.empty(); covered.pop_back()) ub[covered.back().first] = covered.back().second;
    }
    for (uint32_t begin = lowest, end = lowest; begin < highest; begin = end) {
        while (end < highest && ub[end] == ub[begin]) ++end;
        if (ub[begin] != 0) effects.stored.push_back({{begin, end - begin, nullptr}, ub[begin]});
    }
    return effects;
}

}  // namespace davsim::model
