// MxQuant's tiling: the tensor as a matrix, a block for each tile while there are cores, and the scale rule as the key.
#include <algorithm>
#include <string_view>

#include "../../../mx_quant_tile.h"
#include "../../refusal.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(MxQuantTilingData)
TILING_DATA_FIELD_DEF(uint32_t, rows);
TILING_DATA_FIELD_DEF(uint32_t, cols);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(MxQuant, MxQuantTilingData)

namespace {

constexpr uint64_t kOcpKey = 1, kNvKey = 2;

int64_t pieces(int64_t length, int64_t piece) { return (length + piece - 1) / piece; }

ge::graphStatus plan(gert::TilingContext* context) {
    const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
    const std::string_view rule = context->GetAttrs()->GetStr(1);
    if (rule != "ocp" && rule != "nv") return example::refuse("scale_rule must be ocp or nv");
    if (x.GetDimNum() == 0) return example::refuse("x must have at least one dimension");
    if (x.GetShapeSize() > INT32_MAX) return example::refuse("x must have fewer than 2^31 elements");
    const int64_t cols = x.GetDim(x.GetDimNum() - 1), rows = cols == 0 ? 0 : x.GetShapeSize() / cols;
    if (context->GetOutputDesc(0)->GetDataType() == ge::DT_FLOAT4_E2M1 && cols % 2 != 0) {
        return example::refuse("fp4 packs two elements to a byte, so the last dimension of x must be even");
    }

    MxQuantTilingData data;
    data.set_rows(rows);
    data.set_cols(cols);
    data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(data.GetDataSize());

    const platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
    const int64_t tiles = pieces(rows, example::kTileRows) * pieces(cols, example::kTileCols);
    context->SetBlockDim(std::clamp<int64_t>(tiles, 1, chip.GetCoreNumAiv()));
    context->SetTilingKey(rule == "ocp" ? kOcpKey : kNvKey);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

}  // namespace

IMPL_OP_OPTILING(MxQuant).Tiling(plan);

}  // namespace optiling
