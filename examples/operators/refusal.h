// How the operators' host code turns a call down.
#pragma once

#include "base/dlog_pub.h"
#include "graph/error_codes.h"

namespace example {

inline ge::graphStatus refuse(const char* rule) {
    dlog_error(OP, "%s", rule);
    return ge::GRAPH_FAILED;
}

}  // namespace example
