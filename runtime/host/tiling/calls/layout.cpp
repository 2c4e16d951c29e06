// Pad, UnPad, Broadcast and TransData.
#include "tiling/calls/layout.h"

#include "runtime/host/tiling/calls/answer.h"

using namespace davsim::tiling::calls;
using AscendC::DataFormat;
using platform_ascendc::PlatformAscendC;

namespace {

// Every conversion is to or from NCDHW, and passes through a copy whose channels and planes are padded to 16.
Space trans_data_space(const ge::Shape& from, const ge::Shape& to, uint64_t type_size,
                       const AscendC::TransDataConfig& config) {
    const bool from_plain = config.srcFormat == DataFormat::NCDHW;
    const DataFormat other = from_plain ? config.dstFormat : config.srcFormat;
    require((from_plain || config.dstFormat == DataFormat::NCDHW) &&
                (other == DataFormat::NDC1HWC0 || other == DataFormat::FRACTAL_Z_3D),
            "one format must be NCDHW, and the other NDC1HWC0 or FRACTAL_Z_3D");
    const auto axes = axes_of(from_plain ? from : to, 5, "N, C, D, H, W");
    const uint64_t n = axes[0];
    const uint64_t c = axes[1];
    const uint64_t channel = axes[2] * padded(uint64_t{axes[3]} * axes[4], kFractalSide) * type_size;
    const uint64_t sample = padded(c, kFractalSide) * channel;

    // One sample at a time, after zeros for the channels that are added, or a place to drop those that go.
    if (other == DataFormat::NDC1HWC0) return {sample + (from_plain ? channel : kFractalSide * kBlockBytes)};
    const uint64_t whole = padded(n, kFractalSide) * sample;
    if (from_plain) return {whole + std::max(c, padded(n, kFractalSide)) * channel};
    // The destination serves as a second copy unless it is smaller.
    return {n % kFractalSide == 0 && c % kFractalSide == 0 ? whole : 2 * whole};
}

}  // namespace

namespace AscendC {

void GetPadMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] { return untouched(shape, type_size); });
}

void GetUnPadMaxMinTmpSize(const PlatformAscendC&, const TensorShape& shape, uint32_t type_size, uint32_t& max,
                           uint32_t& min) {
    give_space(__func__, max, min, [&] { return untouched(shape, type_size); });
}

// NOLINTBEGIN(performance-unnecessary-value-param): the vendor's headers pass these shapes by value
void PadTilingFunc(TensorShape shape, TensorShape unpadded, uint32_t, uint32_t type_size, optiling::PadTiling& tiling) {
    give_tiling(__func__, tiling, [&] {
        require_type_size(type_size);
        const auto axes = axes_of(shape, 2, "height, width");
        tiling.srcHeight = axes[0];
        tiling.srcWidth = axes[1];
        tiling.srcOriWidth = axes_of(unpadded, 2, "height, width")[1];
        require(tiling.srcOriWidth <= tiling.srcWidth, "the original width is more than the stored one");
    });
}

void UnPadTilingFunc(TensorShape shape, uint32_t, uint32_t type_size, optiling::UnPadTiling& tiling) {
    give_tiling(__func__, tiling, [&] {
        require_type_size(type_size);
        const auto axes = axes_of(shape, 2, "height, width");
        tiling.srcHeight = axes[0];
        tiling.srcWidth = axes[1];
    });
}
// NOLINTEND(performance-unnecessary-value-param)

void GetBroadCastMaxMinTmpSize(const PlatformAscendC&, const TensorShape& from, const TensorShape& to,
                               uint32_t type_size, bool, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] {
        require(from.GetDimNum() == to.GetDimNum(), "the two shapes differ in their count of axes");
        for (size_t axis = 0; axis < from.GetDimNum(); ++axis)
            require(from.GetDim(axis) == 1 || from.GetDim(axis) == to.GetDim(axis),
                    "only an axis of length 1 can be broadcast");
        return untouched(to, type_size);
    });
}

bool GetTransDataMaxMinTmpSize(const PlatformAscendC&, const TensorShape& from, const TensorShape& to,
                               TensorDataType type, const TransDataConfig& config, uint32_t& max, uint32_t& min) {
    return give_space(__func__, max, min, [&] {
        require_type_size(size_of(type), {2, 4});
        return trans_data_space(from, to, size_of(type), config);
    });
}

}  // namespace AscendC
