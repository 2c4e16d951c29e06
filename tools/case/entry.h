// Finds a kernel by its name as a source would spell it. A binary has the compiler's spelling, with no type aliases.
#pragma once

#include <string_view>
#include <vector>

#include "tools/binary/kernel_binary.h"

namespace davsim::cases {

// Those that `entry` names in full, or else those of which it leaves out the last template arguments, or all of them.
std::vector<const binary::KernelInfo*> kernels_named(std::string_view entry,
                                                     const std::vector<binary::KernelInfo>& kernels);

}  // namespace davsim::cases
