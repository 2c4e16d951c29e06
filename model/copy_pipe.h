// MTE2 and MTE3, which copy from GM to UB and back.
#pragma once

#include "model/queued_pipe.h"

namespace davsim::model {

// A copy holds the pipe while its bytes move, and ends a fixed latency later, so the latencies of copies overlap.
class CopyPipe : public QueuedPipe {
public:
    CopyPipe(const sc_core::sc_module_name& name, const CoreContext& core, isa::Pipe pipe, const CopySettings& settings)
        : QueuedPipe(name, core, pipe, settings.queue_depth), settings_(settings) {}

private:
    Schedule start(const Command& command) override;
    void finish(const Command& command) override;

    const CopySettings& settings_;
};

}  // namespace davsim::model
