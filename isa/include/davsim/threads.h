// The interface between compiled SIMT code and the simulator. Like calls.h, it holds no timing and is only ever added
// to. This header is C++17, because kernels include it.
#pragma once

#include <cstdint>

#include "davsim/encoding.h"
#include "davsim/site.h"

namespace davsim::isa {

inline constexpr uint32_t kWarpLanes = 32;

// In SIMT code, a pointer with no qualifier that leads to UB holds this plus the offset, and so is never null.
inline constexpr uint64_t kUbWindow = 1 << 20;
inline constexpr uint64_t kUbWindowBytes = 1 << 20;

// A size, or an index within one.
struct Dim3 {
    uint32_t x = 1, y = 1, z = 1;
};

// What a launch may be given besides a count of blocks.
struct LaunchShape {
    struct Size {
        int64_t x = 1, y = 1, z = 1;
    };

    Size grid;
    Size threads;
    int64_t ub_bytes = 0;  // of dynamic UB
    bool has_threads = false;
    bool has_ub_bytes = false;
    bool ub_bytes_may_be_threads = false;  // it is the second of fewer than four operands
};

// The compiler emits one for each __simt_vf__ function, and for each SIMT kernel.
struct ThreadFunction {
    void (*entry)(const void* arguments);  // runs one thread, and only reads the arguments
    const Site* site;                      // its definition
    uint32_t most_threads;                 // __launch_bounds__, or 0 without
    uint32_t most_registers;               // __maxnreg__, or 0 without
    uint32_t stack_bytes;                  // of each thread's variables that cannot live in registers
};

// Instructions that touch no memory but the thread's own, by what they cost.
enum class ThreadWorkKind : uint16_t {
    Simple,  // up to 32 bits or a packed pair: add, multiply, fused multiply-add, logic, compare, select, branch
    Wide,    // the same on 64 bits, but for a product
    WideMultiply,
    Divide,  // an integer quotient or remainder of up to 32 bits, by a value that is no constant
    WideDivide,
    FloatDivide,
    Special,  // exp, log, sqrt and the like, as one instruction
    Convert,  // to or from a float type
    Stack,    // a load or a store of a variable that cannot live in registers
};

struct ThreadWork {
    const Site* site;
    ThreadWorkKind kind;
    uint16_t count;
};

// A basic block. Of a warp's threads, those at the step with the least `order` go first, which makes them meet again
// after a branch. So a function numbers its blocks in an order in which each loop is contiguous and ends with its only
// latch, and in which every edge but a latch's leads forwards.
struct ThreadStep {
    const Site* site;
    const ThreadWork* work;
    uint32_t works;
    uint32_t order;
    uint32_t live_registers;  // the most 32-bit values that are live at once in it
};

// How a thread accesses memory: the sum of some of these, of a Space times kAccessSpace, and of the bytes times
// kAccessBytes. The bytes are 1, 2, 4, 8, 16 or 32.
inline constexpr uint32_t kAccessStores = 1;
inline constexpr uint32_t kAccessVolatile = 2;
inline constexpr uint32_t kAccessUncached = 4;    // goes past the data cache, as asc_ldcg and asc_stcg do
inline constexpr uint32_t kAccessDependent = 8;   // its address comes from a load of the same step
inline constexpr uint32_t kAccessUnaligned = 16;  // its type lets it start at any byte
inline constexpr uint32_t kAccessSpace = 1 << 8;
inline constexpr uint32_t kAccessBytes = 1 << 16;

// The compiler adds this to the Space of an atomic whose result nothing uses, which has a faster instruction.
inline constexpr uint32_t kResultUnused = 1 << 8;

// Increment and Decrement wrap at the operand.
enum class AtomicOp : uint32_t { Add, Subtract, Exchange, Max, Min, Increment, Decrement, CompareSwap, And, Or, Xor };

// What the active threads of a warp do together.
enum class WarpOp : uint32_t {
    ActiveMask,
    All,
    Any,
    Ballot,  // of whether `value` is not 0
    Shuffle,
    ShuffleUp,
    ShuffleDown,
    ShuffleXor,  // of `value`; `operand` is the lane, the distance or the lane mask
    ReduceAdd,
    ReduceMax,
    ReduceMin,  // of `value`, as `type`
};

enum class ThreadSync : uint32_t {
    Barrier,         // asc_syncthreads
    BlockFence,      // asc_threadfence_block
    DeviceFence,     // asc_threadfence
    InvalidateLine,  // of the data cache, at `address`
    InvalidateCache,
};

// The built-in variables of the thread that is running. Those of one thread never change.
struct ThreadState {
    Dim3 thread_index, block_size, block_index, grid_size;
    uint32_t lane;
    uint64_t ctrl;  // the core's CTRL register at the call
};

}  // namespace davsim::isa

// Built-ins pass null for each site, and the compiler fills it in. A value of fewer than 64 bits is in the low ones.
extern "C" {

extern davsim::isa::ThreadState davsim_thread;

// From host code: gives its shape to the launch that this thread pushes next.
void davsim_shape_launch(const davsim::isa::LaunchShape* shape);

// From scalar code: queues one block of threads on V, with a copy of the arguments.
void davsim_threads_call(const davsim::isa::Site* site, const davsim::isa::ThreadFunction* function, uint32_t x,
                         uint32_t y, uint32_t z, const void* arguments, uint64_t bytes);

// The rest are for threads. This one starts every basic block.
void davsim_thread_step(const davsim::isa::ThreadStep* step);
// Gives the host address at which the thread makes the access, before its next call. A store passes its bits, or if
// it has more than 64, any function of them all.
void* davsim_thread_access(const davsim::isa::Site* site, uint32_t form, uint64_t address, uint64_t stored);
// Gives what was there before. `count` is 2 for a packed pair of `type`, and else 1.
uint64_t davsim_thread_atomic(const davsim::isa::Site* site, davsim::isa::AtomicOp op, uint32_t type, uint32_t count,
                              uint32_t space, uint64_t address, uint64_t value, uint64_t compared);
uint64_t davsim_thread_warp(const davsim::isa::Site* site, davsim::isa::WarpOp op, uint32_t type, uint64_t value,
                            uint32_t operand, uint32_t width);
void davsim_thread_sync(const davsim::isa::Site* site, davsim::isa::ThreadSync what, uint64_t address);
// The core's cycles since the launch began.
uint64_t davsim_thread_clock(const davsim::isa::Site* site);
// The isa::Space that a pointer with no qualifier leads to: GM, UB or Local.
uint32_t davsim_thread_space(uint64_t address);
}
