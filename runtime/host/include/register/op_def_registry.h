// Registers an operator's definition: OP_ADD(Add).
#pragma once

#include "register/op_def.h"

#ifdef DAVSIM_OPERATOR_HOST
#include "graph/operator.h"
#endif

namespace davsim::op {

// The functions are called once the library is loaded, since they may use its other static objects.
bool add_definition(OperatorSpec (*define)());
bool add_chip(const char* type, const char* chip, ops::OpAICoreConfig (*configure)());

}  // namespace davsim::op

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define OP_ADD(type, ...) \
    static const bool VAR_UNUSED DAVSIM_REGISTRATION = ::davsim::op::add_definition([] { return type(#type).spec(); })
#define REGISTER_OP_AICORE_CONFIG(type, chip, ...) \
    static const bool VAR_UNUSED DAVSIM_REGISTRATION = ::davsim::op::add_chip(#type, #chip, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)
