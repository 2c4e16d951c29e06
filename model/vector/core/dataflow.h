// Who waits for whom in a vector function: wakes instructions when their operands and barriers allow, and frees
// registers after their last reader.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/base/settings/vector_settings.h"
#include "model/vector/core/calendar.h"
#include "model/vector/core/decoded.h"

namespace davsim::model {

class Dataflow {
public:
    struct Node {
        Cycles cycle = 0;  // of its issue; before that, the earliest that what is known so far allows
        uint32_t first_waiter = kNobody;
        uint32_t unissued_producers = 0;
        uint32_t next_woken = kNobody;
        // Of each result: those that have not issued, where all that are not yet dispatched count as one.
        std::array<uint32_t, 2> readers{};
        std::array<isa::Value, 4> operands{};
        Decoded::Kind kind{};
        uint8_t timing_class = 0;
        uint8_t variant = 0;
        uint8_t conflict_cycles = 0;
        bool issued = false;
    };

    // It looks up only instructions that have not issued.
    Dataflow(const DecodedCode& code, const VectorSettings& settings, Calendar& calendar);

    // Instructions are dispatched in program order. Each is then woken through the calendar.
    void dispatch(uint32_t instruction, Cycles now);

    // Returns the cycle at which the instruction completes.
    Cycles issue(uint32_t instruction, Cycles now, uint32_t conflict_cycles);

    const Node& node(uint32_t instruction) const { return nodes_[instruction]; }
    const InstructionTiming& timing(uint32_t instruction) const {
        return settings_.instructions[nodes_[instruction].timing_class];
    }

    // Also of the calendar.
    void add_to(Snapshot& snapshot);

private:
    struct Waiter {
        uint32_t instruction;
        uint32_t delay;
        uint32_t next;
    };

    // The accesses of one of the classes that a mem_bar can name.
    struct AccessClass {
        uint8_t bit;
        uint32_t held_by = kNobody;      // the last barrier that named it as the later class
        std::vector<uint32_t> unfenced;  // since the last barrier that named it as the earlier class
    };

    void rename(uint32_t instruction);
    uint32_t forwarding(isa::RegisterKind kind, uint32_t producer, uint32_t consumer) const;
    const BarrierSettings& barrier_figures(uint32_t barrier) const;
    void order_access(uint32_t access);
    void order_barrier(uint32_t barrier);
    void wait_for(uint32_t producer, uint32_t consumer, uint32_t delay);
    void wake(uint32_t instruction, Cycles now);
    void free_register(isa::RegisterKind kind, Cycles cycle);
    void add_producer_to(Snapshot& snapshot, uint32_t producer, uint32_t longest_delay) const;
    void add_accesses_to(Snapshot& snapshot, std::vector<uint32_t>& accesses) const;

    const DecodedCode& code_;
    const VectorSettings& settings_;
    Calendar& calendar_;
    std::vector<Node> nodes_;         // of the instructions that have been dispatched
    uint32_t all_issued_before_ = 0;  // it may lag behind
    std::vector<isa::Value> named_;   // by the register's number
    std::vector<Waiter> waiters_;
    uint32_t first_spare_waiter_ = kNobody;
    std::array<AccessClass, 3> access_classes_;
    std::vector<uint32_t> since_barrier_;  // accesses of any class
    uint32_t last_barrier_ = kNobody;
};

}  // namespace davsim::model
