// The names under which builds and programs know the chip.
#pragma once

#include <string_view>

namespace davsim::host {

// The second is an older name of the Ascend950PR_9599.
inline bool is_ascend_950(std::string_view soc) { return soc.starts_with("Ascend950") || soc == "Ascend910_9599"; }

}  // namespace davsim::host
