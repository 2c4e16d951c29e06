// The vendor's Ascend C needs this header, which its build generates. With a plain checkout on the include path, this
// one gives the same structs from the declarations there.
#pragma once

#if __has_include(<adv_api/matmul/matmul_tilingdata.h>)
#include <adv_api/activation/logsoftmax_tilingdata.h>
#include <adv_api/activation/softmax_tilingdata.h>
#include <adv_api/conv/conv3d/conv3d_tilingdata.h>
#include <adv_api/conv_backprop/conv3d_bp_filter_tilingdata.h>
#include <adv_api/conv_backprop/conv3d_bp_input_tilingdata.h>
#include <adv_api/hccl/hccl_tilingdata.h>
#include <adv_api/matmul/matmul_tilingdata.h>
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
namespace tiling = ::optiling;
}
using namespace optiling;
#endif
