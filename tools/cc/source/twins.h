// Device functions that share their name and parameters with a host function.
#pragma once

#include <llvm/Support/FileSystem/UniqueID.h>

#include <map>
#include <set>

namespace davsim::cc {

// Where declarations that need DAVSIM_DEVICE_TWIN start, in the rewritten text of each file.
using Twins = std::map<llvm::sys::fs::UniqueID, std::set<unsigned>>;

}  // namespace davsim::cc
