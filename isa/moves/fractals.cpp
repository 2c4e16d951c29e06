// Loads that lay matrices out in fractals of 16 rows by 32 bytes, or move such fractals on towards the cube.
#include <bit>

#include "isa/moves/decoders.h"
#include "isa/moves/move.h"

namespace davsim::isa {
namespace {

constexpr uint64_t kMostSteps = 255, kMost16 = all_ones(16), kMostGmStride = all_ones(40);

// A rectangle of units, where a line is a contiguous run of them and lines are a stride apart.
struct Window {
    uint64_t first_line, first_unit, lines, units, from_stride, to_stride;

    Move move(Place from, Place to, uint64_t unit_bytes) const {
        return {.from = from + (first_line * magnitude(from_stride) + first_unit) * unit_bytes,
                .to = to,
                .bytes = units * unit_bytes,
                .loops = {{{lines, from_stride * unit_bytes, to_stride * unit_bytes}}}};
    }

    // A negative source stride walks backwards from the start that its magnitude gives.
    static uint64_t magnitude(uint64_t stride) { return static_cast<int64_t>(stride) < 0 ? -stride : stride; }
};

Window checked(const Operands& operands, const Window& window, uint64_t most_start = kMost16,
               uint64_t most_step = kMostSteps) {
    operands.at_most(std::max(window.first_line, window.first_unit), most_start, "start position");
    operands.at_most(std::max(window.lines, window.units), most_step, "step");
    operands.at_most(Window::magnitude(window.from_stride), most_start, "source stride");
    operands.at_most(window.to_stride, kMost16, "destination stride");
    return window;
}

uint32_t checked_bits(const Operands& operands, uint64_t bits) {
    operands.require(bits >= 4 && bits <= 32 && std::has_single_bit(bits), "needs elements of 4, 8, 16 or 32 bits");
    return static_cast<uint32_t>(bits);
}

// Transposes one square of `side` elements, from rows of 32 bytes to rows of 32 bytes.
Move square(Place from, Place to, uint64_t side, uint32_t bits) {
    return {.kind = Move::Kind::Transpose,
            .from = from,
            .to = to,
            .bytes = side * bits / 8,
            .element_bits = bits,
            .rows = {side, kBlockBytes, kBlockBytes}};
}

Decoded only(Path path, const Move& move) {
    auto transfer = std::make_unique<Transfer>(path);
    transfer->add(move);
    if (path == Path::GmToL1 && !move.empty()) transfer->work.bursts = move.loops[0].count;
    return transfer;
}

}  // namespace

Decoded decode_to_nz(bool from_dn, const Operands& operands, const SpecialRegisters& registers) {
    const auto [l1, gm, rows, columns, line_stride, matrix_stride, element, small_c0] = operands.first<8>();
    const auto layout = [&](int field) { return bit_field(registers[SpecialRegister::NzLayout], 16 * field, 16); };
    const Move::Loop matrices{layout(0), matrix_stride, layout(3) * kBlockBytes};
    operands.at_most(rows, 16384, "number of rows");
    operands.at_most(columns, all_ones(21), "number of columns");
    operands.at_most(matrices.count, 4095, "number of matrices");
    auto transfer = std::make_unique<Transfer>(Path::GmToL1);
    if (rows == 0 || columns == 0 || matrices.count == 0) return transfer;

    operands.require(element == 1 || element == 2 || element == 4, "needs elements of 1, 2 or 4 bytes");
    const uint64_t lines = from_dn ? columns : rows;
    if (lines > 1) operands.at_most(line_stride, kMostGmStride, "GM stride");
    if (matrices.count > 1) operands.at_most(matrix_stride, kMostGmStride, "GM matrix stride");
    const Place from = operands.place({Space::GM}, gm, 1), to = operands.place({Space::L1}, l1, kBlockBytes);

    // Small C0 packs rows of four elements tightly.
    const bool small = small_c0 != 0 && columns <= 4;
    const uint64_t c0 = small ? 4 : kBlockBytes / element;
    const uint64_t row_pitch = small ? c0 * element : layout(1) * kBlockBytes, block_pitch = layout(2) * kBlockBytes;
    const uint64_t block_in_gm = c0 * (from_dn ? line_stride : element);
    const auto add_blocks = [&](uint64_t first, uint64_t count, uint64_t width) {
        const Move::Loop blocks{count, block_in_gm, block_pitch};
        Move move{.from = from + first * block_in_gm, .to = to + first * block_pitch};
        if (from_dn) {
            move.kind = Move::Kind::Transpose;
            move.bytes = rows * element;
            move.element_bits = 8 * element;
            move.rows = {width, line_stride, row_pitch};
            move.loops = {blocks, matrices};
        } else {
            move.bytes = width * element;
            move.loops = {{blocks, {rows, line_stride, row_pitch}, matrices}};
        }
        transfer->add(move);
    };
    const auto add_zeros = [&](uint64_t offset, uint64_t bytes, uint64_t count) {
        transfer->add({.kind = Move::Kind::Fill,
                       .to = to + offset,
                       .bytes = bytes,
                       .loops = {{{count, 0, row_pitch}, {matrices.count, 0, matrices.to_stride}}}});
    };

    const uint64_t whole = columns / c0, rest = columns % c0;
    add_blocks(0, whole, c0);
    add_blocks(whole, 1, rest);
    if (rest != 0) add_zeros(whole * block_pitch + rest * element, (c0 - rest) * element, rows);
    if (small) add_zeros(rows * row_pitch, round_up(rows * row_pitch, kBlockBytes) - rows * row_pitch, 1);
    transfer->work.bursts = lines * matrices.count;
    return transfer;
}

Decoded decode_fractal_load(const Operands& operands, const SpecialRegisters& registers) {
    const auto [l1, gm, m_start, k_start, m_step, k_step, l1_stride, decompression] = operands.first<8>();
    if (decompression != 0) Operands::unsupported("decompression in loads of L1");
    const Window window =
        checked(operands, {k_start, m_start, k_step, m_step, registers[SpecialRegister::FractalStride], l1_stride},
                all_ones(26), kMost16);
    return only(Path::GmToL1, window.move(operands.place({Space::GM}, gm, 1),
                                          operands.place({Space::L1}, l1, kBlockBytes), kFractalBytes));
}

Decoded decode_l0_load(Space to, const Operands& operands) {
    const auto [l0, l1, m_start, k_start, m_step, k_step, l1_stride, l0_stride, transpose, bits] = operands.first<10>();
    const Move plain =
        checked(operands, {k_start, m_start, k_step, m_step, l1_stride, l0_stride})
            .move(operands.place({Space::L1}, l1, kBlockBytes), operands.place({to}, l0, kFractalBytes), kFractalBytes);
    if (transpose == 0 || plain.empty()) return only(Path::L1ToL0, plain);

    const uint64_t c0 = 8 * kBlockBytes / checked_bits(operands, bits);
    if (c0 > kFractalRows) operands.multiple_of(m_step, c0 / kFractalRows, "m step for this transpose");
    if (c0 < kFractalRows) operands.multiple_of(k_step, kFractalRows / c0, "k step for this transpose");
    Move move = square(plain.from, plain.to, c0, bits);
    move.loops = {{{m_step * kFractalRows / c0, c0 * kBlockBytes, l0_stride * kFractalBytes},
                   {k_step, l1_stride * kFractalBytes, c0 * kBlockBytes}}};
    return only(Path::L1ToL0, move);
}

// Each repeat transposes the smallest square that whole fractals make up.
Decoded decode_square_load(const Operands& operands) {
    const auto [l0, l1, first, repeats, l1_stride, l0_gap, backwards, l1_inner_gap, l0_inner_gap, bits] =
        operands.first<10>();
    operands.at_most(first, kMost16, "first fractal");
    operands.at_most(repeats, kMostSteps, "number of repeats");
    operands.at_most(l1_stride, kMost16, "source stride");
    operands.at_most(std::max({l0_gap, l1_inner_gap, l0_inner_gap}), kMost16, "gap");

    // The square is cut into pieces, each of which lies in one source and one destination fractal.
    const uint64_t c0 = 8 * kBlockBytes / checked_bits(operands, bits);
    const uint64_t side = std::min(c0, kFractalRows), fractals = std::max(c0, kFractalRows) / side;
    Move move = square(operands.place({Space::L1}, l1, kBlockBytes) + first * kFractalBytes,
                       operands.place({Space::L0B}, l0, kFractalBytes), side, bits);
    const uint64_t next_piece = c0 < kFractalRows ? side * kBlockBytes : move.bytes;
    move.loops = {{{fractals, (l1_inner_gap + 1) * kFractalBytes, next_piece},
                   {fractals, next_piece, (l0_inner_gap + 1) * kFractalBytes},
                   {repeats, (backwards != 0 ? -l1_stride : l1_stride) * kFractalBytes, (l0_gap + 1) * kFractalBytes}}};
    return only(Path::L1ToL0, move);
}

Decoded decode_scale_load(Space to, const Operands& operands) {
    const auto [scales, l1, x_start, y_start, x_step, y_step, l1_stride, scale_stride] = operands.first<8>();
    const Window window = checked(operands, {x_start, y_start, x_step, y_step, l1_stride, scale_stride});
    return only(Path::L1ToScales, window.move(operands.place({Space::L1}, l1, kBlockBytes),
                                              operands.place({to}, scales, kBlockBytes), kBlockBytes));
}

}  // namespace davsim::isa
