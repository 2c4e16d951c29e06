// What observers see of SIMT code. V takes a ThreadsCall like other work, but cannot know when it will end, so the slot
// of its WorkStarted holds only the cycle of its start. These events follow, from ThreadsStarted to ThreadsEnded, and
// then WorkFinished. A replay has only those two.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "davsim/threads.h"
#include "isa/base/special_registers.h"
#include "model/base/chip/core_id.h"
#include "model/base/events/command.h"

namespace davsim::model {

// One bit for each thread of a warp.
using LaneMask = uint32_t;

constexpr uint64_t count_of(isa::Dim3 size) { return uint64_t{size.x} * size.y * size.z; }
// Threads and blocks are numbered with x changing fastest.
constexpr isa::Dim3 index_in(isa::Dim3 size, uint32_t number) {
    return {number % size.x, number / size.x % size.y, number / size.x / size.y};
}

// One call of a SIMT function, or one block of a SIMT kernel.
struct ThreadBlock {
    uint32_t threads() const { return count_of(size); }
    uint32_t warps() const { return (threads() + isa::kWarpLanes - 1) / isa::kWarpLanes; }
    // Such as "thread 37 of block 2", or "thread (5, 1, 0) of block (2, 0, 0)".
    std::string describe(uint32_t thread) const;

    const isa::ThreadFunction* function;
    isa::Dim3 size, index, grid;
    std::vector<std::max_align_t> arguments;
    isa::SpecialRegisters registers;  // the scalar unit's, at the call
    mutable Cycles cycles = 0;        // once it has run; a replay takes as long
};

enum class WarpAction : uint8_t { Step, Load, Store, Atomic, Exchange, Barrier, BlockFence, DeviceFence, Invalidate };

// What the active threads of a warp do at once. Exchange stands for votes, shuffles and reductions.
struct WarpInstruction {
    const isa::Site* site;
    const isa::ThreadStep* step;  // for a Step
    LaneMask lanes;
    WarpAction action;
    // The rest is for accesses.
    isa::Space space;  // GM or UB
    uint8_t bytes;     // of each lane
    uint8_t flags;     // isa::kAccessVolatile and its like
    // By lane, and only those of `lanes` mean anything. The values are what a store wrote, or a function of it.
    const uint64_t* addresses;
    const uint64_t* values;
};

struct ThreadsStarted {
    Cycles cycle;
    CoreId core;
    const Command& command;
    const ThreadBlock& block;
    uint32_t cache_bytes;  // of UB, at its top, that serve as the data cache
    uint32_t registers;    // that each thread may have
};

// The next instructions of one warp, which have taken effect. They are timed later. Thread = 32 * warp + lane.
struct WarpRan {
    CoreId core;
    const ThreadBlock& block;
    uint32_t warp;
    std::span<const WarpInstruction> instructions;
};

// Every thread is at a barrier or has ended, and those at a barrier go on. All is well if none has ended and all
// arrivals have one site.
struct BarrierReleased {
    struct Arrival {
        const isa::Site* site;
        uint32_t warp;
        LaneMask lanes;
    };

    CoreId core;
    const ThreadBlock& block;
    std::span<const Arrival> arrivals;
    std::span<const LaneMask> ended;  // by warp
};

// One instruction has been timed, up to a few hundred cycles ahead of other events. Over a warp, `waited` and `cycles`
// add up to its life.
struct WarpIssued {
    CoreId core;
    uint32_t warp;
    const isa::Site* site;
    const isa::ThreadStep* step;  // for a Step, whose `work` says which lines share its cycles
    WarpAction action;
    isa::Space space;
    LaneMask lanes;
    LaneMask live;          // the lanes that the warp started with
    uint32_t instructions;  // that it stands for
    Cycles waited;          // before it, for the load or the barrier at `waited_for`
    const isa::Site* waited_for;
    Cycles cycles;  // from then until the warp can go on
    // For GM, the lines of the data cache that it touches; for UB, its passes over the banks.
    uint32_t transactions;
    uint32_t least_transactions;  // had its bytes been side by side
    uint32_t misses;              // lines that came from L2
    uint32_t collisions;          // for an atomic, lanes whose address a lower lane has too
    uint32_t spills;              // for a Step, loads and stores of values that found no register
};

struct ThreadsEnded {
    Cycles cycle;
    CoreId core;
    const Command& command;
    const ThreadBlock& block;  // its `cycles` are set
};

}  // namespace davsim::model
