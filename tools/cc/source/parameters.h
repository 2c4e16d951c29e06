// Describes a kernel's parameters for its manifest.
#pragma once

#include "tools/binary/kernel_binary.h"

namespace clang {
class ASTContext;
class FunctionDecl;
class ParmVarDecl;
class QualType;
}  // namespace clang

namespace davsim::cc {

// None for what is no number of the chip.
isa::Type number_type_of(clang::QualType type, const clang::ASTContext& context);

binary::Parameter describe_parameter(const clang::ParmVarDecl& parameter);
binary::Parameter describe_result(const clang::FunctionDecl& function);

}  // namespace davsim::cc
