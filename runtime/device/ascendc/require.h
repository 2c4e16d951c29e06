// How the library stops a kernel that misuses it.
#pragma once

#include <ascendc/types.h>
#include <davsim/intrinsics/scalar.h>

namespace AscendC::detail {

// Prints the cause, as printf would, and traps. The finding that follows has the core and the source lines.
template <typename... Values>
[[noreturn]] DAVSIM_INTRINSIC void fail(const char* cause, Values... values) {
    __builtin_printf("[ERROR] ");
    __builtin_printf(cause, values..., 0);  // the spare value keeps -Wformat-security quiet
    __builtin_printf("%s", "\n");
    trap();
    __builtin_unreachable();
}

template <typename... Values>
DAVSIM_INTRINSIC void require(bool holds, const char* cause, Values... values) {
    if (!holds) fail(cause, values...);
}

__aicore__ constexpr const char* name_of(Hardware memory) {
    switch (memory) {
        case Hardware::GM: return "GM";
        case Hardware::UB: return "UB";
        case Hardware::L1: return "L1";
        case Hardware::L0A: return "L0A";
        case Hardware::L0B: return "L0B";
        case Hardware::L0C: return "L0C";
        case Hardware::BIAS: return "the bias table";
        case Hardware::FIXBUF: return "the Fixpipe buffer";
        default: return "no memory";
    }
}

}  // namespace AscendC::detail
