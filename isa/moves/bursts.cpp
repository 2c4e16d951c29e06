// Copies that keep their bytes in order: bursts to and from GM, with loops and padding, and between on-chip memories.
#include <fmt/format.h>

#include <bit>

#include "isa/formats/types.h"
#include "isa/moves/decoders.h"
#include "isa/moves/move.h"

namespace davsim::isa {
namespace {

using enum SpecialRegister;

// The widths of the instructions' fields.
constexpr int kBurstBits = 12, kLengthBits = 16, kChipSpanBits = 21, kGmStrideBits = 40;

struct LoopRegisters {
    SpecialRegister sizes, inner, outer;
};

// The bursts and the two loops around them, as a move from GM to the chip. Empty if there is nothing to do.
Move bursts_from_gm(Space chip, const Operands& operands, const BurstOperands& fields,
                    const SpecialRegisters& registers, LoopRegisters names, bool padded) {
    operands.at_most(fields.bursts, all_ones(kLengthBits), "number of bursts");
    operands.at_most(fields.burst_bytes, all_ones(kChipSpanBits), "burst length");
    const auto loop = [&](int first_bit, SpecialRegister strides) {
        return Move::Loop{bit_field(registers[names.sizes], first_bit, kChipSpanBits),
                          bit_field(registers[strides], 0, kGmStrideBits),
                          bit_field(registers[strides], kGmStrideBits, kChipSpanBits)};
    };
    Move move{.bytes = fields.burst_bytes,
              .loops = {{{fields.bursts, fields.gm_stride, fields.chip_stride},
                         loop(0, names.inner),
                         loop(kChipSpanBits, names.outer)}}};
    if (move.empty()) return move;

    const bool ub = chip == Space::UB;
    move.from = operands.place({Space::GM}, fields.gm, 1);
    move.to = operands.place({chip}, fields.chip, kBlockBytes);
    if (fields.bursts > 1) {
        operands.at_most(fields.gm_stride, all_ones(kGmStrideBits), "GM stride");
        operands.at_most(fields.chip_stride, all_ones(kChipSpanBits), ub ? "UB stride" : "L1 stride");
        if (padded || fields.chip_stride != fields.burst_bytes)
            operands.aligned(fields.chip_stride, kBlockBytes, ub ? "UB stride" : "L1 stride");
    }
    for (const Move::Loop& outer : {move.loops[1], move.loops[2]}) {
        if (outer.count > 1) operands.aligned(outer.to_stride, kBlockBytes, ub ? "UB loop stride" : "L1 loop stride");
    }
    return move;
}

Decoded with_bursts(std::unique_ptr<Transfer> transfer, const Move& move) {
    transfer->add(move);
    if (!move.empty()) transfer->work.bursts = transfer->work.bytes / move.bytes;
    return transfer;
}

uint64_t repeated(uint64_t element, uint64_t bytes) {
    if (bytes < sizeof element) element &= all_ones(static_cast<int>(8 * bytes));
    for (; bytes < sizeof element; bytes *= 2) element |= element << 8 * bytes;
    return element;
}

// Modes 1 to 5 pad 1 to 16 bytes from GM to a block. Modes 6 to 8 keep the first 4 to 16 bytes of each block.
Decoded with_channel_padding(std::unique_ptr<Transfer> transfer, uint64_t mode, Move move, const Operands& operands,
                             const SpecialRegisters& registers) {
    operands.at_most(mode, 8, "padding mode");
    if (move.empty()) return transfer;
    const uint64_t blocks = move.bytes / kBlockBytes;
    const Move::Loop bursts = move.loops[0];
    move.bytes = uint64_t{1} << (mode <= 5 ? mode - 1 : mode - 4);
    if (mode <= 5) {
        operands.require(blocks == 1, "must have bursts of one block when it inserts padding");
        move.loops[0].from_stride = move.bytes;
        transfer->add({.kind = Move::Kind::Fill,
                       .to = move.to + move.bytes,
                       .bytes = kBlockBytes - move.bytes,
                       .loops = move.loops,
                       .pattern = repeated(registers[Padding], mode == 1 ? 1 : 2)});
    } else {
        move.loops = {{{blocks, kBlockBytes, move.bytes}, {bursts.count, bursts.from_stride, blocks * move.bytes}}};
    }
    return with_bursts(std::move(transfer), move);
}

Move::Kind bias_conversion(const Operands& operands) {
    const auto fields = operands.as<BiasCopyOperands>();
    const auto type = static_cast<Type>(fields.from_type);
    const bool convert = fields.convert != 0;
    if (type == Type::BF16) return Move::Kind::WidenBF16;
    if (convert && (type == Type::F16 || type == Type::None)) return Move::Kind::WidenF16;
    if (type == Type::F16) Operands::unsupported("f16 bias that is not converted to f32");
    if (type != Type::F32 && type != Type::S32 && type != Type::None) {
        operands.refuse(fmt::format("has {} bias, which must be f16, bf16, f32 or s32", name_of(type)));
    }
    return Move::Kind::Copy;
}

}  // namespace

Decoded decode_padded_load(Space to, const Operands& operands, const SpecialRegisters& registers) {
    const auto fields = operands.as<PaddedLoadOperands>();
    const bool constant = fields.constant_pad != 0, padded = fields.left_pad != 0 || fields.right_pad != 0,
               ub = to == Space::UB;
    const LoopRegisters names = ub ? LoopRegisters{LoadLoopSize, LoadLoop1Stride, LoadLoop2Stride}
                                   : LoopRegisters{L1LoopSize, L1Loop1Stride, L1Loop2Stride};
    Move data = bursts_from_gm(to, operands, fields.copy, registers, names, padded);
    auto transfer = std::make_unique<Transfer>(ub ? Path::GmToUb : Path::GmToL1, fields.copy.gm);
    if (data.empty()) return transfer;

    operands.at_most(fields.element_bytes, sizeof(uint64_t), "element size");
    operands.require(std::has_single_bit(fields.element_bytes), "needs elements of 1, 2, 4 or 8 bytes");
    const uint64_t left = fields.left_pad * fields.element_bytes, right = fields.right_pad * fields.element_bytes;
    operands.at_most(left, kBlockBytes, "left padding in bytes");
    operands.at_most(right, kBlockBytes, "right padding in bytes");

    Move padding = data;
    // Inferred from the vendor's SetPadValue sample: padding that is asked for by count always comes from the register.
    padding.kind = constant || padded ? Move::Kind::Fill : Move::Kind::Spread;
    padding.pattern = repeated(static_cast<uint32_t>(registers[ub ? PadValue : L1PadValue]), fields.element_bytes);
    padding.element_bits = 8 * std::bit_floor(std::min(fields.element_bytes, data.bytes));
    padding.bytes = left;
    transfer->add(padding);

    uint64_t end = left + data.bytes;
    // Compact bursts follow one another with no gaps, and are padded once, as a whole.
    if (!padded && data.loops[0].to_stride == data.bytes) {
        end *= data.loops[0].count;
        padding.loops[0] = {};
    }
    padding.to = data.to + end;
    padding.bytes = round_up(end + right, kBlockBytes) - end;
    transfer->add(padding);

    data.to = data.to + left;
    return with_bursts(std::move(transfer), data);
}

Decoded decode_store(const Operands& operands, const SpecialRegisters& registers) {
    const auto fields = operands.as<BurstOperands>();
    Move move = bursts_from_gm(Space::UB, operands, fields, registers,
                               {StoreLoopSize, StoreLoop1Stride, StoreLoop2Stride}, false);
    std::swap(move.from, move.to);
    for (Move::Loop& loop : move.loops) std::swap(loop.from_stride, loop.to_stride);
    move.atomic = AtomicUpdate::chosen_by(registers.ctrl(), operands);
    if (move.atomic && !move.empty()) {
        // Not simplified, since bursts that touch or overlap must each be whole.
        Region bursts{move.to.memory, move.to.address, move.bytes};
        std::ranges::transform(move.loops, bursts.repeats.begin(), [](const Move::Loop& loop) {
            return Region::Repeat{static_cast<uint32_t>(loop.count), loop.to_stride};
        });
        move.atomic->check(bursts, operands);
    }
    return with_bursts(std::make_unique<Transfer>(Path::UbToGm, fields.gm), move);
}

Decoded decode_block_load(const Operands& operands, const SpecialRegisters& registers) {
    const auto fields = operands.as<BlockLoadOperands>();
    operands.at_most(fields.bursts, all_ones(kLengthBits), "number of bursts");
    operands.at_most(fields.burst_blocks, all_ones(kLengthBits), "burst length");
    operands.at_most(fields.gm_stride, all_ones(kGmStrideBits) / kBlockBytes, "GM stride");
    operands.at_most(fields.l1_stride, all_ones(kLengthBits), "L1 stride");
    const Move move{.from = operands.place({Space::GM}, fields.gm, 1),
                    .to = operands.place({Space::L1}, fields.l1, kBlockBytes),
                    .bytes = fields.burst_blocks * kBlockBytes,
                    .loops = {{{fields.bursts, fields.gm_stride * kBlockBytes, fields.l1_stride * kBlockBytes}}}};
    auto transfer = std::make_unique<Transfer>(Path::GmToL1, fields.gm);
    if (fields.padding_mode == 0) return with_bursts(std::move(transfer), move);
    return with_channel_padding(std::move(transfer), fields.padding_mode, move, operands, registers);
}

Decoded decode_fill(const Operands& operands) {
    constexpr uint64_t kMost = all_ones(15);
    const auto fields = operands.as<FillOperands>();
    operands.at_most(fields.repeats, kMost, "number of repeats");
    operands.at_most(fields.blocks, kMost, "number of blocks");
    operands.at_most(fields.gap, kMost, "gap");
    auto transfer = std::make_unique<Transfer>(Path::FillL1);
    transfer->add({.kind = Move::Kind::Fill,
                   .to = operands.place({Space::L1}, fields.l1, kBlockBytes),
                   .bytes = fields.blocks * kBlockBytes,
                   .loops = {{{fields.repeats, 0, (fields.blocks + fields.gap) * kBlockBytes}}},
                   .pattern = repeated(fields.pattern, sizeof(uint32_t))});
    return transfer;
}

Decoded decode_on_chip_copy(Path path, const Operands& operands) {
    const auto fields = operands.as<ChipCopyOperands>();
    operands.at_most(fields.bursts, all_ones(kBurstBits), "number of bursts");
    operands.at_most(fields.length, all_ones(kLengthBits), "burst length");
    operands.at_most(fields.from_gap, all_ones(kLengthBits), "source gap");
    operands.at_most(fields.to_gap, all_ones(kLengthBits), "destination gap");
    auto transfer = std::make_unique<Transfer>(path);
    if (fields.bursts == 0 || fields.length == 0) return transfer;

    const bool from_ub = path == Path::UbToUb || path == Path::UbToL1;
    Move move{.from = operands.place({from_ub ? Space::UB : Space::L1}, fields.from, kBlockBytes)};
    uint64_t unit = kBlockBytes, growth = 1;
    if (path == Path::L1ToBiasTable) {
        move.to = operands.place({Space::BiasTable}, fields.to, 64);
        move.kind = bias_conversion(operands);
        if (move.kind == Move::Kind::Copy) operands.multiple_of(fields.length, 2, "burst length of 32-bit bias");
        growth = move.kind == Move::Kind::Copy ? 1 : 2;
    } else if (path == Path::L1ToFixpipeBuffer) {
        if (fields.to >> 16 == 1) Operands::unsupported("per-column ReLU parameters");
        move.to = operands.place({Space::FixpipeBuffer}, fields.to, 128);
        unit = 64;
    } else {
        const uint64_t sub_block = path == Path::L1ToUb ? operands.as<L1ToUbOperands>().sub_block : 0;
        operands.at_most(sub_block, 1, "sub-block");
        move.to = operands.place({path == Path::UbToL1 ? Space::L1 : Space::UB, static_cast<uint8_t>(sub_block)},
                                 fields.to, kBlockBytes);
    }
    move.bytes = fields.length * unit;
    move.loops[0] = {fields.bursts, move.bytes + fields.from_gap * kBlockBytes,
                     growth * move.bytes + fields.to_gap * unit};
    transfer->add(move);
    return transfer;
}

}  // namespace davsim::isa
