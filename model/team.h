// The cores that run a block together, and how they take the launch's blocks in turn.
#pragma once

#include <cstdint>
#include <optional>
#include <systemc>

#include "model/simulate.h"

namespace davsim::model {

struct Blocks {
    const Launch& launch;
    const void* launcher_frame;
    uint32_t taken = 0;
};

class Team {
public:
    // The first round is dealt out in order, so that it does not hang on the order in which SystemC starts threads.
    Team(Blocks& blocks, uint32_t size) : blocks_(blocks), size_(size), block_(blocks.taken++) {}

    const Blocks& blocks() const { return blocks_; }
    // Nothing once the launch has no more.
    std::optional<uint32_t> block() const { return block_; }

    // Each core's thread calls this at the end of a block. If there is another, it returns once all have.
    void finish_block() {
        if (++finished_ < size_) return sc_core::wait(moved_on_);
        finished_ = 0;
        block_ = blocks_.taken < blocks_.launch.blocks ? std::optional(blocks_.taken++) : std::nullopt;
        moved_on_.notify(sc_core::SC_ZERO_TIME);
    }

private:
    Blocks& blocks_;
    uint32_t size_;
    uint32_t finished_ = 0;
    std::optional<uint32_t> block_;
    sc_core::sc_event moved_on_;
};

}  // namespace davsim::model
