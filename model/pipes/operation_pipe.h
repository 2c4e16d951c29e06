// A pipe that copies or multiplies: MTE1, MTE2, MTE3, M or FIX.
#pragma once

#include "model/pipes/queued_pipe.h"

namespace davsim::model {

// An operation holds the pipe while it works, and ends a fixed latency later, so the latencies of operations overlap.
class OperationPipe : public QueuedPipe {
public:
    using QueuedPipe::QueuedPipe;

protected:
    std::optional<Slot> try_start(const Command& command) override;
    void finish(const Command& command) override;

private:
    GmTraffic traffic_of(const Command& command) const;
    void take_ub_banks(const isa::Operation& operation, Cycles until) const;
    void check_length(const isa::Operation& operation) const;
    void check_bounds(const isa::Operation& operation) const;
};

}  // namespace davsim::model
