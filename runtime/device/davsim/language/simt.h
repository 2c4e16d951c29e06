// The types and variables of SIMT code, and how scalar code starts it.
#pragma once

#include <davsim/language/types.h>
#include <davsim/threads.h>

// A class, so that a variable may still have this name.
struct dim3 {
    constexpr dim3(uint32_t along_x = 1, uint32_t along_y = 1, uint32_t along_z = 1)
        : x(along_x), y(along_y), z(along_z) {}

    uint32_t x, y, z;
};

// The vendor's library keeps its debugging calls for threads here.
namespace __asc_simt_vf {}

// The compiler turns this into davsim_threads_call. `entry` runs one thread of `function`.
extern "C" void davsim_start_threads(const davsim::isa::Site* site, void (*entry)(const void*), void (*function)(),
                                     uint32_t x, uint32_t y, uint32_t z, const void* arguments, uint64_t bytes);

namespace davsim {

// Unlike a class, it can be copied from one address space to another.
template <typename T, int Count>
using ShortVector = T __attribute__((ext_vector_type(Count)));

// The start of isa::ThreadState, in the language's types.
struct ThreadPlace {
    dim3 thread_index, block_size, block_index, grid_size;
};
extern ThreadPlace thread_place __asm__("davsim_thread");

// For a name that serves both scalar code and threads. In the latter, the compiler makes it true.
__attribute__((annotate("davsim.in_simt_code"))) DAVSIM_INTRINSIC bool in_simt_code() { return false; }

template <typename T>
struct Located {
    using Type = T;
    static constexpr isa::Space kSpace = isa::Space::Unknown;
};
template <typename T>
struct Located<__gm__ T> {
    using Type = T;
    static constexpr isa::Space kSpace = isa::Space::GM;
};
template <typename T>
struct Located<__ubuf__ T> {
    using Type = T;
    static constexpr isa::Space kSpace = isa::Space::UB;
};

// Without its address space, `const` or `volatile`.
template <typename T>
using Plain = typename Located<std::remove_cv_t<T>>::Type;

// It has no lines of its own, so the function that it calls is each thread's outermost frame.
template <typename Call>
__attribute__((nodebug)) __simt_vf__ inline void run_thread(const void* call) {
    Call own = *static_cast<const Call*>(call);
    own();
}

// Scalar code converts the arguments, once.
template <auto Function, typename Result, typename... Parameters>
DAVSIM_INTRINSIC void start_threads(Result (*)(Parameters...), dim3 threads, std::decay_t<Parameters>... arguments) {
    auto call = [=]() __attribute__((nodebug)) mutable { Function(arguments...); };
    davsim_start_threads(nullptr, run_thread<decltype(call)>, reinterpret_cast<void (*)()>(Function), threads.x,
                         threads.y, threads.z, &call, sizeof call);
}

}  // namespace davsim

namespace cce {

using ::dim3;

template <auto Function, typename... Arguments>
DAVSIM_INTRINSIC void async_invoke(dim3 threads, Arguments&&... arguments) {
    davsim::start_threads<Function>(Function, threads, arguments...);
}

}  // namespace cce

inline constexpr const dim3& threadIdx = davsim::thread_place.thread_index;
inline constexpr const dim3& blockDim = davsim::thread_place.block_size;
inline constexpr const dim3& blockIdx = davsim::thread_place.block_index;
inline constexpr const dim3& gridDim = davsim::thread_place.grid_size;
inline constexpr int32_t warpSize = davsim::isa::kWarpLanes;

#define DAVSIM_SHORT_VECTORS(name, T)          \
    using name##1 = davsim::ShortVector<T, 1>; \
    using name##2 = davsim::ShortVector<T, 2>; \
    using name##3 = davsim::ShortVector<T, 3>; \
    using name##4 = davsim::ShortVector<T, 4>
DAVSIM_SHORT_VECTORS(char, signed char);
DAVSIM_SHORT_VECTORS(uchar, unsigned char);
DAVSIM_SHORT_VECTORS(short, short);
DAVSIM_SHORT_VECTORS(ushort, unsigned short);
DAVSIM_SHORT_VECTORS(int, int);
DAVSIM_SHORT_VECTORS(uint, unsigned);
DAVSIM_SHORT_VECTORS(long, long);
DAVSIM_SHORT_VECTORS(ulong, unsigned long);
DAVSIM_SHORT_VECTORS(longlong, long long);
DAVSIM_SHORT_VECTORS(ulonglong, unsigned long long);
DAVSIM_SHORT_VECTORS(float, float);
#undef DAVSIM_SHORT_VECTORS

using half2 = davsim::ShortVector<half, 2>;
using bfloat16x2_t = davsim::ShortVector<bfloat16_t, 2>;

// The first of each pair is in the low byte.
enum float8_e4m3x2_t : uint16_t {};
enum float8_e5m2x2_t : uint16_t {};
enum hifloat8x2_t : uint16_t {};
