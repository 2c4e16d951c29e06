// `davsim info`: lists the kernels of a kernel binary.
#pragma once

#include <string>
#include <vector>

namespace davsim::binary {

// Gives the exit status, or throws for wrong usage and bad input.
int info(const std::vector<std::string>& arguments);

}  // namespace davsim::binary
