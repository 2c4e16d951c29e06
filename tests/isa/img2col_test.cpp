// Img2col, against one element at a time.
#include <catch2/catch.hpp>
#include <optional>

#include "tests/isa/core.h"

namespace davsim::isa::test {
namespace {

using Catch::Contains;
using Special = SpecialRegister;

constexpr uint64_t kFractals = 512, kImage = 96, kPadding = 0x12345A5A, kPitch = 9;

struct Convolution {
    uint64_t element = 2, channels = 32, k = 96, m = 32, k_start = 32, m_start = 3;
    uint64_t width = 9, height = 7, left = 2, right = 1, top = 1, bottom = 3;
    uint64_t stride_w = 1, stride_h = 1, filter_w = 3, filter_h = 2, dilation_w = 1, dilation_h = 2;
    uint64_t repeats = 1, repeat_stride = 0, first_fractal = 0;
    bool along_k = false, transpose = false, to_b = false, second_set = false;

    ScalarOp op() const { return to_b ? ScalarOp::Img2colToL0B : ScalarOp::Img2colToL0A; }
    Values operands() const {
        return {kFractals, kImage,   k,          m,          k_start,   m_start,    stride_w, stride_h,
                filter_w,  filter_h, dilation_w, dilation_h, transpose, second_set, channels, element};
    }

    Core core() const {
        Core core;
        core.registers[second_set ? Special::FeatureMapB : Special::FeatureMap] =
            width | height << 16 | left << 32 | right << 40 | top << 48 | bottom << 56;
        core.registers[second_set ? Special::Img2colRepeatB : Special::Img2colRepeat] =
            repeat_stride | repeats << 16 | uint64_t{along_k} << 24 | kPitch << 32 | first_fractal << 48;
        core.registers[second_set ? Special::PaddingB : Special::Padding] = kPadding;
        return core;
    }

    uint64_t across() const { return (left + width + right - (filter_w - 1) * dilation_w - 1) / stride_w + 1; }
    uint64_t rows() const {
        return ((top + height + bottom - (filter_h - 1) * dilation_h - 1) / stride_h + 1) * across();
    }

    // Its address in L1, or nothing for padding.
    std::optional<uint64_t> source(uint64_t row, uint64_t column) const {
        const uint64_t c0 = 32 / element;
        for (uint64_t first = 0; first < channels && row < rows(); first += c0) {
            const uint64_t depth = std::min(c0, channels - first);
            for (uint64_t tap = 0; tap < filter_h * filter_w; ++tap, column -= depth) {
                if (column >= depth) continue;
                // Above and to the left, these wrap around to huge values.
                const uint64_t y = row / across() * stride_h + tap / filter_w * dilation_h - top;
                const uint64_t x = row % across() * stride_w + tap % filter_w * dilation_w - left;
                if (y >= height || x >= width) return std::nullopt;
                return kImage + element * (first * height * width + (y * width + x) * depth + column);
            }
        }
        return std::nullopt;
    }

    void describe(Naive& naive) const {
        const uint64_t c0 = 32 / element, columns = up(k, c0);
        const bool turned = transpose || to_b;
        for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
            const uint64_t down = along_k ? 0 : repeat, along = along_k ? repeat : 0;
            const uint64_t first = m_start + down * repeat_stride * 16;
            for (uint64_t i = 0; i < (first + m < rows() ? m : up(m, turned ? c0 : 16)) * columns; ++i) {
                uint64_t row = down * up(m, 16) + i / columns, column = along * columns + i % columns;
                if (turned) std::swap(row, column);
                const uint64_t block = (column / c0 * kPitch + first_fractal) * 16 + row;
                const Memory l0 = to_b ? kL0B : kL0A;
                const uint64_t to = kFractals + 32 * block + column % c0 * element;
                const auto from = source(first + i / columns, k_start + along * repeat_stride * c0 + i % columns);
                from ? naive.copy(l0, to, kL1, *from, element) : naive.write(l0, to, kPadding, element);
            }
        }
    }

    std::string compare() const {
        return core().compare(op(), operands(), [&](Naive& naive) { describe(naive); });
    }
    std::string fault() const { return core().fault(op(), operands()); }
};

}  // namespace

TEST_CASE("img2col unfolds a padded feature map, plain or transposed") {
    const auto [element, transpose, to_b] =
        GENERATE(std::tuple{1, false, false}, std::tuple{1, true, false}, std::tuple{2, false, false},
                 std::tuple{2, false, true}, std::tuple{4, false, false}, std::tuple{4, true, true});
    Convolution test = GENERATE(
        Convolution{}, Convolution{.k = 32, .m = 13, .m_start = 7, .stride_w = 2, .stride_h = 3, .dilation_w = 2},
        Convolution{.channels = 4, .k = 24, .k_start = 0}, Convolution{.channels = 36, .k = 56, .k_start = 160},
        Convolution{.m = 16, .repeats = 3, .repeat_stride = 2, .first_fractal = 1, .second_set = true},
        Convolution{.k = 32, .repeats = 3, .repeat_stride = 2, .along_k = true});
    test.element = element;
    test.transpose = transpose;
    test.to_b = to_b;
    CAPTURE(element, transpose, to_b, test.operands());
    CHECK(test.compare() == "same");
}

TEST_CASE("img2col takes as long for padding as for data, and does nothing for a zero") {
    const Convolution test;
    CHECK(test.core().decode(test.op(), test.operands())->work.bytes == 96 * 32 * 2);
    for (const Convolution& empty : {Convolution{.channels = 0}, Convolution{.k = 0}, Convolution{.width = 0},
                                     Convolution{.filter_h = 0}, Convolution{.repeats = 0}})
        CHECK(empty.core().decode(empty.op(), empty.operands())->footprint.writes.empty());
}

TEST_CASE("img2col refuses what the reference forbids") {
    CHECK_THAT(Convolution{.channels = 19}.fault(), Contains("leaves 3 over"));
    CHECK_THAT(Convolution{.k = 24}.fault(), Contains("k extent"));
    CHECK_THAT(Convolution{.m = 24}.fault(), Contains("m extent"));
    CHECK_THAT(Convolution{.k_start = 8}.fault(), Contains("k start"));
    CHECK_THAT(Convolution{.filter_w = 13}.fault(), Contains("spans 13 pixels"));
    CHECK_THAT((Convolution{.k = 65535, .m = 65535}.fault()), Contains("size in bytes"));
}

}  // namespace davsim::isa::test
