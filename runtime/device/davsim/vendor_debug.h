// Debugging calls for the vendor's Ascend C. That library writes into a ring buffer that only the vendor's runtime
// reads, and is silent without one. Each overload here is a better match than the library's own, and prints at once.
#pragma once

#include <davsim/debug_calls.h>
#include <davsim/dump.h>
#include <davsim/intrinsics/sync.h>

namespace AscendC {

enum class Hardware : uint8_t;
enum class TPosition : uint8_t;
template <typename T>
class LocalTensor;

}  // namespace AscendC

namespace davsim {

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
inline constexpr bool kLibraryDumps = false;
#else
inline constexpr bool kLibraryDumps = true;
#endif

DAVSIM_INTRINSIC constexpr isa::Space space_of(AscendC::Hardware memory) {
    using isa::Space;
    constexpr Space kSpaces[] = {Space::GM,  Space::UB,  Space::L1,        Space::L0A,
                                 Space::L0B, Space::L0C, Space::BiasTable, Space::FixpipeBuffer};
    return kSpaces[static_cast<uint8_t>(memory) % (sizeof kSpaces / sizeof *kSpaces)];
}

// All cores of a mixed kernel run the same call, and the library leaves it to the one that has the memory.
template <typename T>
DAVSIM_INTRINSIC void dump_if_own(isa::Space memory, uint64_t address, uint32_t label, uint32_t count) {
#ifdef __DAV_CUBE__
    const bool is_own = memory != isa::Space::UB;
#else
    const bool is_own = memory == isa::Space::UB || memory == isa::Space::GM;
#endif
    if (kLibraryDumps && is_own && count > 0) dump<T>(memory, address, label, count);
}

DAVSIM_INTRINSIC void print_time_stamp([[maybe_unused]] uint32_t label, [[maybe_unused]] uint64_t ticks) {
#ifdef ASCENDC_TIME_STAMP_ON
    cce::printf("descId is %u, rsv is 0, timeStamp is %u, pcPtr is %u, entry is %u.\n", label, ticks, get_pc(),
                __get_entry_sys_cnt());
#endif
}

}  // namespace davsim

namespace __asc_aicore {

enum class DumpType : uint8_t;

// Behind printf and the assertions. The values are those of `heading`, and then those of `format`.
template <typename First, typename... Rest>
__aicore__ inline void scalar_printf_impl(DumpType /*kind*/, const __gm__ char* format, const __gm__ char* heading,
                                          First&& first, Rest&&... rest) {
    char joined[davsim::kLongestWidenedFormat];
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

// Behind the asc_dump calls, and DumpTensor of GM. Elements are printed in one row, whatever the shape.
template <AscendC::Hardware Memory, typename T, typename Pointer>
DAVSIM_INTRINSIC void asc_dump_local_impl(Pointer data, uint32_t label, uint32_t count, const uint32_t* /*shape*/,
                                          uint32_t /*rank*/) DAVSIM_PREFERRED {
    davsim::dump_if_own<std::remove_cv_t<T>>(davsim::space_of(Memory), (uint64_t)data, label, count);
}

// The library has others of these names for vector functions. These serve inside them and outside.
template <typename T>
DAVSIM_INTRINSIC void asc_dump_ubuf(__ubuf__ T* data, uint32_t label, uint32_t count) DAVSIM_PREFERRED {
    davsim::dump_if_own<std::remove_cv_t<T>>(davsim::isa::Space::UB, (uint64_t)data, label, count);
}

template <typename T>
DAVSIM_INTRINSIC void asc_dump(__ubuf__ T* data, uint32_t label, uint32_t count) DAVSIM_PREFERRED {
    asc_dump_ubuf<T>(data, label, count);
}

template <typename T, typename R, typename = davsim::ElementOf<R>>
DAVSIM_INTRINSIC void asc_dump_reg(R& reg, uint32_t label, uint32_t count) {
    if constexpr (davsim::kLibraryDumps) davsim::dump_register<T>(davsim::operand(reg), label, count);
}

template <typename T, typename R, typename = davsim::ElementOf<R>>
DAVSIM_INTRINSIC void asc_dump(R& reg, uint32_t label, uint32_t count) {
    asc_dump_reg<T>(reg, label, count);
}

// Behind asc_time_stamp.
DAVSIM_INTRINSIC void asc_time_stamp_impl(uint32_t label, uint64_t ticks) DAVSIM_PREFERRED {
    davsim::print_time_stamp(label, ticks);
}

}  // namespace __asc_aicore

namespace AscendC {

// Behind DumpTensor. `Position` puts off the search for GetPhyType until the library has declared it.
template <typename T, typename Shape, typename Rank, typename Position = TPosition>
__aicore__ inline void DumpTensorLocal2GMImpl(const LocalTensor<T>& tensor, uint32_t label, uint32_t count,
                                              Shape /*shape*/, Rank /*rank*/) {
    const Hardware memory = GetPhyType(static_cast<Position>(tensor.GetPosition()));
    davsim::dump_if_own<T>(davsim::space_of(memory), (uint64_t)tensor.GetPhyAddr(), label, count);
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
