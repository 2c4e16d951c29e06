// The cores that run a block together, and how they take the launch's blocks in turn.
#pragma once

#include <algorithm>

#include "model/hardware/common/task.h"

namespace davsim::model {

class Team {
public:
    // The first round is dealt out in order, so that it does not hang on the order in which SystemC runs threads.
    Team(Task& task, uint32_t size) : task_(task), size_(size), block_(task.take_block()) {}

    // Nothing once the launch has no more.
    std::optional<uint32_t> block() const { return block_; }

    // One scheduler hands out the blocks, one after another.
    Cycles cycles_to_start() const {
        const Settings& settings = task_.settings;
        const Cycles waking = task_.outset.start == Start::First ? settings.first_launch_cycles : 0;
        const Cycles dispatched = waking + settings.launch_cycles + *block_ * settings.dispatch_cycles;
        return dispatched - std::min(dispatched, task_.now()) + settings.block_start_cycles;
    }

    // Each core calls this at the end of a block. Unless it is the last, it must then wait for moved_on().
    bool finish_block() {
        if (++finished_ < size_) return false;
        finished_ = 0;
        block_ = task_.take_block();
        moved_on_.notify(sc_core::SC_ZERO_TIME);
        return true;
    }
    sc_core::sc_event& moved_on() { return moved_on_; }

private:
    Task& task_;
    uint32_t size_;
    uint32_t finished_ = 0;
    std::optional<uint32_t> block_;
    sc_core::sc_event moved_on_;
};

}  // namespace davsim::model
