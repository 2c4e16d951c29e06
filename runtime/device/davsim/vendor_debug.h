// Debugging calls for the vendor's Ascend C. That library writes into a ring buffer that only the vendor's runtime
// reads, and is silent without one. Each overload here is a better match than the library's own, and prints at once.
#pragma once

#include <davsim/debug_calls.h>
#include <davsim/dump.h>
#include <davsim/intrinsics/sync.h>

namespace AscendC {

enum class TPosition : uint8_t;
template <typename T>
class LocalTensor;
template <typename T>
class GlobalTensor;

}  // namespace AscendC

namespace __asc_aicore {

enum class DumpType : uint8_t;

// Behind printf and PRINTF. This and the two behind DumpTensor also spare CTRL the library's writes.
template <typename... Values>
DAVSIM_INTRINSIC void printf_impl(const __gm__ char* format, Values&&... values) DAVSIM_PREFERRED {
    davsim::print_unless_silenced(format, values...);
}

// Behind the assertions. The values are those of `heading`, and then those of `format`.
template <typename First, typename... Rest>
__aicore__ inline void scalar_printf_impl(DumpType /*kind*/, const __gm__ char* format, const __gm__ char* heading,
                                          First&& first, Rest&&... rest) {
    char joined[1024];
    const int length = __builtin_snprintf(joined, sizeof joined, "%s%s", (const char*)heading, (const char*)format);
    if (length >= static_cast<int>(sizeof joined)) davsim_unsupported(nullptr, "a format of 1,000 characters or more");
    cce::printf(joined, first, rest...);
}

#ifndef __NPU_HOST__
// Behind an assertion with no message, where C's function would be a better match than the library's.
[[noreturn]] DAVSIM_INTRINSIC void __assert_fail(const char* condition, const char* file, unsigned line,
                                                 const char* function) DAVSIM_PREFERRED {
    cce::printf("[ASSERT] %s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
    __builtin_abort();
}
#endif

// Behind the asc_dump calls.
template <AscendC::Hardware Memory, typename T, typename Pointer>
DAVSIM_INTRINSIC void asc_dump_local_impl(Pointer data, uint32_t label, uint32_t count, const uint32_t* shape,
                                          uint32_t rank) DAVSIM_PREFERRED {
    davsim::dump_if_own<T>(davsim::space_of(Memory), (uint64_t)data, label, count, shape, rank);
}

// Behind asc_time_stamp.
DAVSIM_INTRINSIC void asc_time_stamp_impl(uint32_t label, uint64_t ticks) DAVSIM_PREFERRED {
    davsim::print_time_stamp(label, ticks);
}

}  // namespace __asc_aicore

namespace AscendC {

// Behind DumpTensor. `Position` puts off the search for GetPhyType until the library has declared it.
template <typename T, typename Shape, typename Rank, typename Position = TPosition>
__aicore__ inline void DumpTensorLocal2GMImpl(const LocalTensor<T>& tensor, uint32_t label, uint32_t count, Shape shape,
                                              Rank rank) {
    const Hardware memory = GetPhyType(static_cast<Position>(tensor.GetPosition()));
    davsim::dump_if_own<T>(davsim::space_of(memory), (uint64_t)tensor.GetPhyAddr(), label, count, shape, rank);
}

template <typename T>
DAVSIM_INTRINSIC void DumpTensorGM2GMImpl(const GlobalTensor<T>& tensor, uint32_t label, uint32_t count,
                                          const uint32_t* shape, uint32_t rank) DAVSIM_PREFERRED {
    davsim::dump_if_own<T>(davsim::isa::Space::GM, (uint64_t)tensor.GetPhyAddr(), label, count, shape, rank);
}

// Behind PrintTimeStamp.
DAVSIM_INTRINSIC void DumpTimeStampImpl(uint32_t label) DAVSIM_PREFERRED {
    davsim::print_time_stamp(label, get_sys_cnt());
}

// The library's own is a loop that the vendor's compiler unrolls. Here that loop's scalar work would count too.
template <int Cycles = 1>
DAVSIM_INTRINSIC void Nop() DAVSIM_PREFERRED {
    davsim::pause(Cycles);
}

}  // namespace AscendC

namespace __asc_simt_vf {

enum class DumpType : uint32_t;

// Behind Simt::printf and Simt::PRINTF.
template <typename... Values>
DAVSIM_SIMT_FUNCTION DAVSIM_INTRINSIC void simt_printf_impl(DumpType /*kind*/, const __gm__ char* format,
                                                            Values&&... values) DAVSIM_PREFERRED {
    cce::printf(format, values...);
}

}  // namespace __asc_simt_vf

#if defined(__NPU_COMPILER_INTERNAL_PURE_SIMT__) && !defined(__NPU_HOST__)
// Behind an assertion with a message, which SIMT code does not print.
template <typename... Message>
DAVSIM_INTRINSIC void __assert_fail_msg(const char* condition, const char* file, unsigned line, const char* function,
                                        Message...) {
    __asc_aicore::__assert_fail(condition, file, line, function);
}
#endif
