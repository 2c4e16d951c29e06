// Registered operators. A request's first parts are the folder and the further source trees, which "trees" counts. It
// also has the operator's "name", which may be empty.
#pragma once

#include <filesystem>

#include "tools/worker/channel.h"

namespace davsim::worker {

// Builds the host code, and answers with the definition.
void define_operator(const std::filesystem::path& installation, const Request& request, const Channel& channel);

// Takes a "chip" as a session does, the compiler's "flags", "choices" with a case's attr, tiling, key and blocks, and a
// list of tensors for each of the "inputs" and "outputs". A tensor is an operators::Tensor, with a part as "values".
// Answers with the "kernels", "blocks", "choice", "outputs" and "parameters". The parts are the kernel binary, and the
// bytes of each parameter.
void prepare_operator(const std::filesystem::path& installation, const Request& request, const Channel& channel);

}  // namespace davsim::worker
