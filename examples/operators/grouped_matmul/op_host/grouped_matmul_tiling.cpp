// GroupedMatmul's tiling: checks the shapes, reads each group's rows, and cuts the product into tiles.
#include <algorithm>

#include "../../refusal.h"
#include "../op_kernel/grouped_matmul_tiling_data.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
namespace {

enum Input : size_t { kA, kB, kAScales, kBScales, kGroupRows };

constexpr int64_t kMostSide = 1 << 20;  // keeps the kernel's indices within 32 bits

int64_t pieces(int64_t length, int64_t piece) { return (length + piece - 1) / piece; }

const gert::Shape& shape_of(const gert::TilingContext* context, Input input) {
    return context->GetInputShape(input)->GetStorageShape();
}

// Null if the inputs fit one another and the kernel.
const char* broken_rule(const gert::TilingContext* context) {
    const gert::Shape &a = shape_of(context, kA), &b = shape_of(context, kB);
    if (a.GetDimNum() != 2 || b.GetDimNum() != 3 || a[1] != b[2]) return "a must be [m, k], and b [groups, n, k]";
    const int64_t m = a[0], groups = b[0], n = b[1], steps = pieces(a[1], kBlock);
    if (m > kMostSide || n > kMostSide) return "m and n must be at most 1048576";
    if (steps < 1 || steps > kMostSteps) return "k must be from 1 to 4096";
    if (groups < 1 || groups > kMostGroups) return "there must be 1 to 16 groups";
    if (shape_of(context, kAScales) != gert::Shape({m, steps})) return "a_scales must be [m, ceil(k / 128)]";
    if (shape_of(context, kBScales) != gert::Shape({groups, pieces(n, kBlock), steps})) {
        return "b_scales must be [groups, ceil(n / 128), ceil(k / 128)]";
    }
    if (shape_of(context, kGroupRows) != gert::Shape({groups})) return "group_rows must be [groups]";

    const int64_t* rows = context->GetInputTensor(kGroupRows)->GetData<int64_t>();
    int64_t left = m;
    for (int64_t group = 0; group < groups; left -= rows[group++]) {
        if (rows[group] < 0 || rows[group] > left) return "group_rows must be counts that sum to m";
    }
    return left == 0 ? nullptr : "group_rows must be counts that sum to m";
}

int64_t count_tiles(const GroupedMatmulTilingData& data, uint32_t tile_rows) {
    int64_t down = 0;
    for (uint32_t group = 0; group < data.groups; ++group) down += pieces(data.rows[group], tile_rows);
    return down * pieces(data.n, kBlock);
}

ge::graphStatus plan(gert::TilingContext* context) {
    if (const char* rule = broken_rule(context)) return example::refuse(rule);
    const gert::Shape& b = shape_of(context, kB);
    const int64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic();

    auto& data = *context->GetTilingData<GroupedMatmulTilingData>();
    data = {};
    data.groups = b[0];
    data.n = b[1];
    data.k = b[2];
    std::copy_n(context->GetInputTensor(kGroupRows)->GetData<int64_t>(), data.groups, data.rows);
    data.slots = 2;
    data.tile_rows = kMostTileRows;

    context->SetBlockDim(std::clamp<int64_t>(count_tiles(data, data.tile_rows), 1, cores));
    context->SetTilingKey(0);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

}  // namespace

IMPL_OP_OPTILING(GroupedMatmul).Tiling(plan).TilingInputsDataDependency({kGroupRows});

}  // namespace optiling
