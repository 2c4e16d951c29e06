// What an operator is asked to do.
#pragma once

#include <optional>
#include <span>

#include "tools/case/node.h"
#include "tools/data/tensor.h"

namespace davsim::operators {

// An output may leave its type and its shape open.
struct Tensor {
    std::string type;                  // as NumPy and ml_dtypes name it
    std::optional<data::Shape> shape;  // as it is stored
    std::string format;                // empty for whichever the definition has for the types
    std::optional<data::Shape> origin_shape;
    std::string origin_format;
    std::span<const std::byte> values;  // needed only where the port is value-dependent
};

struct Call {
    cases::Node origin;  // messages start with its place
    // A list for each port of the definition. That of an absent one is empty.
    std::vector<std::vector<Tensor>> inputs, outputs;
    cases::Node attributes;
    // These three override what the tiling chose.
    cases::Node tiling;
    std::optional<uint64_t> key;
    std::optional<int64_t> blocks;
    std::vector<std::string> flags;  // for the kernel's compiler
    std::filesystem::path folder;    // where their paths start; empty for the current one
};

struct Chip {
    std::string config;                  // a bundled one's name, or a file
    std::vector<std::string> overrides;  // KEY=VALUE
};

}  // namespace davsim::operators
