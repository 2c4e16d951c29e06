// The whole interface between a compiled kernel and the simulator. It holds no semantics and no timing, and is only
// ever added to, so that a stored kernel binary runs on later versions.
#pragma once

#include <cstdint>

#include "davsim/encoding.h"
#include "davsim/site.h"

namespace davsim::isa {

// What one device function may take of the host's stack. That is far more than its variables, since code that is not
// optimised gives every value a place of its own.
inline constexpr uint64_t kLargestHostFrame = 6 << 20;

// Types that are printed, beside those of isa::Type.
inline constexpr uint8_t kPrintedPointer = 0x80, kDumpedBool = 0x81;

}  // namespace davsim::isa

// Intrinsics pass null for each site, and the compiler fills it in.
extern "C" {

// Runs or queues one instruction. The `count` words of its struct in operands.h follow, each a uint64_t.
uint64_t davsim_issue(const davsim::isa::Site* site, davsim::isa::ScalarOp op, int count, ...);
[[noreturn]] void davsim_unsupported(const davsim::isa::Site* site, const char* what);

void davsim_vector_begin(const davsim::isa::Site* site);
// The operands are the five words of an isa::VectorInstruction, which thus travels in the host's registers. Gives the
// handle of the first result; the second result's is one more.
davsim::isa::Value davsim_vector(const davsim::isa::Site* site, uint64_t form, uint64_t a_and_b, uint64_t c_and_mask,
                                 uint64_t scalar, uint64_t address);
void davsim_vector_end(const davsim::isa::Site* site);

// The scalar unit does nothing for this long.
void davsim_idle(const davsim::isa::Site* site, uint64_t cycles);

// Print `count` elements of an isa::Type, or of f64 for None, once earlier work has finished. No check sees the read.
void davsim_dump(const davsim::isa::Site* site, uint32_t space, uint64_t address, uint32_t type, uint32_t label,
                 uint32_t count);
void davsim_dump_register(const davsim::isa::Site* site, davsim::isa::Value value, uint32_t type, uint32_t label,
                          uint32_t count);
// Lays the elements out in `rank` dimensions.
void davsim_dump_shaped(const davsim::isa::Site* site, uint32_t space, uint64_t address, uint32_t type, uint32_t label,
                        uint32_t count, const uint32_t* shape, uint32_t rank);
// Up to 8 bytes of any of the core's memories, as they are now. It takes no time, and no check sees the read.
uint64_t davsim_peek(const davsim::isa::Site* site, uint32_t space, uint64_t address, uint32_t bytes);
// `types` has each value's isa::Type, and then None. F16, BF16 and F32 come as doubles, and other numbers as long long.
// With `names_core`, scalar code's text starts with its core. Host code has no site, and gets C's printf.
int davsim_print(const davsim::isa::Site* site, uint32_t names_core, const uint8_t* types, const char* format, ...);

// Tell the checks what instructions do not show, and take no time. `count` words follow, each a uint64_t.
void davsim_buffer_note(const davsim::isa::Site* site, uint32_t note, int count, ...);
void davsim_value_note(const davsim::isa::Site* site, uint32_t note, int count, ...);

// Tells them how CTRL and the vector mask are used. `note` is an isa::StateNote.
void davsim_state_note(const davsim::isa::Site* site, uint32_t note, uint64_t first, uint64_t second);

// Only the compiler emits the rest.

// Scalar operations since the last call. Kernels add to it, and the simulator takes from it.
extern uint64_t davsim_scalar_ops;
// Whether a loop has come nearer to its end since the last call. Kernels set it, and the simulator clears it.
extern bool davsim_progress;
// The same for a loop that polls, as it nears its time-out.
extern bool davsim_timed_wait;

// Scalar accesses. Spaces are isa::Space values, and a load or a store is a move with one local end.
void davsim_move(const davsim::isa::Site* site, uint32_t to_space, uint64_t to, uint32_t from_space, uint64_t from,
                 uint64_t bytes);
void davsim_fill(const davsim::isa::Site* site, uint32_t space, uint64_t to, uint32_t byte, uint64_t bytes);
// Gives the host address at which the kernel then makes its atomic access.
void* davsim_atomic(const davsim::isa::Site* site, uint32_t space, uint64_t address, uint64_t bytes);
// The next call, a davsim_move or a copy from GM to UB, is a read with which the kernel waits for another core.
void davsim_poll(const davsim::isa::Site* site);
// This block's own copy of a global variable.
void* davsim_global(const davsim::isa::Site* site, const void* variable, uint64_t bytes);

// Before an array whose size is not constant goes on the stack.
void davsim_stack_array(const davsim::isa::Site* site, uint64_t count, uint64_t element_bytes);
// Around a call that could not be inlined, so that sites inside it still lead out to the kernel.
void davsim_enter(const davsim::isa::Site* site);
void davsim_leave(const davsim::isa::Site* site);

// Marks a loop inside a vector function; `op` is VectorOp::LoopBegin or LoopNext.
void davsim_vector_loop(const davsim::isa::Site* site, uint32_t op, uint32_t depth, uint32_t unroll);
// The vector function that begins next always follows the one that ended last, only scalar arithmetic lies between
// them, and neither the flags nor the source forbid fusing the two.
void davsim_vector_follows(const davsim::isa::Site* site);
// Called now and then from every loop that runs long.
void davsim_long_loop(const davsim::isa::Site* site, uint64_t iterations);
// The last call of a block, which only hands over its last scalar operations.
void davsim_exit(const davsim::isa::Site* site);
// Scalar code did what would crash the host; `error` is an isa::ScalarError.
[[noreturn]] void davsim_scalar_error(const davsim::isa::Site* site, uint32_t error);
}
