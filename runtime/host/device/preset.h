// For davsim's own host programs.
#pragma once

#include <cstddef>
#include <span>

namespace davsim::host {

// Puts `bytes` at the start of an allocation of aclrtMalloc, which the checks still count as unwritten.
void preset(void* allocation, std::span<const std::byte> bytes);

}  // namespace davsim::host
