#include "tiling/calls/softmax.h"

#include "runtime/host/tiling/calls/answer.h"

using namespace davsim::tiling::calls;

namespace {

enum class Softmax { Plain, Grad, Flash, FlashV2, FlashV2Update, FlashV3 };

Softmax flash_v2(bool update) { return update ? Softmax::FlashV2Update : Softmax::FlashV2; }

// A softmax runs along the last axis, and the others only count rows.
struct SoftmaxRows {
    SoftmaxRows(const ge::Shape& shape, uint32_t type_size) {
        require_type_size(type_size, {2, 4});
        require(shape.GetDimNum() != 0 && count_of(shape) != 0, "the shape has no elements");
        length = shape.GetDim(shape.GetDimNum() - 1);
        count = count_of(shape) / length;
        padded_length = padded(length, kBlockBytes / type_size);
    }

    uint64_t count;
    uint64_t length;
    uint64_t padded_length;
};

// On this chip a softmax takes all its rows at once, so more space gains nothing. The size is enough for ND and NZ.
Space softmax_space(Softmax call, const SoftmaxRows& rows) {
    // Lists of the rows' maxima and sums are padded to whole vectors, and a row's last store is a whole vector too.
    constexpr uint64_t kPaddingFloats = 6 * kVectorFloats;
    const uint64_t exponentials = rows.count * rows.padded_length;
    const auto floats = [&](uint64_t data, uint64_t per_row) {
        return Space{(data + per_row * rows.count + kPaddingFloats) * kFloatBytes};
    };
    // A kernel that meets another shape than its tiling's makes a new one, and for that Grad and Flash need the
    // space of three rows and of two.
    switch (call) {
        case Softmax::Grad: return floats(3 * rows.padded_length, 2);
        case Softmax::Flash: return floats(std::max(exponentials, 2 * rows.padded_length), 2 * kBlockFloats);
        case Softmax::FlashV2Update: return floats(exponentials, 2 * kBlockFloats + 4);
        case Softmax::FlashV3: return floats(exponentials, kVectorFloats + kBlockFloats);
        default: return floats(exponentials, 2 * kBlockFloats);
    }
}

// What every form of the call touches. A program that knows its own form may give less than softmax_space.
uint64_t least_softmax_bytes(Softmax call, const SoftmaxRows& rows) {
    if (call == Softmax::Grad || call == Softmax::FlashV2Update) return 0;
    return rows.count * rows.length * kFloatBytes;
}

uint32_t softmax_size(const char* function, Softmax call, const ge::Shape& shape, uint32_t type_size) {
    return space_or_zeros(function, [&] { return softmax_space(call, {shape, type_size}); }).min;
}

void require_flash_v3_types(uint32_t type_size, uint32_t sum_type_size) {
    require(type_size == 2 && sum_type_size == 4, "the call takes halves, with floats for their maxima and sums");
}

template <class Tiling>
void fill_softmax(Softmax call, const ge::Shape& shape, uint32_t type_size, uint32_t sum_type_size, uint32_t space,
                  Tiling& tiling) {
    const SoftmaxRows rows(shape, type_size);
    require_type_size(sum_type_size, {2, 4});
    require_space(space, least_softmax_bytes(call, rows));
    tiling.srcM = tiling.outMaxM = tiling.splitM = tiling.reduceM = rows.count;
    tiling.srcK = tiling.splitK = rows.length;
    tiling.srcSize = tiling.splitSize = rows.count * rows.length;
    tiling.outMaxK = tiling.reduceK = kBlockBytes / sum_type_size;
    tiling.outMaxSize = tiling.reduceSize = rows.count * tiling.reduceK;
    tiling.rangeM = 1;
}

}  // namespace

namespace AscendC {

uint32_t GetSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool) {
    return softmax_size(__func__, Softmax::Plain, shape, type_size);
}
uint32_t GetSoftMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool) {
    return softmax_size(__func__, Softmax::Plain, shape, type_size);
}
void SoftMaxTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space, optiling::SoftMaxTiling& tiling) {
    give_tiling(__func__, tiling, [&] { fill_softmax(Softmax::Plain, shape, type_size, type_size, space, tiling); });
}

bool IsBasicBlockInSoftMax(optiling::SoftMaxTiling& tiling, uint32_t type_size) {
    return tiling.splitM != 0 && tiling.splitM % 8 == 0 && tiling.tailM == 0 && tiling.srcK % 64 == 0 &&
           tiling.srcK < 2048 && tiling.srcK * type_size >= kVectorBytes;
}

// NOLINTBEGIN(performance-unnecessary-value-param): the vendor's headers pass these shapes by value
uint32_t GetLogSoftMaxMaxTmpSize(TensorShape shape, uint32_t type_size, bool) {
    return softmax_size(__func__, Softmax::Plain, shape, type_size);
}
uint32_t GetLogSoftMaxMinTmpSize(TensorShape shape, uint32_t type_size, bool) {
    return softmax_size(__func__, Softmax::Plain, shape, type_size);
}
void LogSoftMaxTilingFunc(TensorShape shape, uint32_t type_size, uint32_t space, optiling::LogSoftMaxTiling& tiling) {
    give_tiling(__func__, tiling, [&] { fill_softmax(Softmax::Plain, shape, type_size, type_size, space, tiling); });
}
// NOLINTEND(performance-unnecessary-value-param)

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool, bool) {
    return softmax_size(__func__, Softmax::Grad, shape, type_size);
}
uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, bool) {
    return softmax_size(__func__, Softmax::Grad, shape, type_size);
}
void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space,
                           optiling::SoftMaxTiling& tiling, bool) {
    give_tiling(__func__, tiling, [&] { fill_softmax(Softmax::Grad, shape, type_size, type_size, space, tiling); });
}

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool, bool) {
    return softmax_size(__func__, Softmax::Flash, shape, type_size);
}
uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, bool) {
    return softmax_size(__func__, Softmax::Flash, shape, type_size);
}
void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space,
                            optiling::SoftMaxTiling& tiling, bool) {
    give_tiling(__func__, tiling, [&] { fill_softmax(Softmax::Flash, shape, type_size, type_size, space, tiling); });
}

uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t, bool update, bool, bool) {
    return softmax_size(__func__, flash_v2(update), shape, type_size);
}
uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t, bool update, bool, bool) {
    return softmax_size(__func__, flash_v2(update), shape, type_size);
}
void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t sum_type_size, uint32_t space,
                              optiling::SoftMaxTiling& tiling, bool update, bool, bool) {
    give_tiling(__func__, tiling,
                [&] { fill_softmax(flash_v2(update), shape, type_size, sum_type_size, space, tiling); });
}

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t sum_type_size, uint32_t& max,
                                    uint32_t& min, bool, bool) {
    give_space(__func__, max, min, [&] {
        require_flash_v3_types(type_size, sum_type_size);
        return softmax_space(Softmax::FlashV3, {shape, type_size});
    });
}
void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t sum_type_size, uint32_t space,
                              optiling::SoftMaxTiling& tiling, bool, bool) {
    give_tiling(__func__, tiling, [&] {
        require_flash_v3_types(type_size, sum_type_size);
        fill_softmax(Softmax::FlashV3, shape, type_size, sum_type_size, space, tiling);
    });
}

}  // namespace AscendC
