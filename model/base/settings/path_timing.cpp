#include "model/base/settings/path_timing.h"

#include <algorithm>

#include "isa/formats/types.h"

namespace davsim::model {
namespace {

uint64_t pieces(uint64_t size, uint64_t piece) { return (size + piece - 1) / piece; }

double cycles_for_bytes(const isa::Work& work, uint64_t bytes, const PathSettings& path, const CubeSettings& cube) {
    if (work.path == isa::Path::Mmad) {
        return static_cast<double>(pieces(work.m, cube.side) * pieces(work.n, cube.side) *
                                   pieces(work.k, mmad_depth(work, cube)));
    }
    // Each vector core has a port of its own.
    double cycles = static_cast<double>(bytes) / path.bytes_per_cycle / (work.both_vector_cores ? 2 : 1);
    if (work.to_nz) cycles = std::max(cycles, static_cast<double>(work.bytes) / cube.to_nz_bytes_per_cycle);
    cycles = std::max(cycles, static_cast<double>(work.m) * work.n / cube.fixpipe_elements_per_cycle);
    return work.strided_transpose ? cycles * cube.strided_transpose_factor : cycles;
}

}  // namespace

uint32_t mmad_depth(const isa::Work& work, const CubeSettings& cube) {
    if (work.type == isa::Type::F32) return work.hf32 ? cube.depth_hf32 : cube.depth_f32;
    if (isa::bits_of(work.type) == 16) return cube.depth_b16;
    return isa::bits_of(work.type) == 4 ? cube.depth_b4 : cube.depth_b8;
}

GmTraffic cold_traffic(const isa::Operation& operation, const Settings& settings) {
    return gm_traffic(operation, settings.gm,
                      [](Sectors run, GmTraffic& traffic) { traffic.misses += run.written ? 0 : run.requests; });
}

double ideal_cycles(const isa::Work& work, const Settings& settings) {
    return std::max(1.0, cycles_for_bytes(work, work.bytes, settings.path(work.path), settings.cube));
}

PathSettings idealised(PathSettings path) {
    path.least_cycles = 1;
    path.pays_for_bursts = false;
    return path;
}

double least_holding_cycles(const GmTraffic& traffic, const PathSettings& path, const GmSettings& gm) {
    const auto least = static_cast<double>(path.least_cycles);
    if (traffic.requests == 0 || !path.pays_for_bursts) return least;
    const Cycles latency = path.latency + (traffic.misses > 0 ? gm.hbm_latency : 0);
    return std::max(least, static_cast<double>(latency) / gm.outstanding_copies);
}

double holding_cycles(const isa::Work& work, const GmTraffic& traffic, const PathSettings& path,
                      const Settings& settings) {
    const GmSettings& gm = settings.gm;
    const double least = least_holding_cycles(traffic, path, gm);
    if (!path.pays_for_bursts) return std::max(least, cycles_for_bytes(work, work.bytes, path, settings.cube));
    // Each request keeps its place among the outstanding ones until it is answered.
    const double waiting = static_cast<double>(traffic.requests * path.latency + traffic.misses * gm.hbm_latency) /
                           gm.outstanding_requests;
    return std::max({cycles_for_bytes(work, std::max(work.bytes, traffic.bytes), path, settings.cube), waiting, least});
}

}  // namespace davsim::model
