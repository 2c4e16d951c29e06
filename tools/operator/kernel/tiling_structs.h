// The plain structs as which a kernel sees the host's tiling classes.
#pragma once

#include "tools/operator/kernel/kernel_source.h"

namespace davsim::op {

// C++ that declares those of all the operator's keys, and names the one of its key for GET_TILING_DATA. It comes to
// nothing in a kernel that registers structs of its own.
std::string declare_tiling_structs(const KernelRequest& request);

}  // namespace davsim::op
