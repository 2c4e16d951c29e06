// The paths that data takes through a core: what each is called, and which pipe drives it.
#pragma once

#include <span>
#include <string_view>

#include "isa/operation/operation.h"

namespace davsim::model {

struct PathInfo {
    isa::Path path;
    std::string_view key;  // its table in a config
    std::string_view mnemonic;
    bool on_cube;
    isa::Pipe pipe;
    bool reaches_gm;
    std::string_view subject;  // for messages
};

// One row for each isa::Path, in its order.
std::span<const PathInfo> path_table();
inline const PathInfo& info(isa::Path path) { return path_table()[static_cast<size_t>(path)]; }

}  // namespace davsim::model
