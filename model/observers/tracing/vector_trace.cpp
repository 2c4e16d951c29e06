#include "model/observers/tracing/vector_trace.h"

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

#include "model/observers/tracing/known_flows.h"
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

VectorTrace::VectorTrace(const VectorMarks* marks, std::shared_ptr<KnownFlows> known)
    : known_(known ? std::move(known) : std::make_shared<KnownFlows>()) {
    if (marks != nullptr) carrier_.emplace(*marks);
}

// Two loads of the same bytes in a row give one value, which matters to x - x.
bool VectorTrace::subtracts_twins(const isa::VectorInstruction& instruction, const isa::Slots& slots) {
    bool subtracts = false;
    if (twins_) {
        subtracts = instruction.op == isa::VectorOp::Vsub && *twins_ == std::pair(slots.a, slots.b);
        if (slots.result == twins_->first || slots.result == twins_->second) twins_.reset();
    }
    if (instruction.op != isa::VectorOp::Vlds) {
        previous_load_.reset();
        return subtracts;
    }
    const std::pair load(instruction.address, instruction.variant);
    if (std::exchange(previous_load_, load) == load) twins_.emplace(steps_.back().slots.result, slots.result);
    return false;
}

// The most lanes that the mask in this slot could have, or kNoMask if that is all of them.
uint32_t VectorTrace::widest_mask(const isa::Call& call, uint32_t slot) {
    Value& mask = values_[slot];
    if (mask.varies) return mask.compared;
    if (mask.as_mask == kUnnumbered) mask.as_mask = known_->masks.number_of(*call.mask);
    return mask.as_mask;
}

// The flows must hold for all data, so a mask that varies counts as every lane that it could have.
[[gnu::always_inline]] inline void VectorTrace::find_flows(const isa::Call& call, Step& step) {
    using enum isa::VectorOp;
    const bool mask_varies = values_[step.slots.mask].varies;
    const isa::MaskValue mask = mask_varies ? isa::MaskValue::Any : isa::MaskValue::Actual;
    const std::optional<isa::FlowKey> key = isa::flow_key(call, mask);
    const isa::VectorOp op = call.instruction->op;
    KnownFlows::Found found{};
    if (key && !(key->mask_counts() && mask_varies)) {
        found = known_->find(call, mask, *key, key->mask_counts() ? widest_mask(call, step.slots.mask) : kNoMask);
        if (isa::key_follows_from_form(*call.instruction) && op != Vcmp && op != Vcmps)
            known_->latest.keep(key->form, {values_[step.slots.mask].as_mask, found});
    } else if (const uint32_t compared = values_[step.slots.mask].compared;
               mask_varies && compared != kNoMask && (op == Chistv2 || op == Dhistv2)) {
        // A histogram takes nothing from its inactive lanes.
        isa::Call widest = call;
        widest.mask = &known_->masks[compared];
        found = known_->find(widest, isa::MaskValue::Actual);
        found.steering &= ~isa::bit_of(Port::Mask);
    } else {
        found = known_->find(call, mask);
    }
    step.shape = found.shape;
    step.base = found.base;
    step.steering = found.steering;
    step.varying = found.sources;
}

void VectorTrace::executed(uint32_t index, const isa::Call& call, const isa::Slots& slots) {
    if (!subtracts_twins(*call.instruction, slots)) return record(index, call, slots);
    isa::Call plain = call;
    plain.b = plain.a;
    record(index, plain, slots);
}

void VectorTrace::record(uint32_t index, const isa::Call& call, const isa::Slots& slots) {
    using enum isa::VectorOp;
    const isa::VectorOp op = call.instruction->op;
    Step step{
        .kind = op == ScalarStore ? Step::Kind::ScalarStore : Step::Kind::Instruction, .index = index, .slots = slots};
    find_flows(call, step);

    const isa::Ports varying = varying_operands(slots) | isa::bit_of(Port::Ub);
    step.varying &= varying;
    depends_on_data_ |= (step.steering & varying) != 0;
    add_step(step, op == Vcmp || op == Vcmps ? widest_mask(call, slots.mask) : kNoMask);
    if (carrier_) carry_marks(call, steps_.back());
}

bool VectorTrace::skim(uint32_t index, const isa::VectorInstruction& instruction, const isa::Slots& slots) {
    const KnownFlows::Latest* latest = known_->latest.find(isa::form_of(instruction));
    if (latest == nullptr || latest->mask_number != values_[slots.mask].as_mask || twins_) return false;
    const auto [shape, base, steering, sources] = latest->found;
    const isa::Ports varying = varying_operands(slots);
    if ((sources & varying) == 0 || (steering & varying) != 0) return false;
    previous_load_.reset();
    add_step(
        {Step::Kind::Instruction, {}, steering, static_cast<isa::Ports>(sources & varying), index, shape, base, slots},
        kNoMask);
    return true;
}

// The slot that stands for unwritten registers counts as varying.
inline isa::Ports VectorTrace::varying_operands(const isa::Slots& slots) const {
    isa::Ports varying = 0;
    for (const Port port : kOperandPorts) varying |= values_[slot_of(slots, port)].varies ? isa::bit_of(port) : 0;
    return varying;
}

[[gnu::always_inline]] inline void VectorTrace::add_step(const Step& step, uint32_t compared) {
    steps_.push_back(step);
    const bool varies = step.varying != 0;
    for (const uint32_t slot : {step.slots.result, step.slots.second_result}) {
        if (slot == isa::Slots::kZero) continue;
        if (slot >= values_.size()) values_.resize(slot + 1);
        values_[slot] = {varies, varies ? kNoMask : kUnnumbered, compared};
    }
}

void VectorTrace::carry_marks(const isa::Call& call, const Step& step) {
    const FlowShape& shape = known_->shapes[step.shape];
    if (!carrier_->clear_results(shape, step.base, step.slots)) return;
    if ((step.varying & isa::bit_of(Port::Mask)) == 0)
        return carrier_->carry({step.index, step.slots, shape.flows, step.base, step.steering, &call});
    isa::find_flows(call, isa::MaskValue::Actual, actual_flows_);
    carrier_->carry({step.index, step.slots, actual_flows_.list, actual_flows_.base, actual_flows_.steering, &call});
}

bool VectorTrace::reads_unwritten_register() const {
    return std::ranges::any_of(steps_, [](const Step& step) {
        isa::Ports unwritten = 0;
        for (const Port port : kOperandPorts)
            unwritten |= slot_of(step.slots, port) == isa::Slots::kZero ? isa::bit_of(port) : 0;
        return (step.varying & unwritten) != 0;
    });
}

void VectorTrace::barrier(isa::Barrier barrier) { steps_.push_back({.kind = Step::Kind::Barrier, .barrier = barrier}); }

void VectorTrace::scalar_read(uint32_t address, uint32_t bytes, const isa::Site* site) {
    depends_on_data_ = true;
    if (bytes == 0) return;
    steps_.push_back({.kind = Step::Kind::ScalarRead, .index = static_cast<uint32_t>(scalar_reads_.size())});
    scalar_reads_.push_back({{address, bytes}, site});
}

VectorAccesses VectorTrace::accesses(std::span<const isa::Site* const> sites, std::span<const Stray> strays) const {
    NeedsCache& cache = known_->needs;
    std::vector<ByteSet> wanted(values_.size(), kNoBytes);  // by slot: the bytes that later instructions need
    const auto take = [&](uint32_t slot) {
        return slot == isa::Slots::kZero ? kNoBytes : std::exchange(wanted[slot], kNoBytes);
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
        const FlowShape& shape = known_->shapes[step.shape];
        const ByteSet result = take(step.slots.result), second_result = take(step.slots.second_result);
        if (shape.flows.empty()) continue;
        const Needs& needs = cache.of(step.shape, result, second_result);
        // No way leads back from a constant to a load.
        for (const Port port : kOperandPorts) {
            if ((step.varying & isa::bit_of(port)) == 0) continue;
            ByteSet& bytes = wanted[slot_of(step.slots, port)];
            bytes = cache.both(bytes, needs.operands[static_cast<size_t>(port)]);
        }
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
    accesses.uses_unwritten_register = wanted[isa::Slots::kZero] != kNoBytes;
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
            const FlowShape& shape = known_->shapes[step.shape];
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
