// Temporary space of the calls that work element by element: math, activations, filters and Arange.
#pragma once

#include "tiling/calls/types.h"

namespace AscendC {

davsim::tiling::TmpSizes GetAcosMaxMinTmpSize, GetAcoshMaxMinTmpSize, GetAsinMaxMinTmpSize, GetAsinhMaxMinTmpSize,
    GetAtanMaxMinTmpSize, GetAtanhMaxMinTmpSize, GetAxpyMaxMinTmpSize, GetCeilMaxMinTmpSize, GetClampMaxMinTmpSize,
    GetCosMaxMinTmpSize, GetCoshMaxMinTmpSize, GetDigammaMaxMinTmpSize, GetErfMaxMinTmpSize, GetErfcMaxMinTmpSize,
    GetFloorMaxMinTmpSize, GetFmodMaxMinTmpSize, GetFracMaxMinTmpSize, GetGeGLUMaxMinTmpSize, GetHypotMaxMinTmpSize,
    GetLgammaMaxMinTmpSize, GetLogMaxMinTmpSize, GetLog2MaxMinTmpSize, GetLog10MaxMinTmpSize, GetSignMaxMinTmpSize,
    GetSinMaxMinTmpSize, GetSinhMaxMinTmpSize, GetTanMaxMinTmpSize, GetTanhMaxMinTmpSize, GetTruncMaxMinTmpSize,
    GetXorMaxMinTmpSize;
davsim::tiling::TmpFactors GetAcosTmpBufferFactorSize, GetAcoshTmpBufferFactorSize, GetAsinTmpBufferFactorSize,
    GetAsinhTmpBufferFactorSize, GetAtanTmpBufferFactorSize, GetAtanhTmpBufferFactorSize, GetAxpyTmpBufferFactorSize,
    GetCeilTmpBufferFactorSize, GetClampTmpBufferFactorSize, GetCosTmpBufferFactorSize, GetCoshTmpBufferFactorSize,
    GetDigammaTmpBufferFactorSize, GetErfTmpBufferFactorSize, GetErfcTmpBufferFactorSize, GetFloorTmpBufferFactorSize,
    GetFmodTmpBufferFactorSize, GetFracTmpBufferFactorSize, GetGeGLUTmpBufferFactorSize, GetHypotTmpBufferFactorSize,
    GetLgammaTmpBufferFactorSize, GetLogTmpBufferFactorSize, GetLog2TmpBufferFactorSize, GetLog10TmpBufferFactorSize,
    GetSignTmpBufferFactorSize, GetSinTmpBufferFactorSize, GetSinhTmpBufferFactorSize, GetTanTmpBufferFactorSize,
    GetTanhTmpBufferFactorSize, GetTruncTmpBufferFactorSize, GetXorTmpBufferFactorSize;

davsim::tiling::PlatformTmpSizes GetBitwiseAndMaxMinTmpSize, GetBitwiseNotMaxMinTmpSize, GetBitwiseOrMaxMinTmpSize,
    GetBitwiseXorMaxMinTmpSize, GetFmaMaxMinTmpSize, GetIsInfMaxMinTmpSize, GetIsNanMaxMinTmpSize,
    GetLogicalAndMaxMinTmpSize, GetLogicalAndsMaxMinTmpSize, GetLogicalNotMaxMinTmpSize, GetLogicalOrMaxMinTmpSize,
    GetLogicalOrsMaxMinTmpSize, GetLogicalXorMaxMinTmpSize, GetRintMaxMinTmpSize, GetRoundMaxMinTmpSize,
    GetSinCosMaxMinTmpSize, GetWhereMaxMinTmpSize;
davsim::tiling::PlatformTmpFactors GetBitwiseAndTmpBufferFactorSize, GetBitwiseNotTmpBufferFactorSize,
    GetBitwiseOrTmpBufferFactorSize, GetBitwiseXorTmpBufferFactorSize, GetFmaTmpBufferFactorSize,
    GetIsInfTmpBufferFactorSize, GetIsNanTmpBufferFactorSize, GetLogicalAndTmpBufferFactorSize,
    GetLogicalAndsTmpBufferFactorSize, GetLogicalNotTmpBufferFactorSize, GetLogicalOrTmpBufferFactorSize,
    GetLogicalOrsTmpBufferFactorSize, GetLogicalXorTmpBufferFactorSize, GetRintTmpBufferFactorSize,
    GetRoundTmpBufferFactorSize, GetSinCosTmpBufferFactorSize, GetWhereTmpBufferFactorSize;

void GetSinMaxMinTmpSize(const SinConfig& config, const TensorShape& shape, uint32_t type_size, bool reuse_source,
                         uint32_t& max, uint32_t& min);
void GetCosMaxMinTmpSize(const CosConfig& config, const TensorShape& shape, uint32_t type_size, bool reuse_source,
                         uint32_t& max, uint32_t& min);
void GetSinTmpBufferFactorSize(const SinConfig& config, uint32_t type_size, uint32_t& copies, uint32_t& extra);
void GetCosTmpBufferFactorSize(const CosConfig& config, uint32_t type_size, uint32_t& copies, uint32_t& extra);

bool GetExpMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source, uint32_t& max, uint32_t& min);
davsim::tiling::TmpFactors GetExpTmpBufferFactorSize;

// A scalar operand has the shape {1}.
void GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool integers, uint32_t type_size,
                           bool reuse_source, uint32_t& max, uint32_t& min);
void GetPowerTmpBufferFactorSize(bool base_is_tensor, bool exponent_is_tensor, bool integers, uint32_t type_size,
                                 uint32_t& copies, uint32_t& extra);

davsim::tiling::TmpSizes GetReGluMaxMinTmpSize, GetSigmoidMaxMinTmpSize, GetSiluTmpSize, GetSwishTmpSize;

davsim::tiling::PlainTmpSizes GetGeluMaxMinTmpSize;
uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t type_size);
uint32_t GetGeluMinTmpSize(const TensorShape& shape, uint32_t type_size);

void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max, uint32_t& min,
                            bool reuse_source);
davsim::tiling::TmpFactors GetSwiGLUTmpBufferFactorSize;

davsim::tiling::TmpSizes GetDropOutMaxMinTmpSize;
davsim::tiling::TmpSize GetDropOutMaxTmpSize, GetDropOutMinTmpSize;

void GetArangeMaxMinTmpSize(uint32_t& max, uint32_t& min);
void GetArithProgressionMaxMinTmpSize(uint32_t& max, uint32_t& min);

}  // namespace AscendC

namespace davsim::tiling {
using SelectTmpSize = uint32_t(const ge::Shape& first, const ge::Shape& second, uint32_t type_size,
                               const ge::Shape& mask, uint32_t mask_type_size, bool reuse_mask);
using SelectTmpSizes = void(const ge::Shape& first, const ge::Shape& second, uint32_t type_size, const ge::Shape& mask,
                            uint32_t mask_type_size, bool reuse_mask, uint32_t& max, uint32_t& min);
}  // namespace davsim::tiling

namespace AscendC {
davsim::tiling::SelectTmpSize GetSelectMaxTmpSize, GetSelectMinTmpSize, GetSelectWithBytesMaskMaxTmpSize,
    GetSelectWithBytesMaskMinTmpSize;
davsim::tiling::SelectTmpSizes GetSelectMaxMinTmpSize, GetSelectWithBytesMaskMaxMinTmpSize;
}  // namespace AscendC
