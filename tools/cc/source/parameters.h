// Describes a kernel's parameters for its manifest.
#pragma once

#include "tools/binary/kernel_binary.h"

namespace clang {
class ParmVarDecl;
}

namespace davsim::cc {

binary::Parameter describe_parameter(const clang::ParmVarDecl& parameter);

}  // namespace davsim::cc
