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
Move bursts_from_gm(Space chip, const Operands& operands, const SpecialRegisters& registers, LoopRegisters names,
                    bool padded) {
    const auto [chip_address, gm, bursts, bytes, gm_stride, chip_stride] = operands.first<6>();
    operands.at_most(bursts, all_ones(kLengthBits), "number of bursts");
    operands.at_most(bytes, all_ones(kChipSpanBits), "burst length");
    const auto loop = [&](int first_bit, SpecialRegister strides) {
        return Move::Loop{bit_field(registers[names.sizes], first_bit, kChipSpanBits),
                          bit_field(registers[strides], 0, kGmStrideBits),
                          bit_field(registers[strides], kGmStrideBits, kChipSpanBits)};
    };
    Move move{.bytes = bytes,
              .loops = {{{bursts, gm_stride, chip_stride}, loop(0, names.inner), loop(kChipSpanBits, names.outer)}}};
    if (move.empty()) return move;

    const bool ub = chip == Space::UB;
    move.from = operands.place({Space::GM}, gm, 1);
    move.to = operands.place({chip}, chip_address, kBlockBytes);
    if (bursts > 1) {
        operands.at_most(gm_stride, all_ones(kGmStrideBits), "GM stride");
        operands.at_most(chip_stride, all_ones(kChipSpanBits), ub ? "UB stride" : "L1 stride");
        if (padded || chip_stride != bytes) operands.aligned(chip_stride, kBlockBytes, ub ? "UB stride" : "L1 stride");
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
Decoded with_channel_padding(uint64_t mode, Move move, const Operands& operands, const SpecialRegisters& registers) {
    operands.at_most(mode, 8, "padding mode");
    auto transfer = std::make_unique<Transfer>(Path::GmToL1);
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
    const auto values = operands.first<8>();
    const auto type = static_cast<Type>(values[6]);
    const bool convert = values[7] != 0;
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
    const auto values = operands.first<10>();
    const uint64_t element_bytes = values[6], left_count = values[7], right_count = values[8];
    const bool constant = values[9] != 0, padded = left_count != 0 || right_count != 0, ub = to == Space::UB;
    const LoopRegisters names = ub ? LoopRegisters{LoadLoopSize, LoadLoop1Stride, LoadLoop2Stride}
                                   : LoopRegisters{L1LoopSize, L1Loop1Stride, L1Loop2Stride};
    Move data = bursts_from_gm(to, operands, registers, names, padded);
    auto transfer = std::make_unique<Transfer>(ub ? Path::GmToUb : Path::GmToL1);
    if (data.empty()) return transfer;

    operands.at_most(element_bytes, sizeof(uint64_t), "element size");
    operands.require(std::has_single_bit(element_bytes), "needs elements of 1, 2, 4 or 8 bytes");
    const uint64_t left = left_count * element_bytes, right = right_count * element_bytes;
    operands.at_most(left, kBlockBytes, "left padding in bytes");
    operands.at_most(right, kBlockBytes, "right padding in bytes");

    Move padding = data;
    // Inferred from the vendor's SetPadValue sample: padding that is asked for by count always comes from the register.
    padding.kind = constant || padded ? Move::Kind::Fill : Move::Kind::Spread;
    padding.pattern = repeated(static_cast<uint32_t>(registers[ub ? PadValue : L1PadValue]), element_bytes);
    padding.element_bits = 8 * std::bit_floor(std::min(element_bytes, data.bytes));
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
    Move move =
        bursts_from_gm(Space::UB, operands, registers, {StoreLoopSize, StoreLoop1Stride, StoreLoop2Stride}, false);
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
    return with_bursts(std::make_unique<Transfer>(Path::UbToGm), move);
}

Decoded decode_block_load(const Operands& operands, const SpecialRegisters& registers) {
    const auto [l1, gm, bursts, blocks, gm_stride, l1_stride, padding_mode] = operands.first<7>();
    operands.at_most(bursts, all_ones(kLengthBits), "number of bursts");
    operands.at_most(blocks, all_ones(kLengthBits), "burst length");
    operands.at_most(gm_stride, all_ones(kGmStrideBits) / kBlockBytes, "GM stride");
    operands.at_most(l1_stride, all_ones(kLengthBits), "L1 stride");
    const Move move{.from = operands.place({Space::GM}, gm, 1),
                    .to = operands.place({Space::L1}, l1, kBlockBytes),
                    .bytes = blocks * kBlockBytes,
                    .loops = {{{bursts, gm_stride * kBlockBytes, l1_stride * kBlockBytes}}}};
    if (padding_mode != 0) return with_channel_padding(padding_mode, move, operands, registers);
    return with_bursts(std::make_unique<Transfer>(Path::GmToL1), move);
}

Decoded decode_fill(const Operands& operands) {
    constexpr uint64_t kMost = all_ones(15);
    const auto [l1, repeats, blocks, gap, pattern] = operands.first<5>();
    operands.at_most(repeats, kMost, "number of repeats");
    operands.at_most(blocks, kMost, "number of blocks");
    operands.at_most(gap, kMost, "gap");
    auto transfer = std::make_unique<Transfer>(Path::FillL1);
    transfer->add({.kind = Move::Kind::Fill,
                   .to = operands.place({Space::L1}, l1, kBlockBytes),
                   .bytes = blocks * kBlockBytes,
                   .loops = {{{repeats, 0, (blocks + gap) * kBlockBytes}}},
                   .pattern = repeated(pattern, sizeof(uint32_t))});
    return transfer;
}

Decoded decode_on_chip_copy(Path path, const Operands& operands) {
    const auto [to, from, bursts, length, from_gap, to_gap] = operands.first<6>();
    operands.at_most(bursts, all_ones(kBurstBits), "number of bursts");
    operands.at_most(length, all_ones(kLengthBits), "burst length");
    operands.at_most(from_gap, all_ones(kLengthBits), "source gap");
    operands.at_most(to_gap, all_ones(kLengthBits), "destination gap");
    auto transfer = std::make_unique<Transfer>(path);
    if (bursts == 0 || length == 0) return transfer;

    const bool from_ub = path == Path::UbToUb || path == Path::UbToL1;
    Move move{.from = operands.place({from_ub ? Space::UB : Space::L1}, from, kBlockBytes)};
    uint64_t unit = kBlockBytes, growth = 1;
    if (path == Path::L1ToBiasTable) {
        move.to = operands.place({Space::BiasTable}, to, 64);
        move.kind = bias_conversion(operands);
        if (move.kind == Move::Kind::Copy) operands.multiple_of(length, 2, "burst length of 32-bit bias");
        growth = move.kind == Move::Kind::Copy ? 1 : 2;
    } else if (path == Path::L1ToFixpipeBuffer) {
        if (to >> 16 == 1) Operands::unsupported("per-column ReLU parameters");
        move.to = operands.place({Space::FixpipeBuffer}, to, 128);
        unit = 64;
    } else {
        const uint64_t sub_block = path == Path::L1ToUb ? operands.first<7>().back() : 0;
        operands.at_most(sub_block, 1, "sub-block");
        move.to = operands.place({path == Path::UbToL1 ? Space::L1 : Space::UB, static_cast<uint8_t>(sub_block)}, to,
                                 kBlockBytes);
    }
    move.bytes = length * unit;
    move.loops[0] = {bursts, move.bytes + from_gap * kBlockBytes, growth * move.bytes + to_gap * unit};
    transfer->add(move);
    return transfer;
}

}  // namespace davsim::isa
