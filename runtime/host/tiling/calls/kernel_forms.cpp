// Three tilings have a type of their own in kernels. Their functions pass on to those for the host's form.
#include "tiling/calls/normalization.h"
#include "tiling/calls/softmax.h"

namespace {

optiling::SoftMaxTiling& host_form(optiling::SoftMaxTiling& tiling) { return tiling; }
optiling::RmsNormTiling& host_form(optiling::RmsNormTiling& tiling) { return tiling; }
optiling::BatchNormTiling& host_form(optiling::BatchNormTiling& tiling) { return tiling; }

}  // namespace

namespace AscendC {

void SoftMaxTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space, tiling::SoftMaxTiling& tiling) {
    SoftMaxTilingFunc(shape, type_size, space, host_form(tiling));
}

bool IsBasicBlockInSoftMax(tiling::SoftMaxTiling& tiling, uint32_t type_size) {
    return IsBasicBlockInSoftMax(host_form(tiling), type_size);
}

void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space, tiling::SoftMaxTiling& tiling,
                           bool front) {
    SoftMaxGradTilingFunc(shape, type_size, space, host_form(tiling), front);
}

void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space, tiling::SoftMaxTiling& tiling,
                            bool update) {
    SoftMaxFlashTilingFunc(shape, type_size, space, host_form(tiling), update);
}

void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t sum_type_size, uint32_t space,
                              tiling::SoftMaxTiling& tiling, bool update, bool basic_block, bool unbroadcast) {
    SoftMaxFlashV2TilingFunc(shape, type_size, sum_type_size, space, host_form(tiling), update, basic_block,
                             unbroadcast);
}

void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t sum_type_size, uint32_t space,
                              tiling::SoftMaxTiling& tiling, bool update, bool basic_block) {
    SoftMaxFlashV3TilingFunc(shape, type_size, sum_type_size, space, host_form(tiling), update, basic_block);
}

bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& unpadded, uint32_t space, uint32_t type_size,
                          tiling::RmsNormTiling& tiling, bool basic_block) {
    return GetRmsNormTilingInfo(shape, unpadded, space, type_size, host_form(tiling), basic_block);
}

bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& unpadded, uint32_t space, uint32_t type_size,
                              bool reuse_source, tiling::BatchNormTiling& tiling, bool basic_block) {
    return GetBatchNormNDTilingInfo(shape, unpadded, space, type_size, reuse_source, host_form(tiling), basic_block);
}

}  // namespace AscendC
