#include "isa/cube/fixpipe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "isa/formats/text.h"
#include "isa/formats/types.h"
#include "isa/operation/sources.h"

namespace davsim::isa {
namespace {

using enum FixpipeLayout::Order;

constexpr uint64_t kColumns = kFractalRows;
constexpr uint64_t kRowBytes = kColumns * sizeof(float);

std::byte greatest(const void* marks, size_t count) {
    const auto* first = static_cast<const std::byte*>(marks);
    return *std::max_element(first, first + count);
}

bool unmarked(const std::byte* rows, size_t count, size_t stride) {
    std::byte any{};
    for (size_t row = 0; row < count; ++row) {
        for (size_t i = 0; i < kRowBytes; ++i) any |= rows[row * stride + i];
    }
    return any == std::byte{};
}

}  // namespace

void Fixpipe::add(const Part& part) {
    parts_.push_back(part);
    const auto add_to = [](std::vector<Region>& regions, Place start, uint64_t bytes,
                           std::initializer_list<std::pair<uint64_t, uint64_t>> repeats) {
        Region region{start.memory, start.address, bytes};
        size_t used = 0;
        for (const auto& [count, stride] : repeats) {
            if (count == 0) return;
            region.repeats[used++] = {static_cast<uint32_t>(count), stride};
        }
        if (bytes != 0) regions.push_back(simplified(region));
    };
    const auto read = [&](uint64_t first, uint64_t count, uint64_t width) {
        add_to(footprint.reads, part.from + first * layout_.source_stride, width * sizeof(float),
               {{part.rows, layout_.source_row_stride},
                {count, layout_.source_stride},
                {layout_.matrices.count, layout_.matrices.from_stride}});
    };
    const auto write = [&](uint64_t first, uint64_t count, uint64_t elements) {
        add_to(footprint.writes, part.to + first * layout_.stride, elements * bits_of(how_.to) / 8,
               {{count, layout_.stride}, {layout_.matrices.count, layout_.matrices.to_stride}});
    };

    read(0, part.columns / kColumns, kColumns);
    read(part.columns / kColumns, 1, part.columns % kColumns);
    if (table_) add_to(footprint.reads, *table_, part.columns * sizeof(uint64_t), {});
    switch (layout_.order) {
        case Nd: return write(0, part.rows, part.columns);
        case Dn: return write(0, part.columns, part.rows);
        case Nz:
            write(0, part.columns / layout_.nz_width, part.rows * layout_.nz_width);
            return write(part.columns / layout_.nz_width, 1, part.rows * (part.columns % layout_.nz_width));
    }
}

// Takes converted rows of 16 elements to the destination's columns from `first`. Its address is within the matrix.
Move Fixpipe::placement(const Part& part, uint64_t first, uint64_t columns) const {
    const uint64_t size = bytes_of(how_.to), pitch = kColumns * size;
    Move move{.bytes = columns * size, .atomic = layout_.atomic};
    if (layout_.order == Nd) {
        move.to.address = first * size;
        move.loops[0] = {part.rows, pitch, layout_.stride};
    } else if (layout_.order == Dn) {
        move.kind = Move::Kind::Transpose;
        move.to.address = first * layout_.stride;
        move.element_bits = bits_of(how_.to);
        move.rows = {part.rows, pitch, layout_.stride};
    } else {
        // Merged fractals are twice as wide, but for an odd last one. Split ones take a pass for each half.
        const uint64_t within = first % layout_.nz_width;
        const uint64_t width = std::min(layout_.nz_width, part.columns - (first - within));
        move.to.address = first / layout_.nz_width * layout_.stride + within * size;
        move.bytes = std::min(width, columns) * size;
        move.loops = {{{part.rows, pitch, width * size}, {ceil_div(columns, width), move.bytes, layout_.stride}}};
    }
    return move;
}

// The same for 4-bit elements, which come a byte each. `to` is the start of the matrix.
void Fixpipe::place_nibbles(const std::byte* from, uint64_t rows, uint64_t first, uint64_t columns, std::byte* to,
                            Join join) const {
    const auto at = [from](uint64_t row, uint64_t column) { return from[row * kColumns + column]; };
    if (layout_.order == Dn) {
        for (uint64_t column = 0; column < columns; ++column) {
            for (uint64_t row = 0; row < rows; row += 2)
                to[(first + column) * layout_.stride + row / 2] = join(at(row, column), at(row + 1, column));
        }
        return;
    }
    const uint64_t width = layout_.nz_width, pitch = layout_.order == Nd ? layout_.stride : width / 2;
    to += layout_.order == Nd ? first / 2 : first / width * layout_.stride + first % width / 2;
    for (uint64_t row = 0; row < rows; ++row) {
        for (uint64_t column = 0; column < columns; column += 2)
            to[row * pitch + column / 2] = join(at(row, column), at(row, column + 1));
    }
}

template <class Convert>
void Fixpipe::for_each_column_of_fractals(const Memories& memories, uint64_t parameter, Join join,
                                          Convert convert) const {
    QuantParameters parameters;
    parameters.fill(parameter);
    const std::byte* table = table_ ? memories.at(table_->memory, table_->address) : nullptr;
    for (const Part& part : parts_) {
        std::vector<std::byte> converted(part.rows * kColumns * bytes_of(how_.to));
        const std::byte* source = memories.at(part.from.memory, part.from.address);
        std::byte* destination = memories.at(part.to.memory, part.to.address);
        for (uint64_t first = 0; first < part.columns; first += kColumns, source += layout_.source_stride) {
            const uint64_t columns = std::min(kColumns, part.columns - first);
            if (table != nullptr)
                std::memcpy(&parameters, table + first * sizeof(uint64_t), columns * sizeof(uint64_t));
            const Move move = placement(part, first, columns);
            for (uint64_t matrix = 0; matrix < layout_.matrices.count; ++matrix) {
                convert(parameters, source + matrix * layout_.matrices.from_stride, part.rows, converted.data());
                std::byte* start = destination + matrix * layout_.matrices.to_stride;
                if (how_.to == Type::S4) {
                    place_nibbles(converted.data(), part.rows, first, columns, start, join);
                } else {
                    move.run(converted.data(), start + move.to.address);
                }
            }
        }
    }
}

void Fixpipe::run(const Memories& memories) const {
    const Join pack = [](std::byte low, std::byte high) { return (low & std::byte{15}) | high << 4; };
    for_each_column_of_fractals(memories, parameter_, pack,
                                [&](const auto& parameters, auto* from, size_t rows, auto* to) {
                                    quantize(how_, parameters, from, rows, layout_.source_row_stride, to);
                                });
}

void Fixpipe::move_marks(const Memories& marks) const {
    const size_t size = bytes_of(how_.to), stride = layout_.source_row_stride;
    const Join greater = [](std::byte low, std::byte high) { return std::max(low, high); };
    for_each_column_of_fractals(marks, 0, greater, [&](const auto& parameters, auto* from, size_t rows, auto* to) {
        if (parameters == QuantParameters{} && unmarked(from, rows, stride)) {
            std::memset(to, 0, rows * kColumns * size);
            return;
        }
        for (size_t column = 0; column < kColumns; ++column) {
            const std::byte of_parameter = greatest(&parameters[column], sizeof(uint64_t));
            for (size_t row = 0; row < rows; ++row) {
                const std::byte of_sum = greatest(from + row * stride + column * sizeof(float), sizeof(float));
                std::fill_n(to + (row * kColumns + column) * size, size, std::max(of_parameter, of_sum));
            }
        }
    });
}

// Of one element in the destination's matrix, as placement() has it.
uint64_t Fixpipe::offset_of(const Part& part, uint64_t row, uint64_t column) const {
    const uint64_t bits = bits_of(how_.to);
    if (layout_.order == Nd) return row * layout_.stride + column * bits / 8;
    if (layout_.order == Dn) return column * layout_.stride + row * bits / 8;
    const uint64_t within = column % layout_.nz_width;
    const uint64_t width = std::min(layout_.nz_width, part.columns - (column - within));
    return column / layout_.nz_width * layout_.stride + (row * width + within) * bits / 8;
}

std::string Fixpipe::describe() const {
    std::vector<std::string> parts;
    if (how_.scaled && !table_) parts.push_back("scale " + text_of(Type::F32, parameter_ & kScaleMask));
    if (how_.relu != Relu::Off) parts.emplace_back(how_.relu == Relu::Plain ? "ReLU" : "leaky ReLU");
    if (layout_.atomic) parts.emplace_back(layout_.atomic->name());
    return fmt::to_string(fmt::join(parts, ", "));
}

void Fixpipe::find_sources(Sources& sources) const {
    const std::string how = describe();
    const uint64_t size = bytes_of(how_.to);
    const auto tell = [&](Place to, Place sum, uint64_t column) {
        std::vector terms = {one_element("sum", how_.from, sum, sizeof(float))};
        // The low half of a column's parameter is its scale, and the high half has its offset and sign.
        if (table_) {
            const Place parameter = *table_ + column * sizeof(uint64_t);
            terms.push_back(one_element("scale", Type::F32, parameter, sizeof(float)));
            terms.push_back(one_element("offset bits", Type::U32, parameter + sizeof(float), sizeof(uint32_t)));
        }
        if (layout_.atomic) terms.push_back(one_element("held", how_.to, to, size));
        sources.computed(to, how_.to, terms, how);
    };
    for (const Part& part : parts_) {
        for (uint64_t matrix = 0; matrix < layout_.matrices.count; ++matrix) {
            for (uint64_t column = 0; column < part.columns; ++column) {
                const Place top = part.from + matrix * layout_.matrices.from_stride +
                                  column / kColumns * layout_.source_stride + column % kColumns * sizeof(float);
                for (uint64_t row = 0; row < part.rows; ++row) {
                    const Place to = part.to + matrix * layout_.matrices.to_stride + offset_of(part, row, column);
                    if (sources.wants(to, size)) tell(to, top + row * layout_.source_row_stride, column);
                }
            }
        }
    }
}

}  // namespace davsim::isa
