// The paths that data takes through a core: which pipe drives each, and how long work on it takes.
#pragma once

#include <span>
#include <string_view>

#include "isa/operation/operation.h"
#include "model/memory/gm_traffic.h"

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

// The cycles for which work holds its pipe when nothing else competes. In floating point, since operands can be absurd.
double holding_cycles(const isa::Work& work, const GmTraffic& traffic, const Settings& settings);
// The same, without what a short copy, or a short or misaligned burst, costs.
double ideal_cycles(const isa::Work& work, const Settings& settings);
// What it asks of GM if L2 holds none of it.
GmTraffic cold_traffic(const isa::Operation& operation, const Settings& settings);
// The terms of each sum that Mmad adds in a cycle.
uint32_t mmad_depth(const isa::Work& work, const CubeSettings& cube);

}  // namespace davsim::model
