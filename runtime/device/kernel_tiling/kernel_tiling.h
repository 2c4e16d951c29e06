// Tiling data as kernels see it. The vendor's Ascend C needs this header, which its build generates.
#pragma once

#include "register/tilingdata_base.h"

namespace AscendC {
namespace tiling {
// The host's form is another type, since the tilers have a GetTiling for each.
BEGIN_TILING_DATA_DEF(TCubeTiling)
#include "kernel_tiling/cube_tiling_fields.inc"
END_TILING_DATA_DEF;
}  // namespace tiling
}  // namespace AscendC

// With a plain checkout on the include path, the other structs come from the declarations there.
#if __has_include(<adv_api/activation/softmax_tilingdata.h>)
#include <adv_api/activation/logsoftmax_tilingdata.h>
#include <adv_api/activation/softmax_tilingdata.h>
#include <adv_api/conv/conv3d/conv3d_tilingdata.h>
#include <adv_api/conv_backprop/conv3d_bp_filter_tilingdata.h>
#include <adv_api/conv_backprop/conv3d_bp_input_tilingdata.h>
#include <adv_api/hccl/hccl_tilingdata.h>
#include <adv_api/normalization/batchnorm_tilingdata.h>
#include <adv_api/normalization/deepnorm_tilingdata.h>
#include <adv_api/normalization/groupnorm_tilingdata.h>
#include <adv_api/normalization/layernorm_grad_beta_tilingdata.h>
#include <adv_api/normalization/layernorm_grad_tilingdata.h>
#include <adv_api/normalization/layernorm_tilingdata.h>
#include <adv_api/normalization/rmsnorm_tilingdata.h>
#include <adv_api/pad/pad_tilingdata.h>
#include <adv_api/sort/topk_tilingdata.h>
#include <adv_api/transpose/confusion_transpose_tilingdata.h>

namespace AscendC {
namespace tiling {
using optiling::ConfusionTransposeTiling;
using optiling::Conv3DBackpropFilterTilingData;
using optiling::Conv3DBackpropInputTilingData;
using optiling::Conv3DBpFilterParams;
using optiling::DeepNormTiling;
using optiling::GroupNormTiling;
using optiling::LayerNormGradBetaTiling;
using optiling::LayerNormGradTiling;
using optiling::LayerNormSeparateTiling;
using optiling::LayerNormTiling;
using optiling::LogSoftMaxTiling;
using optiling::Mc2CcTiling;
using optiling::Mc2HcommCfg;
using optiling::Mc2InitTiling;
using optiling::Mc2ServerCfg;
using optiling::PadTiling;
using optiling::TConv3DApiTiling;
using optiling::TConv3DBackpropInputTiling;
using optiling::TConv3DBpFilterBasicBlockTiling;
using optiling::TConv3DBpFilterTiling;
using optiling::TopkTiling;
using optiling::UnPadTiling;
// The host's headers declare a function with default arguments for each form of these, so the forms must differ.
struct BatchNormTiling : optiling::BatchNormTiling {};
struct RmsNormTiling : optiling::RmsNormTiling {};
struct SoftMaxTiling : optiling::SoftMaxTiling {};
}  // namespace tiling
}  // namespace AscendC
#endif

using namespace AscendC::tiling;
