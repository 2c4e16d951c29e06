// How long work holds the pipe that drives its path.
#pragma once

#include "isa/operation/operation.h"
#include "model/base/settings/gm_traffic.h"

namespace davsim::model {

// When nothing else competes. In floating point, since operands can be absurd.
double holding_cycles(const isa::Work& work, const GmTraffic& traffic, const PathSettings& path,
                      const Settings& settings);
// What holding_cycles() is at least, however few the bytes.
double least_holding_cycles(const GmTraffic& traffic, const PathSettings& path, const GmSettings& gm);
// As holding_cycles(), without what a short copy, or a short or misaligned burst, costs.
double ideal_cycles(const isa::Work& work, const Settings& settings);
// The figures of a path on which all work takes its ideal cycles.
PathSettings idealised(PathSettings path);
// What it asks of GM if L2 holds none of it.
GmTraffic cold_traffic(const isa::Operation& operation, const Settings& settings);
// The terms of each sum that Mmad adds in a cycle.
uint32_t mmad_depth(const isa::Work& work, const CubeSettings& cube);

}  // namespace davsim::model
