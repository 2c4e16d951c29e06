// Fixpipe's modes, its registers, and the operands that it refuses.
#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "isa/cube/decoders.h"
#include "isa/cube/fixpipe.h"
#include "isa/formats/convert.h"
#include "isa/formats/types.h"

namespace davsim::isa {
namespace {

using namespace quant_modes;
using enum Type;
using enum FixpipeLayout::Order;

constexpr uint64_t kRowBytes = kFractalRows * sizeof(float);

struct Mode {
    std::string_view name;
    QuantMode_t scalar;
    QuantMode_t per_column;  // the same as `scalar` if the mode takes no parameter
    Type from, to;
    Rounding rounding = Rounding::NearestEven;
};

constexpr auto kModes = std::to_array<Mode>({
    {"NoQuant", NoQuant, NoQuant, F32, F32},
    {"F322F16", F322F16, F322F16, F32, F16},
    {"F322BF16", F322BF16, F322BF16, F32, BF16},
    {"QF322F32_PRE", QF322F32_PRE, VQF322F32_PRE, F32, F32},
    {"QF322F16_PRE", QF322F16_PRE, VQF322F16_PRE, F32, F16},
    {"QF322BF16_PRE", QF322BF16_PRE, VQF322BF16_PRE, F32, BF16},
    {"QF322FP8_PRE", QF322FP8_PRE, VQF322FP8_PRE, F32, E4M3},
    {"QF322HIF8_PRE", QF322HIF8_PRE, VQF322HIF8_PRE, F32, HiF8, Rounding::NearestAway},
    {"QF322HIF8_PRE_HYBRID", QF322HIF8_PRE_HYBRID, VQF322HIF8_PRE_HYBRID, F32, HiF8, Rounding::Hybrid},
    {"QF322B8_PRE", QF322B8_PRE, VQF322B8_PRE, F32, S8},
    {"QF322S4_PRE", QF322S4_PRE, VQF322S4_PRE, F32, S4},
    {"DEQF16", DEQF16, VDEQF16, S32, F16},
    {"QS322BF16_PRE", QS322BF16_PRE, VQS322BF16_PRE, S32, BF16},
    {"REQ8", REQ8, VREQ8, S32, S8},
    {"REQ4", REQ4, VREQ4, S32, S4},
});

bool is(uint64_t number, QuantMode_t mode) { return number == static_cast<uint64_t>(mode); }

Mode mode_of(const Operands& operands, const FixpipeOperands& fields) {
    const auto* found = std::ranges::find_if(
        kModes, [&](const Mode& mode) { return is(fields.mode, mode.scalar) || is(fields.mode, mode.per_column); });
    if (found == kModes.end()) Operands::unsupported(fmt::format("Fixpipe's quantization mode {}", fields.mode));
    Mode mode = *found;
    const auto from = static_cast<Type>(fields.from_type), to = static_cast<Type>(fields.to_type);
    if (mode.scalar == NoQuant && from == S32) mode.from = mode.to = S32;
    if (from != mode.from || (to != None && (to == U8 ? S8 : to) != mode.to)) {
        operands.refuse(fmt::format("goes from {} to {}, but its mode {}{} is for {} to {}", name_of(from),
                                    to == None ? "void" : name_of(to), is(fields.mode, mode.scalar) ? "" : "V",
                                    mode.name, name_of(mode.from), mode.to == S8 ? "s8 or u8" : name_of(mode.to)));
    }
    return mode;
}

float checked_scale(const Operands& operands, uint64_t bits, std::string_view what) {
    const uint32_t magnitude = bits & kScaleMask & ~kF32.sign;
    if (magnitude >= kF32.infinity || (magnitude != 0 && magnitude >> kF32.mantissa_bits == 0)) {
        operands.refuse(fmt::format("has {} {:#x}, whose scale must not be Inf, NaN or subnormal", what, bits));
    }
    return std::bit_cast<float>(static_cast<uint32_t>(bits) & kScaleMask);
}

// The register holds a value of the output's type.
float ceiling_of(const Operands& operands, const Quantization& how, uint64_t bits) {
    operands.require(how.relu == Relu::Plain && (how.to == F16 || how.to == S8),
                     "can clip only after ReLU mode 1, and only f16 or 8-bit integer output");
    const float ceiling =
        how.to == F16 ? decode(F16, bit_field(bits, 0, 16)) : static_cast<float>(bit_field(bits, 0, 8));
    operands.require(ceiling > 0 && std::isfinite(ceiling),
                     "clips, so set_fix_clip_relu must give a finite value above 0");
    return ceiling;
}

Quantization quantization_of(const Operands& operands, const FixpipeOperands& fields, const Mode& mode,
                             const SpecialRegisters& registers) {
    if (fields.clip_relu > 1) Operands::unsupported(fmt::format("Fixpipe's clipping mode {}", fields.clip_relu));
    if (fields.second_stage != 0) Operands::unsupported("Fixpipe's second stage, so its options must all be 0");
    if (fields.relu > static_cast<uint64_t>(Relu::Leaky))
        Operands::unsupported(fmt::format("Fixpipe's ReLU mode {}", fields.relu));
    Quantization how{.from = mode.from,
                     .to = mode.to,
                     .scaled = mode.scalar != mode.per_column,
                     .relu = static_cast<Relu>(fields.relu),
                     .narrowing = {mode.rounding, registers.ctrl().cube_saturates(), registers.ctrl().fp8_keeps_nan()}};
    if (how.relu == Relu::Leaky) {
        if (how.to == S32) Operands::unsupported("leaky ReLU from s32 to s32");
        how.negative_scale = checked_scale(operands, registers[SpecialRegister::ReluAlpha], "the ReLU parameter");
    }
    if (fields.clip_relu != 0) how.ceiling = ceiling_of(operands, how, registers[SpecialRegister::ClipRelu]);
    return how;
}

FixpipeLayout layout_of(const Operands& operands, const FixpipeOperands& fields, uint64_t bits,
                        const SpecialRegisters& registers) {
    operands.require(fields.to_nd == 0 || fields.to_dn == 0, "asks for both ND and DN output");
    FixpipeLayout layout{
        .order = fields.to_nd != 0   ? Nd
                 : fields.to_dn != 0 ? Dn
                                     : Nz,
        .nz_width = fields.channel_split != 0 ? 8 : std::max(kFractalRows, uint64_t{8} * kBlockBytes / bits),
        .source_row_stride = kRowBytes,
        .source_stride = fields.from_stride * kRowBytes,
        .stride = fields.to_stride * bits / 8};
    // Libraries leave these registers stale for the layouts that have no use for them.
    const uint64_t loop = registers[SpecialRegister::FixpipeLoop];
    if (layout.order != Nz)
        layout.matrices = {bit_field(loop, 0, 16), bit_field(loop, 16, 16) * kRowBytes, (loop >> 32) * bits / 8};
    if (layout.order == Dn) layout.source_row_stride *= registers[SpecialRegister::FixpipeChannel] >> 48;
    return layout;
}

void check_options(const Operands& operands, const FixpipeOperands& fields, Space to, const Quantization& how,
                   const FixpipeLayout& layout) {
    if (fields.channel_split != 0) {
        operands.require(how.to == F32 && layout.order == Nz, "can split channels only from f32 to f32 in NZ");
    }
    if (layout.order == Nz) operands.multiple_of(fields.n, std::min(layout.nz_width, kFractalRows), "n for NZ output");
    operands.require(layout.source_row_stride != 0, "to DN needs a source row step in bits 63:48 of set_channel_para");
    operands.require(layout.source_row_stride == kRowBytes || fields.unit_flag == 0,
                     "cannot use the unit flag with a source row step above 1");
    operands.at_most(fields.sub_block, to == Space::UB ? 1 : 0, "sub-block");
    operands.at_most(fields.dual, to == Space::UB ? 2 : 0, "dual-destination mode");
    if (fields.dual == 0) return;
    operands.require(is(fields.mode, NoQuant) && how.relu == Relu::Off && layout.order != Dn,
                     "cannot quantize, cast, apply ReLU or write DN when it is split between the vector cores");
    if (fields.dual == 1) operands.multiple_of(fields.m, 2, "m for a split by rows");
    if (fields.dual == 2) operands.multiple_of(fields.n, 2 * kFractalRows, "n for a split by columns");
}

// The documents do not say what becomes of the other half of a byte.
void check_nibbles(const Operands& operands, const FixpipeOperands& fields, const FixpipeLayout& layout,
                   uint64_t matrix_stride) {
    if (layout.order == Nz) operands.multiple_of(fields.n, layout.nz_width, "n for 4-bit NZ output");
    const uint64_t line = layout.order == Dn ? fields.m : fields.n;
    if (line % 2 != 0 || fields.to_stride % 2 != 0 || (layout.matrices.count > 1 && matrix_stride % 2 != 0))
        Operands::unsupported("4-bit output whose lines begin or end within a byte");
}

// A line is what the destination stride steps over.
void check_lines(const Operands& operands, const Fixpipe::Part& part, const FixpipeLayout& layout, uint64_t bits) {
    uint64_t lines = part.rows, elements = part.columns;
    if (layout.order == Dn) std::swap(lines, elements);
    if (layout.order == Nz) {
        lines = ceil_div(part.columns, layout.nz_width);
        elements = part.rows * layout.nz_width;
    }
    if (lines > 1 && layout.stride < elements * bits / 8) {
        operands.refuse(fmt::format(
            "would overwrite its own output: its destination stride is {} elements, and must be at least {}",
            layout.stride * 8 / bits, elements));
    }
    if (part.to.memory.space != Space::UB) return;
    if (layout.order != Nz) operands.aligned(elements * bits / 8, kBlockBytes, "UB row length in bytes");
    if (lines > 1) operands.aligned(layout.stride, kBlockBytes, "UB stride in bytes");
    if (layout.matrices.count > 1)
        operands.aligned(layout.matrices.to_stride, kBlockBytes, "UB matrix stride in bytes");
}

}  // namespace

Decoded decode_fixpipe(Space to, const Operands& operands, const SpecialRegisters& registers) {
    const auto fields = operands.as<FixpipeOperands>();
    operands.at_most(fields.n, all_ones(12), "n");
    operands.at_most(fields.m, all_ones(16), "m");
    operands.at_most(fields.from_stride, all_ones(16), "source stride");
    operands.at_most(fields.to_stride, all_ones(32), "destination stride");
    const Mode mode = mode_of(operands, fields);
    const uint64_t bits = bits_of(mode.to);
    const Quantization how = quantization_of(operands, fields, mode, registers);
    FixpipeLayout layout = layout_of(operands, fields, bits, registers);
    if (to == Space::GM) layout.atomic = AtomicUpdate::chosen_by(registers.ctrl(), operands);

    const uint64_t parameter = registers[SpecialRegister::QuantPre];
    std::optional<Place> table;
    if (!is(fields.mode, mode.scalar)) {
        table = Place{{Space::FixpipeBuffer}, bit_field(registers[SpecialRegister::FixpipeConfig], 8, 8) * 128};
    }
    auto fixpipe = std::make_unique<Fixpipe>(how, layout, parameter, table);
    fixpipe->bypasses_l2 = to == Space::GM && bypasses_l2(fields.to);
    Work& work = fixpipe->work;
    work.path = to == Space::GM ? Path::L0CToGm : to == Space::L1 ? Path::L0CToL1 : Path::L0CToUb;
    if (fields.n == 0 || fields.m == 0 || layout.matrices.count == 0) return fixpipe;

    check_options(operands, fields, to, how, layout);
    if (mode.to == S4) check_nibbles(operands, fields, layout, registers[SpecialRegister::FixpipeLoop] >> 32);
    if (how.scaled && !table) checked_scale(operands, parameter, "the quantization parameter");
    const Memory memory{to, static_cast<uint8_t>(fields.dual != 0 ? 0 : fields.sub_block)};
    Fixpipe::Part part{operands.place({Space::L0C}, fields.from, kRowBytes),
                       operands.place(memory, fields.to, to == Space::GM && layout.order != Nz ? 1 : kBlockBytes),
                       fields.dual == 1 ? fields.m / 2 : fields.m, fields.dual == 2 ? fields.n / 2 : fields.n};
    check_lines(operands, part, layout, bits);
    fixpipe->add(part);
    if (layout.atomic) {
        if (bits_of(layout.atomic->type) != bits_of(mode.to)) {
            operands.refuse(fmt::format("writes {} elements while atomic stores of {} are on", name_of(mode.to),
                                        name_of(layout.atomic->type)));
        }
        for (const Region& region : fixpipe->footprint.writes) layout.atomic->check(region, operands);
        fixpipe->atomic = true;
    }
    if (fields.dual != 0) {
        part.from =
            part.from + (fields.dual == 1 ? part.rows * kRowBytes : part.columns / kFractalRows * layout.source_stride);
        part.to.memory.sub_block = 1;
        fixpipe->add(part);
    }

    const auto matrices = static_cast<uint32_t>(layout.matrices.count);
    const auto fractal_columns = static_cast<uint32_t>(ceil_div(fields.n, kFractalRows));
    fixpipe->unit_flag = operands.unit_flag(fields.unit_flag);
    fixpipe->unit_flag_region =
        simplified({{Space::L0C},
                    fields.from,
                    round_up(fields.m, kFractalRows) * kRowBytes,
                    {{{fractal_columns, layout.source_stride}, {matrices, layout.matrices.from_stride}}}});
    work.m = fields.m * matrices;
    work.n = fields.n;
    work.type = mode.to;
    work.bytes = bits * work.m * work.n / 8;
    const uint64_t lines = layout.order == Nd   ? fields.m
                           : layout.order == Dn ? fields.n
                                                : ceil_div(fields.n, layout.nz_width);
    work.bursts = to == Space::GM ? lines * matrices : 0;
    work.both_vector_cores = fields.dual != 0;
    work.strided_transpose = layout.source_row_stride != kRowBytes;
    return fixpipe;
}

}  // namespace davsim::isa
