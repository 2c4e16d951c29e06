// Links each dispatched instruction to those that it waits for, and follows the links when they issue.
#include "model/vector/core/dataflow.h"

#include <algorithm>

#include "isa/base/fault.h"

namespace davsim::model {
namespace {

using isa::RegisterKind;
using isa::Value;
using isa::VectorClass;

std::array<Value, 4> operands_of(const isa::VectorInstruction& instruction) {
    return {instruction.a, instruction.b, instruction.c, instruction.mask};
}

bool is_timed_by_table(VectorClass op_class) {
    return op_class != VectorClass::Marker && op_class != VectorClass::Barrier;
}

}  // namespace

Dataflow::Dataflow(std::span<const isa::VectorInstruction> recording, const VectorSettings& settings,
                   Calendar& calendar)
    : recording_(recording),
      table_(isa::vector_table()),
      settings_(settings),
      calendar_(calendar),
      access_classes_{
          {{isa::kVectorLoad, kNobody, {}}, {isa::kVectorStore, kNobody, {}}, {isa::kScalarStore, kNobody, {}}}} {
    nodes_.reserve(recording.size());
    for (uint32_t instruction = 0; instruction < recording.size(); ++instruction) {
        try {
            decode(instruction);
        } catch (isa::Fault& fault) {
            fault.instruction = instruction;
            throw;
        }
    }
}

void Dataflow::decode(uint32_t instruction) {
    Node& node = nodes_.emplace_back();
    node.op_class = isa::info(recording_[instruction].op).op_class;
    if (!is_timed_by_table(node.op_class)) return;
    node.timing_class = settings_.instructions.class_of(recording_[instruction]);
    for (const Value value : operands_of(recording_[instruction])) {
        if (value != isa::kUnwritten) ++nodes_[isa::producer_of(value)].readers[value % 2];
    }
}

RegisterKind Dataflow::kind_of(Value value) const {
    const isa::VectorOpInfo& producer = info(isa::producer_of(value));
    return value % 2 == 0 ? producer.first_result : producer.second_result;
}

// Cycles from the issue of the value's producer to the issue of its consumer.
uint32_t Dataflow::forwarding(Value value, uint32_t consumer) const {
    const RegisterKind kind = kind_of(value);
    if (kind == RegisterKind::Align) return settings_.registers.align_forwarding;
    const InstructionTiming& from = timing(isa::producer_of(value));
    // Every sub-unit takes a predicate as soon as its producer can give it.
    const uint32_t bypass = kind == RegisterKind::Vector ? std::min(from.bypass, timing(consumer).bypass) : from.bypass;
    return std::max(settings_.registers.least_forwarding + bypass, from.latency) - bypass;
}

void Dataflow::dispatch(uint32_t instruction, Cycles now) {
    Node& node = nodes_[instruction];
    if (node.op_class == VectorClass::Marker) {
        node.cycle = now;
        return;
    }
    const bool computes = node.op_class == VectorClass::Compute;
    node.cycle = now + (computes ? settings_.dispatch.cycles_to_compute : settings_.dispatch.cycles_to_access);
    if (node.op_class == VectorClass::Barrier) {
        order_barrier(instruction);
    } else {
        for (const Value value : operands_of(recording_[instruction])) {
            if (value != isa::kUnwritten)
                wait_for(isa::producer_of(value), instruction, forwarding(value, instruction));
        }
        if (!computes) order_access(instruction);
    }
    if (node.unissued_producers == 0) wake(instruction, now);
}

const BarrierSettings& Dataflow::barrier_figures(uint32_t barrier) const {
    const uint8_t earlier = isa::Barrier::decode(recording_[barrier].variant).earlier;
    return earlier == isa::kVectorLoad ? settings_.barrier_after_loads : settings_.barrier_after_stores;
}

void Dataflow::order_access(uint32_t access) {
    uint8_t bit = nodes_[access].op_class == VectorClass::Load ? isa::kVectorLoad : isa::kVectorStore;
    if (recording_[access].op == isa::VectorOp::ScalarStore) bit = isa::kScalarStore;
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
        if (last_barrier_ != kNobody || nodes_[access].op_class == VectorClass::Store)
            wait_for(access, barrier, figures.issue_cycles + figures.release_cycles);
    }
    since_barrier_.clear();
    last_barrier_ = barrier;
    const isa::Barrier classes = isa::Barrier::decode(recording_[barrier].variant);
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
    const Cycles cycle = node.op_class == VectorClass::Compute ? node.cycle - 1 : node.cycle;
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
    if (node.op_class == VectorClass::Barrier) return now + barrier_figures(instruction).retire_cycles;

    for (const Value value : operands_of(recording_[instruction])) {
        if (value != isa::kUnwritten && --nodes_[isa::producer_of(value)].readers[value % 2] == 0) {
            free_register(kind_of(value), now + settings_.registers.release_cycles);
        }
    }
    const Cycles done = now + conflict_cycles + timing(instruction).latency;
    if (node.readers[0] == 0) free_register(info(instruction).first_result, done);
    if (node.readers[1] == 0) free_register(info(instruction).second_result, done);
    return done;
}

void Dataflow::free_register(RegisterKind kind, Cycles cycle) {
    if (kind == RegisterKind::Vector) ++calendar_.at(cycle).freed.vectors;
    if (kind == RegisterKind::Predicate) ++calendar_.at(cycle).freed.predicates;
}

}  // namespace davsim::model
