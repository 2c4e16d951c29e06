// The statuses that an operator's host functions return.
#pragma once

#include <cstdint>

#define GE_FUNC_HOST_VISIBILITY
#define GE_FUNC_DEV_VISIBILITY

namespace ge {

using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_NOT_CHANGED = 1343242304;
constexpr graphStatus GRAPH_NULL_PTR = 1343225857;  // inferred
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;

// Programs often have macros of these names.
#ifdef DAVSIM_OPERATOR_HOST
using Status = uint32_t;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 0xFFFFFFFF;
#endif

}  // namespace ge
