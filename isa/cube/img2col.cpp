// Img2col: loads a window of the matrix that has a row for each position of a filter on a feature map.
#include <fmt/format.h>

#include <optional>

#include "isa/cube/decoders.h"
#include "isa/moves/move.h"

namespace davsim::isa {
namespace {

using enum SpecialRegister;

// Far more than any L0 holds. It keeps the list of moves short until the model has checked their bounds.
constexpr uint64_t kMostBytes = 1 << 20;

// The width or the height.
struct Axis {
    uint64_t size, before, after, filter, stride, dilation;

    uint64_t padded() const { return before + size + after; }
    uint64_t span() const { return (filter - 1) * dilation + 1; }
    uint64_t positions() const { return (padded() - span()) / stride + 1; }
    // Counts from the start of the padding.
    uint64_t at(uint64_t position, uint64_t tap) const { return position * stride + tap * dilation; }
    bool inside(uint64_t place) const { return place >= before && place < before + size; }
    // The first position at which a tap has reached `place`.
    uint64_t reaching(uint64_t place, uint64_t tap) const {
        return std::min(positions(), ceil_div(place - std::min(place, at(0, tap)), stride));
    }
};

// The neighbouring columns that one tap takes from one plane of channels.
struct Strip {
    uint64_t columns;
    uint64_t plane = 0;  // its offset in L1
    uint64_t tap = 0;
    bool beyond = false;  // the matrix has ended
};

// Rows whose pixels lie evenly spaced in L1, or are all padding.
struct Run {
    uint64_t rows;
    std::optional<uint64_t> pixel = std::nullopt;
};

class Unfolding {
public:
    Unfolding(Space to, const Operands& operands, const Img2colOperands& fields, const SpecialRegisters& registers);

    void add_all(Transfer& transfer) const;

private:
    Strip strip_at(uint64_t column) const;
    Run run_at(uint64_t row, const Strip& strip) const;
    Move placed(const Run& run, const Strip& strip, uint64_t row, uint64_t column) const;
    void add_window(Transfer& transfer, uint64_t m_start, uint64_t k_start, uint64_t row, uint64_t column) const;

    Img2colOperands fields_;
    Place from_, to_;
    Axis w_{}, h_{};
    uint64_t c0_;
    bool transposed_;
    uint64_t repeat_;
    uint64_t padding_ = 0;
};

Unfolding::Unfolding(Space to, const Operands& operands, const Img2colOperands& fields,
                     const SpecialRegisters& registers)
    : fields_(fields),
      from_(operands.place({Space::L1}, fields.l1, kBlockBytes)),
      to_(operands.place({to}, fields.l0, kFractalBytes)),
      c0_(kBlockBytes / fields.element_bytes),
      transposed_(to == Space::L0B || fields.transpose != 0),
      repeat_(registers[fields.second_set != 0 ? Img2colRepeatB : Img2colRepeat]) {
    const uint64_t map = registers[fields.second_set != 0 ? FeatureMapB : FeatureMap];
    const auto axis = [&](int size_bit, int pad_bit, uint64_t filter, uint64_t stride, uint64_t dilation) {
        operands.at_most(stride, all_ones(6), "stride");
        const Axis made{bit_field(map, size_bit, 16),   bit_field(map, pad_bit, 8),
                        bit_field(map, pad_bit + 8, 8), filter,
                        std::max<uint64_t>(stride, 1),  std::max<uint64_t>(dilation, 1)};
        if (made.span() > made.padded()) {
            operands.refuse(fmt::format("has a filter that spans {} pixels, and the padded feature map only {}",
                                        made.span(), made.padded()));
        }
        return made;
    };
    w_ = axis(0, 32, fields.filter_w, fields.stride_w, fields.dilation_w);
    h_ = axis(16, 48, fields.filter_h, fields.stride_h, fields.dilation_h);

    const uint64_t rest = fields.channels % c0_;
    if (rest != 0 && rest != 4 && rest != 8 && rest != 16) {
        operands.refuse(fmt::format("has {} channels, which leaves {} over whole blocks; it may leave 4, 8 or 16",
                                    fields.channels, rest));
    }
    operands.multiple_of(fields.k_start, c0_, "k start");
    if (fields.k_start + fields.k < fields.channels * w_.filter * h_.filter)
        operands.multiple_of(fields.k, c0_, "k extent, which stops short of the last column,");
    if (fields.m_start + fields.m < w_.positions() * h_.positions() && fields.element_bytes != 4)
        operands.multiple_of(fields.m, kFractalRows, "m extent, which stops short of the last row,");
    operands.at_most(round_up(fields.k, c0_) * fields.m * fields.element_bytes * bit_field(repeat_, 16, 8), kMostBytes,
                     "size in bytes");

    const uint64_t padding = registers[fields.second_set != 0 ? PaddingB : Padding];
    if (bit_field(padding, 32, 2) == 1) Operands::unsupported("img2col's padding by channel");
    padding_ = fields.element_bytes == 4 ? bit_field(padding, 0, 32) * 0x100000001
                                         : bit_field(padding, 0, 16) * 0x1000100010001;
}

// Columns go by plane, then by tap, then by channel. The last plane may be narrower than a block.
Strip Unfolding::strip_at(uint64_t column) const {
    const uint64_t taps = w_.filter * h_.filter;
    if (column >= taps * fields_.channels) return {.columns = c0_ - column % c0_, .beyond = true};
    const uint64_t plane = column / (taps * c0_), width = std::min(c0_, fields_.channels - plane * c0_);
    return {width, plane * w_.size * h_.size * kBlockBytes, column % (taps * c0_) / width};
}

Run Unfolding::run_at(uint64_t row, const Strip& strip) const {
    const uint64_t line = row / w_.positions(), position = row % w_.positions(), tap = strip.tap % w_.filter;
    if (strip.beyond || line >= h_.positions()) return {UINT64_MAX};
    const uint64_t y = h_.at(line, strip.tap / w_.filter), x = w_.at(position, tap);
    if (!h_.inside(y) || x >= w_.before + w_.size) return {w_.positions() - position};
    if (x < w_.before) return {w_.reaching(w_.before, tap) - position};
    return {w_.reaching(w_.before + w_.size, tap) - position, (y - h_.before) * w_.size + x - w_.before};
}

// `row` and `column` are within what is loaded, before any transposing.
Move Unfolding::placed(const Run& run, const Strip& strip, uint64_t row, uint64_t column) const {
    const uint64_t element = fields_.element_bytes, pixel_bytes = strip.columns * element;
    if (transposed_) std::swap(row, column);
    const uint64_t fractal = column / c0_ * bit_field(repeat_, 32, 16) + bit_field(repeat_, 48, 16);
    Move move{.kind = run.pixel ? Move::Kind::Copy : Move::Kind::Fill,
              .from = from_ + strip.plane + run.pixel.value_or(0) * pixel_bytes,
              .to = to_ + fractal * kFractalBytes + row * kBlockBytes + column % c0_ * element,
              .bytes = pixel_bytes,
              .pattern = padding_};
    const Move::Loop rows{run.rows, w_.stride * pixel_bytes, kBlockBytes};
    if (!transposed_) {
        move.loops[0] = rows;
    } else if (run.pixel) {
        move.kind = Move::Kind::Transpose;
        move.element_bits = 8 * element;
        move.rows = rows;
    } else {
        move.bytes = run.rows * element;
        move.loops[0] = {strip.columns, 0, kBlockBytes};
    }
    return move;
}

void Unfolding::add_window(Transfer& transfer, uint64_t m_start, uint64_t k_start, uint64_t row,
                           uint64_t column) const {
    const bool last = m_start + fields_.m >= w_.positions() * h_.positions();
    const uint64_t rows = last ? round_up(fields_.m, transposed_ ? c0_ : kFractalRows) : fields_.m;
    for (uint64_t k = 0; k < round_up(fields_.k, c0_);) {
        const Strip strip = strip_at(k_start + k);
        for (uint64_t m = 0; m < rows;) {
            Run run = run_at(m_start + m, strip);
            // A transposed run must stay within one block of the destination.
            run.rows = std::min({run.rows, rows - m, transposed_ ? c0_ - (row + m) % c0_ : rows});
            transfer.add(placed(run, strip, row + m, column + k));
            m += run.rows;
        }
        k += strip.columns;
    }
}

// The repeats lie side by side, as one matrix.
void Unfolding::add_all(Transfer& transfer) const {
    const uint64_t count = bit_field(repeat_, 16, 8), stride = bit_field(repeat_, 0, 16);
    const uint64_t rows = round_up(fields_.m, kFractalRows), columns = round_up(fields_.k, c0_);
    for (uint64_t i = 0; i < count; ++i) {
        if (bit_field(repeat_, 24, 1) == 0) {
            add_window(transfer, fields_.m_start + i * stride * kFractalRows, fields_.k_start, i * rows, 0);
        } else {
            add_window(transfer, fields_.m_start, fields_.k_start + i * stride * c0_, 0, i * columns);
        }
    }
    // Padding takes as long as data.
    transfer.work.bytes = count * rows * columns * fields_.element_bytes;
}

}  // namespace

Decoded decode_img2col(Space to, const Operands& operands, const SpecialRegisters& registers) {
    const auto fields = operands.as<Img2colOperands>();
    auto transfer = std::make_unique<Transfer>(Path::L1ToL0);
    const uint64_t map = registers[fields.second_set != 0 ? FeatureMapB : FeatureMap];
    if (std::min({fields.k, fields.m, fields.channels, fields.filter_w, fields.filter_h, bit_field(map, 0, 16),
                  bit_field(map, 16, 16)}) == 0) {
        return transfer;
    }
    operands.require(fields.element_bytes == 1 || fields.element_bytes == 2 || fields.element_bytes == 4,
                     "needs elements of 1, 2 or 4 bytes");
    Unfolding(to, operands, fields, registers).add_all(*transfer);
    return transfer;
}

}  // namespace davsim::isa
