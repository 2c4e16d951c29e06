#include "tiling/calls/quantization.h"

#include "runtime/host/tiling/calls/answer.h"

using namespace davsim::tiling::calls;

namespace {

// Most forms of AscendAntiQuant work in registers. These sizes are for those that do not: fp4, and calls with no
// offset.
Space anti_quant_space(const ge::Shape& shape, const ge::Shape& scales, bool transposed, ge::DataType from,
                       ge::DataType to) {
    require_type_size(size_of(to), {2, 4});
    const uint64_t count = count_of(shape);
    const uint64_t scale_count = padded(count_of(scales), kBlockFloats);
    // A scale for every element.
    if (from == ge::DT_FLOAT4_E2M1 || from == ge::DT_FLOAT4_E1M2)
        return transposed ? Space{padded(count * size_of(to), kVectorBytes)} : kUntouched;
    if (from != ge::DT_INT8 && from != ge::DT_INT4) return kUntouched;
    // Each scale and offset is spread over a block.
    if (to != ge::DT_BF16) return transposed ? Space{2 * kBlockBytes * scale_count} : kUntouched;
    // bfloat16 goes through floats: a vector of each row at a time, or at least two vectors in all.
    if (transposed) return {(kVectorBytes + 2 * kBlockBytes) * scale_count};
    return {2 * kVectorBytes, 2 * kFloatBytes * scale_count + kVectorBytes * shape.GetDim(0)};
}

void untouched_factors(uint32_t& copies, uint32_t& extra) {
    copies = kUntouchedFactors.copies;
    extra = kUntouchedFactors.extra;
}

}  // namespace

namespace AscendC {

void GetAscendQuantMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] { return untouched(shape, type_size); });
}
void GetQuantizeMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] { return untouched(shape, type_size); });
}
void GetAscendDequantMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] { return untouched(shape, type_size); });
}
void GetDequantizeMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] { return untouched(shape, type_size); });
}
void GetAntiQuantizeMaxMinTmpSize(const TensorShape& shape, const TensorShape&, bool transposed, TensorDataType,
                                  TensorDataType to, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] {
        require(!transposed, "isTranspose must be false");
        return untouched(shape, size_of(to));
    });
}

void GetAscendQuantTmpBufferFactorSize(uint32_t& copies, uint32_t& extra) { untouched_factors(copies, extra); }
void GetQuantizeTmpBufferFactorSize(uint32_t& copies, uint32_t& extra) { untouched_factors(copies, extra); }
void GetAscendDequantTmpBufferFactorSize(const TensorShape&, uint32_t& copies, uint32_t& extra) {
    untouched_factors(copies, extra);
}
void GetDequantizeTmpBufferFactorSize(const TensorShape&, uint32_t& copies, uint32_t& extra) {
    untouched_factors(copies, extra);
}
void GetAntiQuantizeTmpBufferFactorSize(const TensorShape&, const TensorShape&, TensorDataType, TensorDataType,
                                        uint32_t& copies, uint32_t& extra) {
    untouched_factors(copies, extra);
}

void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& shape, const TensorShape& scales, bool transposed,
                                     TensorDataType from, TensorDataType to, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] { return anti_quant_space(shape, scales, transposed, from, to); });
}
uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& shape, const TensorShape& scales, bool transposed,
                                      TensorDataType from, TensorDataType to) {
    return space_or_zeros(__func__, [&] { return anti_quant_space(shape, scales, transposed, from, to); }).max;
}
uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& shape, const TensorShape& scales, bool transposed,
                                      TensorDataType from, TensorDataType to) {
    return space_or_zeros(__func__, [&] { return anti_quant_space(shape, scales, transposed, from, to); }).min;
}
void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& shape, const TensorShape& scales, bool transposed,
                                           TensorDataType from, TensorDataType to, uint32_t& copies, uint32_t& extra) {
    // The least space for the whole shape serves any part of it.
    extra = space_or_zeros(__func__, [&] { return anti_quant_space(shape, scales, transposed, from, to); }).min;
    copies = extra != 0 ? kUntouchedFactors.copies : 0;
}

}  // namespace AscendC
