// The capacities of a core's memories, as constants of the language.
#pragma once

#include <cstdint>

namespace davsim {

// Two flags of the compiler each release a part of the 8 KiB at the top of UB.
inline constexpr uint32_t kUsableUbBytes = 248 * 1024
#ifdef __ASC_DISABLE_VF_STACK_RESERVED__
                                           + 6 * 1024
#endif
#ifdef __ASC_DISABLE_RESERVED_UBUF__
                                           + 2 * 1024
#endif
    ;

// The host has none of these memories.
constexpr uint64_t on_chip([[maybe_unused]] uint64_t bytes) {
#ifdef __NPU_ARCH__
    return bytes;
#else
    return 0;
#endif
}

}  // namespace davsim

// The vendor's Ascend C defines these itself.
#if !__has_include(<utils/base/sys_constants.h>)
inline constexpr uint64_t ASC_UB_SIZE = davsim::on_chip(davsim::kUsableUbBytes);
inline constexpr uint64_t ASC_L1_SIZE = davsim::on_chip(512 * 1024);
inline constexpr uint64_t ASC_L0A_SIZE = davsim::on_chip(64 * 1024);
inline constexpr uint64_t ASC_L0B_SIZE = davsim::on_chip(64 * 1024);
inline constexpr uint64_t ASC_L0C_SIZE = davsim::on_chip(256 * 1024);
inline constexpr uint64_t ASC_BT_SIZE = davsim::on_chip(4 * 1024);
#endif
