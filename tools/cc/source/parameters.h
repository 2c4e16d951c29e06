// Describes a kernel's parameters for its manifest.
#pragma once

#include "tools/binary/kernel_binary.h"

namespace clang {
class FunctionDecl;
class ParmVarDecl;
}  // namespace clang

namespace davsim::cc {

binary::Parameter describe_parameter(const clang::ParmVarDecl& parameter);
binary::Parameter describe_result(const clang::FunctionDecl& function);

}  // namespace davsim::cc
