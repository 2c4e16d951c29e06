#include "model/pipes/paths.h"

#include <algorithm>
#include <array>

#include "isa/formats/types.h"

namespace davsim::model {
namespace {

using enum isa::Path;
using enum isa::Pipe;

constexpr auto kPaths = std::to_array<PathInfo>({
    {GmToUb, "gm_to_ub", "MOV_OUT_TO_UB", false, MTE2, true, "the copy from GM to UB"},
    {UbToGm, "ub_to_gm", "MOV_UB_TO_OUT", false, MTE3, true, "the copy from UB to GM"},
    {UbToUb, "ub_to_ub", "MOV_UB_TO_UB", false, V, false, "the copy within UB"},
    {UbToL1, "ub_to_l1", "MOV_UB_TO_L1", false, MTE3, false, "the copy from UB to L1"},
    {GmToL1, "gm_to_l1", "MOV_OUT_TO_L1", true, MTE2, true, "the copy from GM to L1"},
    {FillL1, "fill_l1", "SET_L1_2D", true, MTE2, false, "the fill of L1"},
    {L1ToUb, "l1_to_ub", "MOV_L1_TO_UB", true, MTE1, false, "the copy from L1 to UB"},
    {L1ToL0, "l1_to_l0", "LOAD_L1_TO_L0", true, MTE1, false, "the load from L1 to L0"},
    {L1ToScales, "l1_to_scales", "LOAD_L1_TO_L0_MX", true, MTE1, false, "the load of MX scales"},
    {L1ToBiasTable, "l1_to_bias_table", "MOV_L1_TO_BT", true, MTE1, false, "the load of the bias table"},
    {L1ToFixpipeBuffer, "l1_to_fixpipe_buffer", "MOV_L1_TO_FB", true, FIX, false, "the load of the Fixpipe buffer"},
    {Mmad, "mmad", "MMAD", true, M, false, "the Mmad"},
    {L0CToGm, "l0c_to_gm", "FIX_L0C_TO_OUT", true, FIX, true, "the Fixpipe to GM"},
    {L0CToL1, "l0c_to_l1", "FIX_L0C_TO_L1", true, FIX, false, "the Fixpipe to L1"},
    {L0CToUb, "l0c_to_ub", "FIX_L0C_TO_UB", true, FIX, false, "the Fixpipe to UB"},
    {GmToUbNd, "gm_to_ub_nd", "NDDMA_OUT_TO_UB", false, MTE2, true, "the N-D copy"},
    {Sort, "sort", "VBS32", false, V, false, "the sort"},
    {Merge, "merge", "VMS4", false, V, false, "the merge"},
    {Transpose, "transpose", "VTRANSPOSE", false, V, false, "the transpose"},
    {UbToAddresses, "ub_to_addresses", "LDVA", false, V, false, "the load of an address register"},
});
static_assert(std::ranges::all_of(kPaths,
                                  [](const auto& row) { return &row == &kPaths[static_cast<size_t>(row.path)]; }));

uint64_t pieces(uint64_t size, uint64_t piece) { return (size + piece - 1) / piece; }

double cycles_for_bytes(const isa::Work& work, uint64_t bytes, const Settings& settings) {
    const CubeSettings& cube = settings.cube;
    if (work.path == Mmad) {
        return static_cast<double>(pieces(work.m, cube.side) * pieces(work.n, cube.side) *
                                   pieces(work.k, mmad_depth(work, cube)));
    }
    // Each vector core has a port of its own.
    double cycles =
        static_cast<double>(bytes) / settings.path(work.path).bytes_per_cycle / (work.both_vector_cores ? 2 : 1);
    cycles = std::max(cycles, static_cast<double>(work.m) * work.n / cube.fixpipe_elements_per_cycle);
    return work.strided_transpose ? cycles * cube.strided_transpose_factor : cycles;
}

}  // namespace

std::span<const PathInfo> path_table() { return kPaths; }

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
    return std::max(1.0, cycles_for_bytes(work, work.bytes, settings));
}

double holding_cycles(const isa::Work& work, const GmTraffic& traffic, const Settings& settings) {
    const PathSettings& path = settings.path(work.path);
    // Each request keeps its place among the outstanding ones until it is answered.
    const double waiting =
        static_cast<double>(traffic.requests * path.latency + traffic.misses * settings.gm.hbm_latency) /
        settings.gm.outstanding_requests;
    return std::max({cycles_for_bytes(work, std::max(work.bytes, traffic.bytes), settings), waiting,
                     static_cast<double>(path.least_cycles)});
}

}  // namespace davsim::model
