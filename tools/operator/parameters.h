// What the kernel of an operator takes.
#pragma once

#include "tools/operator/definition.h"
#include "tools/operator/launch.h"

namespace davsim::operators {

// The inputs, the outputs, a buffer for the shapes that the kernel decides if there are any, the workspace and
// `tiling`.
std::vector<Parameter> parameters_of(const Definition& definition, const Call& call, const Launch& launch,
                                     std::vector<std::byte> tiling);

}  // namespace davsim::operators
