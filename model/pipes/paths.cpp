#include "model/pipes/paths.h"

#include <algorithm>
#include <array>

#include "isa/types.h"
#include "model/settings.h"

namespace davsim::model {
namespace {

using enum isa::Path;
using enum isa::Pipe;

constexpr auto kPaths = std::to_array<PathInfo>({
    {GmToUb, "gm_to_ub", false, MTE2, true, "the copy from GM to UB"},
    {UbToGm, "ub_to_gm", false, MTE3, true, "the copy from UB to GM"},
    {UbToUb, "ub_to_ub", false, V, false, "the copy within UB"},
    {UbToL1, "ub_to_l1", false, MTE3, false, "the copy from UB to L1"},
    {GmToL1, "gm_to_l1", true, MTE2, true, "the copy from GM to L1"},
    {FillL1, "fill_l1", true, MTE2, false, "the fill of L1"},
    {L1ToUb, "l1_to_ub", true, MTE1, false, "the copy from L1 to UB"},
    {L1ToL0, "l1_to_l0", true, MTE1, false, "the load from L1 to L0"},
    {L1ToScales, "l1_to_scales", true, MTE1, false, "the load of MX scales"},
    {L1ToBiasTable, "l1_to_bias_table", true, MTE1, false, "the load of the bias table"},
    {L1ToFixpipeBuffer, "l1_to_fixpipe_buffer", true, FIX, false, "the load of the Fixpipe buffer"},
    {Mmad, "mmad", true, M, false, "the Mmad"},
    {L0CToGm, "l0c_to_gm", true, FIX, true, "the Fixpipe to GM"},
    {L0CToL1, "l0c_to_l1", true, FIX, false, "the Fixpipe to L1"},
    {L0CToUb, "l0c_to_ub", true, FIX, false, "the Fixpipe to UB"},
});
static_assert(std::ranges::all_of(kPaths,
                                  [](const auto& row) { return &row == &kPaths[static_cast<size_t>(row.path)]; }));

uint64_t pieces(uint64_t size, uint64_t piece) { return (size + piece - 1) / piece; }

uint64_t mmad_cycles(const isa::Work& work, const CubeSettings& cube) {
    uint32_t depth = cube.depth_b8;
    if (work.type == isa::Type::F32) depth = work.hf32 ? cube.depth_hf32 : cube.depth_f32;
    if (isa::bits_of(work.type) == 16) depth = cube.depth_b16;
    if (isa::bits_of(work.type) == 4) depth = cube.depth_b4;
    return pieces(work.m, cube.side) * pieces(work.n, cube.side) * pieces(work.k, depth);
}

}  // namespace

std::span<const PathInfo> path_table() { return kPaths; }

double holding_cycles(const isa::Work& work, const Settings& settings) {
    const PathSettings& path = settings.path(work.path);
    double cycles = 0;
    if (work.path == Mmad) {
        cycles = static_cast<double>(mmad_cycles(work, settings.cube));
    } else {
        // Each vector core has a port of its own.
        cycles = static_cast<double>(work.bytes) / path.bytes_per_cycle / (work.both_vector_cores ? 2 : 1);
        cycles = std::max(cycles, static_cast<double>(work.m) * work.n / settings.cube.fixpipe_elements_per_cycle);
        if (work.strided_transpose) cycles *= settings.cube.strided_transpose_factor;
    }
    return std::max(cycles, static_cast<double>(path.least_cycles));
}

}  // namespace davsim::model
