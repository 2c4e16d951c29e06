#include "model/base/chip/paths.h"

#include <algorithm>
#include <array>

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

}  // namespace

std::span<const PathInfo> path_table() { return kPaths; }

}  // namespace davsim::model
