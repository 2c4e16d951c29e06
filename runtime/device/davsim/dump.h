// Prints the elements of a memory or a register, for DumpTensor and asc_dump of both libraries.
#pragma once

#include <davsim/debug_calls.h>

namespace AscendC {
enum class Hardware : uint8_t;
}

namespace davsim {

template <typename T>
constexpr uint32_t dumped_type() {
    using Element = std::remove_cv_t<T>;
    if constexpr (std::is_same_v<Element, bool>) return isa::kDumpedBool;
    return static_cast<uint32_t>(std::is_same_v<Element, double> ? isa::Type::None : type_of<Element>());
}

// Waits for all pipes first.
template <typename T>
DAVSIM_INTRINSIC void dump(isa::Space memory, uint64_t address, uint32_t label, uint32_t count,
                           const uint32_t* shape = nullptr, uint32_t rank = 0) {
    constexpr uint32_t kType = dumped_type<T>();
    davsim_dump_shaped(nullptr, (uint32_t)memory, address, kType, label, count, shape, rank);
}

template <typename T>
DAVSIM_INTRINSIC void dump_register(isa::Value value, uint32_t label, uint32_t count) {
    constexpr uint32_t kType = dumped_type<T>();
    davsim_dump_register(nullptr, value, kType, label, count);
}

DAVSIM_INTRINSIC constexpr isa::Space space_of(AscendC::Hardware memory) {
    using isa::Space;
    constexpr Space kSpaces[] = {Space::GM,  Space::UB,  Space::L1,        Space::L0A,
                                 Space::L0B, Space::L0C, Space::BiasTable, Space::FixpipeBuffer};
    return kSpaces[static_cast<uint8_t>(memory) % (sizeof kSpaces / sizeof *kSpaces)];
}

// All cores of a mixed kernel run the same call, and the libraries leave it to the one that has the memory.
template <typename T>
DAVSIM_INTRINSIC void dump_if_own(isa::Space memory, uint64_t address, uint32_t label, uint32_t count,
                                  const uint32_t* shape = nullptr, uint32_t rank = 0) {
#ifdef __DAV_CUBE__
    const bool is_own = memory != isa::Space::UB;
#else
    const bool is_own = memory == isa::Space::UB || memory == isa::Space::GM;
#endif
    if (!__davsim_is_silenced() && is_own && count > 0) dump<T>(memory, address, label, count, shape, rank);
}

}  // namespace davsim

// The vendor has two of each of the first two, for vector functions and for scalar code. These serve both.
namespace __asc_aicore {

template <typename T>
DAVSIM_INTRINSIC void asc_dump_ubuf(__ubuf__ T* data, uint32_t label, uint32_t count) DAVSIM_PREFERRED {
    davsim::dump_if_own<T>(davsim::isa::Space::UB, (uint64_t)data, label, count);
}

template <typename T>
DAVSIM_INTRINSIC void asc_dump(__ubuf__ T* data, uint32_t label, uint32_t count) DAVSIM_PREFERRED {
    asc_dump_ubuf<T>(data, label, count);
}

template <typename T, typename R, typename = davsim::ElementOf<R>>
DAVSIM_INTRINSIC void asc_dump_reg(R& reg, uint32_t label, uint32_t count) {
    if (!__davsim_is_silenced()) davsim::dump_register<T>(davsim::operand(reg), label, count);
}

template <typename T, typename R, typename = davsim::ElementOf<R>>
DAVSIM_INTRINSIC void asc_dump(R& reg, uint32_t label, uint32_t count) {
    asc_dump_reg<T>(reg, label, count);
}

}  // namespace __asc_aicore
