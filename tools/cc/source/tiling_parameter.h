// Tiling data comes as a GM_ADDR. This finds the struct that GET_TILING_DATA reads there, so that its fields have
// names.
#pragma once

#include "tools/cc/source/signatures.h"

namespace davsim::cc {

// Gives the struct to each pointer parameter that is read as one struct and no other.
void describe_tiling_parameters(clang::CodeGenerator& generator, Signatures& signatures);

// For what only the other core type reads.
void add_tiling_parameters(const Signatures& from, Signatures& to);

}  // namespace davsim::cc
