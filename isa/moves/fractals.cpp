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
    return transfer;
}

}  // namespace

Decoded decode_to_nz(bool from_dn, const Operands& operands, const SpecialRegisters& registers) {
    const auto fields = operands.as<ToNzOperands>();
    const uint64_t rows = fields.rows, columns = fields.columns, element = fields.element_bytes;
    const auto layout = [&](int field) { return bit_field(registers[SpecialRegister::NzLayout], 16 * field, 16); };
    const Move::Loop matrices{layout(0), fields.matrix_stride, layout(3) * kBlockBytes};
    operands.at_most(rows, 16384, "number of rows");
    operands.at_most(columns, all_ones(21), "number of columns");
    operands.at_most(matrices.count, 4095, "number of matrices");
    auto transfer = std::make_unique<Transfer>(Path::GmToL1, fields.gm);
    if (rows == 0 || columns == 0 || matrices.count == 0) return transfer;

    operands.require(element == 1 || element == 2 || element == 4, "needs elements of 1, 2 or 4 bytes");
    const uint64_t lines = from_dn ? columns : rows;
    if (lines > 1) operands.at_most(fields.line_stride, kMostGmStride, "GM stride");
    if (matrices.count > 1) operands.at_most(fields.matrix_stride, kMostGmStride, "GM matrix stride");
    const Place from = operands.place({Space::GM}, fields.gm, 1),
                to = operands.place({Space::L1}, fields.l1, kBlockBytes);

    // Small C0 packs rows of four elements tightly.
    const bool small = fields.small_c0 != 0 && columns <= 4;
    const uint64_t c0 = small ? 4 : kBlockBytes / element;
    const uint64_t row_pitch = small ? c0 * element : layout(1) * kBlockBytes, block_pitch = layout(2) * kBlockBytes;
    const uint64_t block_in_gm = c0 * (from_dn ? fields.line_stride : element);
    const auto add_blocks = [&](uint64_t first, uint64_t count, uint64_t width) {
        const Move::Loop blocks{count, block_in_gm, block_pitch};
        Move move{.from = from + first * block_in_gm, .to = to + first * block_pitch};
        if (from_dn) {
            move.kind = Move::Kind::Transpose;
            move.bytes = rows * element;
            move.element_bits = 8 * element;
            move.rows = {width, fields.line_stride, row_pitch};
            move.loops = {blocks, matrices};
        } else {
            move.bytes = width * element;
            move.loops = {{blocks, {rows, fields.line_stride, row_pitch}, matrices}};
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
    transfer->work.to_nz = true;
    return transfer;
}

Decoded decode_fractal_load(const Operands& operands, const SpecialRegisters& registers) {
    const auto fields = operands.as<FractalLoadOperands>();
    if (fields.decompression != 0) Operands::unsupported("decompression in loads of L1");
    const Window window = checked(operands,
                                  {fields.k_start, fields.m_start, fields.k_step, fields.m_step,
                                   registers[SpecialRegister::FractalStride], fields.l1_stride},
                                  all_ones(26), kMost16);
    const Move move = window.move(operands.place({Space::GM}, fields.gm, 1),
                                  operands.place({Space::L1}, fields.l1, kBlockBytes), kFractalBytes);
    auto transfer = std::make_unique<Transfer>(Path::GmToL1, fields.gm);
    transfer->add(move);
    if (!move.empty()) transfer->work.bursts = window.lines;
    return transfer;
}

Decoded decode_l0_load(Space to, const Operands& operands) {
    const auto fields = operands.as<L0LoadOperands>();
    const Move plain = checked(operands, {fields.k_start, fields.m_start, fields.k_step, fields.m_step,
                                          fields.l1_stride, fields.l0_stride})
                           .move(operands.place({Space::L1}, fields.l1, kBlockBytes),
                                 operands.place({to}, fields.l0, kFractalBytes), kFractalBytes);
    if (fields.transpose == 0 || plain.empty()) return only(Path::L1ToL0, plain);

    const uint64_t c0 = 8 * kBlockBytes / checked_bits(operands, fields.element_bits);
    if (c0 > kFractalRows) operands.multiple_of(fields.m_step, c0 / kFractalRows, "m step for this transpose");
    if (c0 < kFractalRows) operands.multiple_of(fields.k_step, kFractalRows / c0, "k step for this transpose");
    Move move = square(plain.from, plain.to, c0, fields.element_bits);
    move.loops = {{{fields.m_step * kFractalRows / c0, c0 * kBlockBytes, fields.l0_stride * kFractalBytes},
                   {fields.k_step, fields.l1_stride * kFractalBytes, c0 * kBlockBytes}}};
    return only(Path::L1ToL0, move);
}

// Each repeat transposes the smallest square that whole fractals make up.
Decoded decode_square_load(const Operands& operands) {
    const auto fields = operands.as<SquareLoadOperands>();
    operands.at_most(fields.first, kMost16, "first fractal");
    operands.at_most(fields.repeats, kMostSteps, "number of repeats");
    operands.at_most(fields.l1_stride, kMost16, "source stride");
    operands.at_most(std::max({fields.l0_gap, fields.l1_inner_gap, fields.l0_inner_gap}), kMost16, "gap");

    // The square is cut into pieces, each of which lies in one source and one destination fractal.
    const uint64_t c0 = 8 * kBlockBytes / checked_bits(operands, fields.element_bits);
    const uint64_t side = std::min(c0, kFractalRows), fractals = std::max(c0, kFractalRows) / side;
    Move move = square(operands.place({Space::L1}, fields.l1, kBlockBytes) + fields.first * kFractalBytes,
                       operands.place({Space::L0B}, fields.l0, kFractalBytes), side, fields.element_bits);
    const uint64_t next_piece = c0 < kFractalRows ? side * kBlockBytes : move.bytes;
    const uint64_t next_square = (fields.backwards != 0 ? -fields.l1_stride : fields.l1_stride) * kFractalBytes;
    move.loops = {{{fractals, (fields.l1_inner_gap + 1) * kFractalBytes, next_piece},
                   {fractals, next_piece, (fields.l0_inner_gap + 1) * kFractalBytes},
                   {fields.repeats, next_square, (fields.l0_gap + 1) * kFractalBytes}}};
    return only(Path::L1ToL0, move);
}

Decoded decode_scale_load(Space to, const Operands& operands) {
    const auto fields = operands.as<ScaleLoadOperands>();
    const Window window = checked(operands, {fields.x_start, fields.y_start, fields.x_step, fields.y_step,
                                             fields.l1_stride, fields.scale_stride});
    return only(Path::L1ToScales, window.move(operands.place({Space::L1}, fields.l1, kBlockBytes),
                                              operands.place({to}, fields.scales, kBlockBytes), kBlockBytes));
}

}  // namespace davsim::isa
