// A pipe that copies or multiplies: MTE1, MTE2, MTE3, M or FIX.
#pragma once

#include "model/hardware/memory/bus_interface.h"
#include "model/hardware/pipes/queued_pipe.h"

namespace davsim::model {

// An operation holds the pipe while it works, and ends a fixed latency later, so the latencies of operations overlap.
// Its settings are those of its path, which come with it.
class OperationPipe : public QueuedPipe {
public:
    sc_core::sc_port<MemoryAccess> memory{"memory"};

    using QueuedPipe::QueuedPipe;

protected:
    std::optional<Slot> try_start(const Command& command, Cycles issued) override;
    void finish(const Command& command) override;

private:
    Transfer transfer_of(const OperationCall& call);
    uint32_t l1_bank_of(const isa::Region& region) const;
    double lost_in_l1(const isa::Operation& operation, double cycles);
    void take_banks(const isa::Operation& operation, Cycles until);
    void check_length(const isa::Operation& operation) const;
    void check_bounds(const isa::Operation& operation);
};

}  // namespace davsim::model
