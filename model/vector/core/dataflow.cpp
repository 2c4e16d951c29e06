// Links each dispatched instruction to those that it waits for, and follows the links when they issue.
#include "model/vector/core/dataflow.h"

#include <algorithm>

namespace davsim::model {

using isa::RegisterKind;
using isa::Value;

Dataflow::Dataflow(const DecodedCode& code, const VectorSettings& settings, Calendar& calendar)
    : code_(code),
      settings_(settings),
      calendar_(calendar),
      access_classes_{
          {{isa::kVectorLoad, kNobody, {}}, {isa::kVectorStore, kNobody, {}}, {isa::kScalarStore, kNobody, {}}}} {
    nodes_.reserve(code.size());
}

// Cycles from the issue of a value's producer to the issue of its consumer.
uint32_t Dataflow::forwarding(RegisterKind kind, uint32_t producer, uint32_t consumer) const {
    if (kind == RegisterKind::Align) return settings_.registers.align_forwarding;
    const InstructionTiming& from = timing(producer);
    // Every sub-unit takes a predicate as soon as its producer can give it.
    const uint32_t bypass = kind == RegisterKind::Vector ? std::min(from.bypass, timing(consumer).bypass) : from.bypass;
    return std::max(settings_.registers.least_forwarding + bypass, from.latency) - bypass;
}

void Dataflow::dispatch(uint32_t instruction, Cycles now) {
    const Decoded& own = code_[instruction];
    Node& node = nodes_.emplace_back();
    node.kind = own.kind;
    node.timing_class = own.timing_class;
    node.variant = own.variant;
    node.issued = own.is_marker();
    if (node.issued) return;
    const bool computes = own.kind == Decoded::Kind::Compute;
    node.cycle = now + (computes ? settings_.dispatch.cycles_to_compute : settings_.dispatch.cycles_to_access);
    if (own.kind == Decoded::Kind::Barrier) {
        order_barrier(instruction);
    } else {
        rename(instruction);
        if (!computes) order_access(instruction);
    }
    if (node.unissued_producers == 0) wake(instruction, now);
}

void Dataflow::rename(uint32_t instruction) {
    const Decoded& own = code_[instruction];
    Node& node = nodes_[instruction];
    for (size_t operand = 0; operand < own.operands.size(); ++operand) {
        const RegisterName name = own.operands[operand];
        if (name.number == RegisterName::kNone) continue;
        const Value value = node.operands[operand] = named_[name.number];
        const uint32_t producer = isa::producer_of(value);
        if (name.is_last_use == 0) ++nodes_[producer].readers[value % 2];
        wait_for(producer, instruction, forwarding(name.kind(), producer, instruction));
    }
    for (uint32_t result = 0; result < own.results.size(); ++result) {
        const uint32_t number = own.results[result].number;
        if (number == RegisterName::kNone) continue;
        if (number >= named_.size()) named_.resize(number + 1, isa::kUnwritten);
        named_[number] = isa::result_of(instruction, result);
        node.readers[result] = 1;
    }
}

const BarrierSettings& Dataflow::barrier_figures(uint32_t barrier) const {
    const uint8_t earlier = isa::Barrier::decode(nodes_[barrier].variant).earlier;
    return earlier == isa::kVectorLoad ? settings_.barrier_after_loads : settings_.barrier_after_stores;
}

void Dataflow::order_access(uint32_t access) {
    uint8_t bit = nodes_[access].kind == Decoded::Kind::Load ? isa::kVectorLoad : isa::kVectorStore;
    if (nodes_[access].kind == Decoded::Kind::ScalarStore) bit = isa::kScalarStore;
    AccessClass& accesses = *std::ranges::find(access_classes_, bit, &AccessClass::bit);
    accesses.unfenced.push_back(access);
    since_barrier_.push_back(access);
    if (accesses.held_by != kNobody)
        wait_for(accesses.held_by, access, barrier_figures(accesses.held_by).resume_cycles);
}

// A barrier's node stands for its release. Barriers run in order, so each one need only wait for the accesses that no
// earlier one has waited for.
void Dataflow::order_barrier(uint32_t barrier) {
    const BarrierSettings& figures = barrier_figures(barrier);
    nodes_[barrier].cycle += figures.release_cycles;
    if (last_barrier_ != kNobody) {
        wait_for(last_barrier_, barrier,
                 barrier_figures(last_barrier_).retire_cycles + figures.gap_cycles + figures.release_cycles);
    }
    // The first barrier of a function does not wait for loads to start.
    for (const uint32_t access : since_barrier_) {
        if (last_barrier_ != kNobody || nodes_[access].kind != Decoded::Kind::Load)
            wait_for(access, barrier, figures.issue_cycles + figures.release_cycles);
    }
    since_barrier_.clear();
    last_barrier_ = barrier;
    const isa::Barrier classes = isa::Barrier::decode(nodes_[barrier].variant);
    for (AccessClass& accesses : access_classes_) {
        if ((classes.later & accesses.bit) != 0) accesses.held_by = barrier;
        if ((classes.earlier & accesses.bit) == 0) continue;
        for (const uint32_t access : accesses.unfenced) wait_for(access, barrier, timing(access).latency);
        accesses.unfenced.clear();
    }
}

void Dataflow::wait_for(uint32_t producer, uint32_t consumer, uint32_t delay) {
    Node& from = nodes_[producer];
    Node& to = nodes_[consumer];
    if (from.issued) {
        to.cycle = std::max(to.cycle, from.cycle + from.conflict_cycles + delay);
        return;
    }
    if (first_spare_waiter_ == kNobody) {
        first_spare_waiter_ = waiters_.size();
        waiters_.push_back({0, 0, kNobody});
    }
    const uint32_t link = first_spare_waiter_;
    first_spare_waiter_ = waiters_[link].next;
    waiters_[link] = {consumer, delay, from.first_waiter};
    from.first_waiter = link;
    ++to.unissued_producers;
}

void Dataflow::wake(uint32_t instruction, Cycles now) {
    Node& node = nodes_[instruction];
    // A computation spends the cycle before its issue moving to a unit's queue.
    const Cycles cycle = node.kind == Decoded::Kind::Compute ? node.cycle - 1 : node.cycle;
    Calendar::Day& day = calendar_.at(std::max(cycle, now + 1));
    node.next_woken = day.first_woken;
    day.first_woken = instruction;
}

Cycles Dataflow::issue(uint32_t instruction, Cycles now, uint32_t conflict_cycles) {
    Node& node = nodes_[instruction];
    node.issued = true;
    node.cycle = now;
    node.conflict_cycles = conflict_cycles;
    for (uint32_t link = node.first_waiter; link != kNobody;) {
        const Waiter waiter = waiters_[link];
        Node& consumer = nodes_[waiter.instruction];
        consumer.cycle = std::max(consumer.cycle, now + conflict_cycles + waiter.delay);
        if (--consumer.unissued_producers == 0) wake(waiter.instruction, now);
        waiters_[link].next = first_spare_waiter_;
        first_spare_waiter_ = link;
        link = waiter.next;
    }
    if (node.kind == Decoded::Kind::Barrier) return now + barrier_figures(instruction).retire_cycles;

    const Decoded& own = code_[instruction];
    for (size_t operand = 0; operand < node.operands.size(); ++operand) {
        const Value value = node.operands[operand];
        if (value != isa::kUnwritten && --nodes_[isa::producer_of(value)].readers[value % 2] == 0)
            free_register(own.operands[operand].kind(), now + settings_.registers.release_cycles);
    }
    const Cycles done = now + conflict_cycles + timing(instruction).latency;
    if (node.readers[0] == 0) free_register(own.results[0].kind(), done);
    if (node.readers[1] == 0) free_register(own.results[1].kind(), done);
    return done;
}

void Dataflow::free_register(RegisterKind kind, Cycles cycle) {
    if (kind == RegisterKind::Vector) ++calendar_.at(cycle).freed.vectors;
    if (kind == RegisterKind::Predicate) ++calendar_.at(cycle).freed.predicates;
}

// Operands and counts of readers are left out: they follow from the code and from which instructions have issued.
void Dataflow::add_to(Snapshot& snapshot) {
    while (all_issued_before_ < nodes_.size() && nodes_[all_issued_before_].issued) ++all_issued_before_;
    for (uint32_t instruction = all_issued_before_; instruction < nodes_.size(); ++instruction) {
        const Node& node = nodes_[instruction];
        if (node.issued) continue;
        snapshot.add_instruction(instruction);
        snapshot.add_cycle(node.cycle);
        for (uint32_t link = node.first_waiter; link != kNobody; link = waiters_[link].next) {
            snapshot.add_instruction(waiters_[link].instruction);
            snapshot.add(waiters_[link].delay);
        }
        snapshot.end_list();
    }
    snapshot.end_list();

    calendar_.for_each_day(snapshot.now(), [&](Cycles cycle, const Calendar::Day& day) {
        snapshot.add_cycle(cycle);
        day.freed.add_to(snapshot);
        for (uint32_t woken = day.first_woken; woken != kNobody; woken = nodes_[woken].next_woken)
            snapshot.add_instruction(woken);
        snapshot.end_list();
    });
    snapshot.end_list();

    const uint32_t least = std::max(settings_.registers.least_forwarding, settings_.registers.align_forwarding);
    for (const Value value : named_) {
        const uint32_t producer = value == isa::kUnwritten ? kNobody : isa::producer_of(value);
        add_producer_to(snapshot, producer, producer == kNobody ? 0 : std::max(least, timing(producer).latency));
    }
    snapshot.end_list();

    for (AccessClass& accesses : access_classes_) {
        add_producer_to(snapshot, accesses.held_by,
                        accesses.held_by == kNobody ? 0 : barrier_figures(accesses.held_by).resume_cycles);
        add_accesses_to(snapshot, accesses.unfenced);
    }
    add_accesses_to(snapshot, since_barrier_);
    const uint32_t gap = std::max(settings_.barrier_after_loads.gap_cycles, settings_.barrier_after_stores.gap_cycles);
    add_producer_to(snapshot, last_barrier_,
                    last_barrier_ == kNobody ? 0 : barrier_figures(last_barrier_).retire_cycles + gap);
}

// For one that instructions which are not dispatched yet may have to wait for.
void Dataflow::add_producer_to(Snapshot& snapshot, uint32_t producer, uint32_t longest_delay) const {
    enum Stage : uint8_t { Absent, Waiting, Recent, Past };
    if (producer == kNobody) return snapshot.add(Absent);
    const Node& node = nodes_[producer];
    if (!node.issued) {
        snapshot.add(Waiting);
        return snapshot.add_instruction(producer);
    }
    const Cycles over = node.cycle + node.conflict_cycles + longest_delay;
    if (over <= snapshot.now()) return snapshot.add(Past);
    snapshot.add(Recent);
    snapshot.add_cycle(over);
    snapshot.add(static_cast<uint32_t>(node.kind) << 16 | node.variant << 8 | node.timing_class);
}

// Also forgets those that can hold up no barrier any more, or the list would differ in every iteration.
void Dataflow::add_accesses_to(Snapshot& snapshot, std::vector<uint32_t>& accesses) const {
    const uint32_t to_issue =
        std::max(settings_.barrier_after_loads.issue_cycles, settings_.barrier_after_stores.issue_cycles);
    const auto longest_delay = [&](uint32_t access) { return std::max(to_issue, timing(access).latency); };
    std::erase_if(accesses, [&](uint32_t access) {
        const Node& node = nodes_[access];
        return node.issued && node.cycle + node.conflict_cycles + longest_delay(access) <= snapshot.now();
    });
    for (const uint32_t access : accesses) add_producer_to(snapshot, access, longest_delay(access));
    snapshot.end_list();
}

}  // namespace davsim::model
