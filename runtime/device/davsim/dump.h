// Prints the elements of a memory or a register, for DumpTensor and asc_dump.
#pragma once

#include <davsim/intrinsics/issue.h>

namespace davsim {

template <typename T>
inline constexpr isa::Type kDumpedType = std::is_same_v<T, double> ? isa::Type::None : type_of<T>();

// Waits for all pipes first.
template <typename T>
DAVSIM_INTRINSIC void dump(isa::Space memory, uint64_t address, uint32_t label, uint32_t count) {
    davsim_dump(nullptr, (uint32_t)memory, address, (uint32_t)kDumpedType<T>, label, count);
}

template <typename T>
DAVSIM_INTRINSIC void dump_register(isa::Value value, uint32_t label, uint32_t count) {
    davsim_dump_register(nullptr, value, (uint32_t)kDumpedType<T>, label, count);
}

}  // namespace davsim
