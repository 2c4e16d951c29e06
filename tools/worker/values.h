// Turns Python's values into those of a case.
#pragma once

#include "tools/case/node.h"
#include "tools/worker/channel.h"

namespace davsim::worker {

// Booleans, integers, strings and lists stand for themselves. An object is {"table": {...}}, {"real": "0x1p-2"}, or
// {"region": 0, "offset": 0} for an address. Messages about the node start with `origin`, and call it `key`.
cases::Node node_of(const Json& value, const std::string& origin, const std::string& key = "");

}  // namespace davsim::worker
