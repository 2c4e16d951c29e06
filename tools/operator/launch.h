// A call of an operator, lowered to an ordinary launch.
#pragma once

#include "tools/cache/compiler.h"
#include "tools/operator/call.h"
#include "tools/operator/choice.h"

namespace davsim::operators {

// One tensor of a call.
struct Place {
    bool is_output = false;
    size_t port = 0, index = 0;
};

// Each parameter of the kernel is a pointer.
struct Parameter {
    enum class Kind { Null, Tensor, Bytes, Workspace };

    std::string name;
    Kind kind = Kind::Null;
    Place tensor = {};
    std::vector<std::byte> bytes = {};                       // tiling data, or the list of a dynamic port
    std::vector<std::pair<uint64_t, Place>> addresses = {};  // which go at these offsets of `bytes`
    uint64_t size = 0;                                       // of a workspace, which starts unwritten
};

struct Output {
    Tensor tensor;                   // with nothing left open
    std::optional<size_t> input;     // the port whose buffer it is, if it is written in place
    std::vector<std::byte> initial;  // one element that fills it at the start; empty if it starts unwritten
};

struct Launch {
    cache::File binary;  // it has one kernel
    int64_t blocks = 0;  // with none there is no binary, and nothing is launched
    std::vector<std::vector<Output>> outputs;
    std::vector<Parameter> parameters;
    Choice choice;
};

}  // namespace davsim::operators
