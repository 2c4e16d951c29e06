// All that observers can see. Each event is told at the time that it speaks of, and cycles count from the start of
// its launch. References last only for the call.
#pragma once

#include <optional>
#include <variant>

#include "model/base/chip/global_memory.h"
#include "model/base/events/command.h"
#include "model/base/events/launch.h"
#include "model/base/events/signal.h"
#include "model/base/results/launch_result.h"

namespace davsim::model {

// The host, which only those see that watch a whole device.

struct Allocated {
    GlobalMemory::Allocation allocation;
};

struct Freed {
    GlobalMemory::Allocation allocation;
};

// A copy or a fill into GM.
struct HostWrote {
    uint64_t address, bytes;
};

// The dispatcher

struct LaunchStarted {
    const Launch& launch;
};

struct LaunchEnded {
    const LaunchResult& result;
};

// The core works for the launch from here on. Its memories hold all that has taken effect, and may be read until the
// launch ends. Reading waits for the other threads, so it is for rare cases.
struct CoreJoined {
    CoreId core;
    const isa::Memories& memories;
};

struct BlockStarted {
    Cycles cycle;
    CoreId core;
    uint32_t block;
};

// All its pipes have finished.
struct BlockEnded {
    Cycles cycle;
    CoreId core;
    uint32_t block;
};

// A cross-core count that no wait has taken by the end of the launch.
struct CountLeft {
    CoreId core;
    Counter counter;
    const Signals& signals;
};

// S, in the order of its program

// For these cycles from now on.
struct ScalarWorks {
    Cycles cycle;
    CoreId core;
    const isa::Site* site;
    Cycles cycles;
};

// It may have been held up by a pipe of its core.
struct ScalarResumed {
    Cycles cycle;
    PipeId holder;
    const isa::Site* site;
    bool needed_room;  // in that pipe's queue, and not its results
};

struct RegisterWritten {
    CoreId core;
    const isa::Site* site;
    isa::SpecialRegister name;
    uint64_t value;
};

// What the compiler or a library says about the program. It is no instruction, and the hardware only passes it on.
struct Note {
    CoreId core;
    const isa::Site* site;
    uint32_t note;
    std::span<const uint64_t> words;  // of its struct, and zeros after them
};

// As in davsim/buffer_notes.h.
struct BufferNoted : Note {};
// As in davsim/value_notes.h.
struct ValueNoted : Note {};
// As in davsim/state_notes.h.
struct StateNoted : Note {};

// The program has come to a set or a wait, which need not be issued at once, or at all.
struct SyncDecoded {
    PipeId pipe;
    const isa::Site* site;
    std::variant<Set, Wait> action;
};

// Into a pipe's queue. S has none, and takes its own sets and waits at once.
struct Issued {
    Cycles cycle;
    PipeId pipe;
    const Command& command;
    bool polls;  // it is a copy with which the program waits for another core
};

// S has waited for a pipe to finish, or with Pipe::All for every pipe. Pipe::S at a site ends the waits of a dump.
struct Drained {
    PipeId pipe;
    const isa::Site* site;
};

struct ScalarAccess {
    const isa::Site* site;
    isa::Space space;
    uint64_t address, bytes;
    AccessKind kind;
    bool auto_synchronised;
    bool cached = true;  // false if it goes past the data cache

    isa::Region region() const { return {{space}, address, bytes}; }
};

// Before its latency.
struct ScalarAccessIssued {
    CoreId core;
    const ScalarAccess& access;
};

// As it takes effect.
struct ScalarAccessed {
    Cycles cycle;
    CoreId core;
    const ScalarAccess& access;
    std::span<const std::byte> stored = {};  // what a store is about to write, repeated as often as it takes
};

struct ScalarStoresFinished {
    CoreId core;
};

struct CacheFlushed {
    CoreId core;
    std::optional<uint64_t> address;  // of one line, or else all
};

// Without writing anything back.
struct CacheDiscarded {
    CoreId core;
    const isa::Site* site;
};

// A pipe, as it takes each command that was issued to it

struct SetStarted {
    Cycles cycle;
    const Command& command;
    const Signal& signal;
};

struct WaitPassed {
    Cycles cycle;
    PipeId pipe;
    const Command& command;
    const Signals& signals;
};

struct BarrierPassed {
    Cycles cycle;
    PipeId pipe;
    const Command& command;
};

// The times of one piece of work.
struct Slot {
    Cycles unhindered;  // when it would let go of its pipe, were it alone on the chip
    Cycles next_start;  // when the pipe can take more work
    Cycles done;
};

// An operation or a vector function.
struct WorkStarted {
    Cycles cycle;
    PipeId pipe;
    const Command& command;
    Slot slot;
};

// It has taken effect.
struct WorkFinished {
    Cycles cycle;
    PipeId pipe;
    const Command& command;
};

// Inside a vector function

// An observer that adds to these sees each instruction, and keeps the function on the model's own thread.
using VectorWatchers = boost::container::small_vector<isa::VectorWatcher*, 2>;

// These may go along to other threads, so they must touch nothing that the model uses before the launch ends.
using VectorFollowers = boost::container::small_vector<std::shared_ptr<isa::VectorWatcher>, 1>;

struct VectorFunctionExecutes {
    CoreId core;
    const VectorFunction& function;
    isa::Ctrl ctrl;
    VectorWatchers& watchers;
    VectorFollowers& followers;
};

// More of one that is still being recorded, for scalar code that needs its results.
struct RecordingExecutes {
    CoreId core;
    const Recording& recording;
    VectorWatchers& watchers;
};

// That scalar code reads UB.
struct ReadInVectorFunction {
    CoreId core;
    const ScalarAccess& access;
};

// What a call that has finished did to UB. This one comes from AccessTracer, if an observer has asked for it.
struct VectorAccessed {
    CoreId core;
    const VectorFunction& function;
    const VectorAccesses& accesses;
};

}  // namespace davsim::model
