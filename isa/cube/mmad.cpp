// Mmad: its operands, the bytes that it touches, and where its sums start.
#include <fmt/format.h>

#include <cstring>
#include <optional>
#include <vector>

#include "isa/cube/decoders.h"
#include "isa/cube/product.h"
#include "isa/formats/types.h"
#include "isa/operation/sources.h"

namespace davsim::isa {
namespace {

using enum Type;

constexpr uint64_t kMostSide = 4095;
constexpr uint64_t kRowBytes = kFractalRows * sizeof(float);  // of a fractal of C
constexpr uint64_t kBytesPerScaleByte = 16;                   // how a scale's address follows from its operand's

bool is_fp8(Type type) { return type == E4M3 || type == E5M2; }

bool multipliable(Type c, Type a, Type b, bool mx) {
    if (c == S32) return !mx && a == S8 && b == S8;
    if (c != F32) return false;
    if (is_fp8(a) && is_fp8(b)) return true;
    if (mx) return is_fp4(a) && is_fp4(b);
    return a == b && (a == F16 || a == BF16 || a == F32 || a == HiF8);
}

// Where a factor lies.
struct Operand {
    Factor shape;
    Place data;
    std::optional<Place> scales;

    Factor in(const Memories& memories) const {
        Factor factor = shape;
        factor.data = memories.at(data.memory, data.address);
        if (scales) factor.scales = memories.at(scales->memory, scales->address);
        return factor;
    }

    void add_reads(uint32_t k, std::vector<Region>& reads) const {
        const auto add = [&](Place start, uint64_t bytes, uint64_t count, uint64_t stride) {
            if (bytes == 0 || count == 0) return;
            reads.push_back(
                simplified({start.memory, start.address, bytes, {{{static_cast<uint32_t>(count), stride}}}}));
        };
        const uint64_t row_bytes = uint64_t{k} * bits_of(shape.type) / 8, blocks = row_bytes / kBlockBytes;
        add(data, uint64_t{shape.rows} * kBlockBytes, blocks, shape.pitch);
        add(data + blocks * shape.pitch, row_bytes % kBlockBytes, shape.rows, kBlockBytes);
        if (!scales) return;
        const uint64_t rest = shape.rows % kFractalRows, whole = (shape.rows - rest) * (k / kScaleGroup);
        add(*scales, whole, 1, 0);
        add(*scales + whole, 2 * rest, k / kScaleGroup / 2, shape.scale_pitch);
    }

    // What one row, or one column of B, brings to a sum.
    void add_terms(std::string_view role, std::string_view scale_role, uint32_t k, uint32_t row,
                   std::vector<Term>& terms) const {
        const auto add = [&](std::string_view name, Type type, Place start, uint64_t bytes, uint64_t count,
                             uint64_t stride) {
            if (bytes == 0 || count == 0) return;
            terms.push_back(
                {name, type, {start.memory, start.address, bytes, {{{static_cast<uint32_t>(count), stride}}}}});
        };
        const uint64_t row_bytes = uint64_t{k} * bits_of(shape.type) / 8, blocks = row_bytes / kBlockBytes;
        const Place first = data + uint64_t{row} * kBlockBytes;
        add(role, shape.type, first, kBlockBytes, blocks, shape.pitch);
        add(role, shape.type, first + blocks * shape.pitch, row_bytes % kBlockBytes, 1, 0);
        if (!scales) return;
        add(scale_role, E8M0, *scales + shape.scale_offset(k, row, 0), 2, k / kScaleGroup / 2, shape.scale_pitch);
    }
};

// The greatest mark of each row, and none for the padding up to a whole fractal.
std::vector<std::byte> row_marks(const Factor& marks, uint32_t k) {
    std::vector<std::byte> greatest(round_up(marks.rows, kFractalRows));
    const size_t row_bytes = size_t{k} * bits_of(marks.type) / 8, whole = row_bytes / kBlockBytes;
    // Folding the columns of blocks onto one first makes for long, simple loops.
    std::vector<std::byte> column(size_t{marks.rows} * kBlockBytes);
    for (size_t block = 0; block < whole; ++block) {
        std::transform(column.begin(), column.end(), marks.data + block * marks.pitch, column.begin(),
                       [](std::byte a, std::byte b) { return std::max(a, b); });
    }
    for (uint32_t row = 0; row < marks.rows; ++row) {
        std::byte mark{};
        const size_t start = size_t{row} * kBlockBytes;
        for (size_t i = 0; i < kBlockBytes; ++i) mark = std::max(mark, column[start + i]);
        for (size_t i = 0; i < row_bytes % kBlockBytes; ++i)
            mark = std::max(mark, marks.data[whole * marks.pitch + start + i]);
        for (uint32_t group = 0; marks.scales != nullptr && group < k / kScaleGroup; ++group) {
            mark = std::max(mark, marks.scales[marks.scale_offset(k, row, group)]);
        }
        greatest[row] = mark;
    }
    return greatest;
}

struct Mmad final : Operation {
    Product product;
    Operand a, b;
    Place c;
    std::optional<Place> bias;
    bool accumulates = false;

    void run(const Memories& memories) const override {
        if (footprint.writes.empty()) return;
        Product placed = product;
        placed.a = a.in(memories);
        placed.b = b.in(memories);
        accumulate(placed, start(memories));
    }

    void move_marks(const Memories& marks) const override {
        if (footprint.writes.empty()) return;
        std::byte* sums = start(marks);
        const std::vector<std::byte> rows = row_marks(a.in(marks), product.k),
                                     columns = row_marks(b.in(marks), product.k);
        const auto unmarked = [](std::byte mark) { return mark == std::byte{}; };
        if (!bias && std::ranges::all_of(rows, unmarked) && std::ranges::all_of(columns, unmarked)) return;
        for (size_t column = 0; column < work.n; ++column) {
            std::byte* sum =
                sums + column / kFractalRows * rows.size() * kRowBytes + column % kFractalRows * sizeof(float);
            for (size_t row = 0; row < work.m; ++row, sum += kRowBytes) {
                std::fill_n(sum, sizeof(float), std::max({rows[row], columns[column], sum[0], sum[1], sum[2], sum[3]}));
            }
        }
    }

    void find_sources(Sources& sources) const override {
        const Type type = a.shape.type == S8 ? S32 : F32;
        const uint64_t pitch = round_up(work.m, kFractalRows) * kRowBytes;
        for (uint32_t column = 0; column < work.n; ++column) {
            const Place top = c + column / kFractalRows * pitch + column % kFractalRows * sizeof(float);
            for (uint32_t row = 0; row < work.m; ++row) {
                const Place sum = top + row * kRowBytes;
                if (!sources.wants(sum, sizeof(float))) continue;
                std::vector<Term> terms;
                if (accumulates) terms.push_back(one_element("sum so far", type, sum, sizeof(float)));
                if (bias) terms.push_back(one_element("bias", type, *bias + column * sizeof(float), sizeof(float)));
                a.add_terms("A", "A's scales", product.k, row, terms);
                b.add_terms("B", "B's scales", product.k, column, terms);
                sources.computed(sum, type, terms,
                                 fmt::format("row {}, column {}{}", row, column, product.hf32 ? ", HF32" : ""));
            }
        }
    }

    // Gives C its starting values, or their marks.
    std::byte* start(const Memories& memories) const {
        std::byte* sums = memories.at(c.memory, c.address);
        if (!accumulates) std::memset(sums, 0, footprint.writes[0].bytes);
        if (!bias) return sums;
        const std::byte* values = memories.at(bias->memory, bias->address);
        const size_t pitch = round_up(work.m, kFractalRows), bytes = work.n * sizeof(float);
        for (size_t first = 0; first < bytes; first += kRowBytes) {
            for (size_t row = 0; row < work.m; ++row) {
                std::memcpy(sums + first * pitch + row * kRowBytes, values + first, std::min(kRowBytes, bytes - first));
            }
        }
        return sums;
    }
};

}  // namespace

Decoded decode_mmad(const Operands& operands, Ctrl ctrl) {
    const auto fields = operands.as<MmadOperands>();
    const uint64_t m = fields.m, k = fields.k, n = fields.n;
    const bool mx = fields.mx != 0;
    const auto c_type = static_cast<Type>(fields.c_type), a_type = static_cast<Type>(fields.a_type),
               b_type = static_cast<Type>(fields.b_type);
    if (!multipliable(c_type, a_type, b_type, mx)) {
        operands.refuse(fmt::format("cannot multiply {} by {} into {}{}", name_of(a_type), name_of(b_type),
                                    name_of(c_type), mx ? " with MX scales" : ""));
    }
    operands.at_most(m, kMostSide, "m");
    operands.at_most(k, kMostSide, "k");
    operands.at_most(n, kMostSide, "n");
    auto mmad = std::make_unique<Mmad>();
    mmad->work.path = Path::Mmad;
    mmad->work.type = a_type;
    if (m == 0 || k == 0 || n == 0) return mmad;
    if (mx) operands.multiple_of(k, 2 * kScaleGroup, "k with MX scales");

    // A matrix-vector product reads A, and its scales, as a flat vector.
    const auto operand = [&](Space space, Space scale_space, uint64_t address, Type type, uint64_t rows, bool flat) {
        const uint64_t alignment = mx && is_fp8(type) ? 2 * kFractalBytes : kFractalBytes;
        const bool as_hif8 = ctrl.mmad_reads_hif8() && !mx && type == E4M3;
        Operand result{
            {as_hif8 ? HiF8 : type, static_cast<uint32_t>(rows),
             static_cast<uint32_t>((flat ? 1 : round_up(rows, kFractalRows)) * kBlockBytes), flat ? 2 : kBlockBytes},
            operands.place({space}, address, alignment),
            std::nullopt};
        if (mx) result.scales = Place{{scale_space}, address / kBytesPerScaleByte};
        result.add_reads(k, mmad->footprint.reads);
        return result;
    };
    mmad->a = operand(Space::L0A, Space::L0AScales, fields.a, a_type, m, m == 1 && fields.no_gemv == 0);
    mmad->b = operand(Space::L0B, Space::L0BScales, fields.b, b_type, n, false);
    mmad->c = operands.place({Space::L0C}, bit_field(fields.c, 0, 32), kFractalRows * kRowBytes);
    mmad->product.k = k;
    mmad->product.hf32 = a_type == F32 && ctrl.hf32();
    mmad->product.hf32_ties_to_zero = ctrl.hf32_ties_to_zero();
    mmad->product.saturate = ctrl.cube_saturates();

    const Region sums{mmad->c.memory, mmad->c.address,
                      round_up(m, kFractalRows) * ceil_div(n, kFractalRows) * kRowBytes};
    mmad->footprint.writes = {sums};
    if (fields.from_zero == 0 && fields.from_bias != 0) {
        const Place bias = mmad->bias.emplace(operands.place({Space::BiasTable}, fields.c >> 32, 64));
        mmad->footprint.reads.push_back({bias.memory, bias.address, n * sizeof(float)});
    } else if (fields.from_zero == 0) {
        mmad->accumulates = true;
        mmad->footprint.reads.push_back(sums);
    }
    mmad->unit_flag = operands.unit_flag(fields.unit_flag);
    mmad->unit_flag_region = sums;
    mmad->work.bytes = m * n * sizeof(float);
    mmad->work.m = m;
    mmad->work.k = k;
    mmad->work.n = n;
    mmad->work.hf32 = mmad->product.hf32;
    return mmad;
}

}  // namespace davsim::isa
