#include "isa/moves/move.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "isa/formats/convert.h"
#include "isa/formats/types.h"
#include "isa/operation/sources.h"

namespace davsim::isa {
namespace {

using enum Move::Kind;

// Loop registers can ask for more passes over the same bytes than any run could finish.
constexpr uint64_t kMostBytes = uint64_t{1} << 36;

bool pads(const Move& move) { return move.kind == Fill || move.kind == Spread; }
bool widens(const Move& move) { return move.kind == WidenF16 || move.kind == WidenBF16; }
uint64_t columns_of(const Move& move) { return move.bytes * 8 / move.element_bits; }

Region region_of(Place start, uint64_t bytes, Region::Repeat rows, const Move& move, uint64_t Move::Loop::* side) {
    Region region{start.memory, start.address, bytes, {rows}};
    for (size_t i = 0; i < move.loops.size(); ++i) {
        const Move::Loop& loop = move.loops[i];
        uint64_t stride = loop.*side;
        if (static_cast<int64_t>(stride) < 0) {
            region.address += (loop.count - 1) * stride;
            stride = -stride;
        }
        region.repeats[i + 1] = {static_cast<uint32_t>(loop.count), stride};
    }
    return simplified(region);
}

// The two sides are pointers or places.
template <class From, class To, class Piece>
void for_each_piece(const Move& move, From source, To destination, Piece piece) {
    // A copy, so that the compiler need not fear that the pieces overwrite it.
    const auto [first, second, third, fourth] = move.loops;
    for (uint64_t l = 0; l < fourth.count; ++l) {
        for (uint64_t k = 0; k < third.count; ++k) {
            for (uint64_t j = 0; j < second.count; ++j) {
                uint64_t from = l * fourth.from_stride + k * third.from_stride + j * second.from_stride;
                uint64_t to = l * fourth.to_stride + k * third.to_stride + j * second.to_stride;
                for (uint64_t i = 0; i < first.count; ++i, from += first.from_stride, to += first.to_stride) {
                    piece(source + static_cast<ptrdiff_t>(from), destination + static_cast<ptrdiff_t>(to));
                }
            }
        }
    }
}

// Short runs of a known length become a few host instructions and no call.
template <size_t kBytes = 64>
void copy(const Move& move, const std::byte* source, std::byte* destination) {
    if (move.bytes == kBytes) {
        for_each_piece(move, source, destination, [](auto* from, auto* to) { std::memmove(to, from, kBytes); });
    } else if constexpr (kBytes > 16) {
        copy<kBytes / 2>(move, source, destination);
    } else {
        for_each_piece(move, source, destination, [&](auto* from, auto* to) { std::memmove(to, from, move.bytes); });
    }
}

void fill(const Move& move, uint64_t pattern, std::byte* to) {
    pattern = std::rotr(pattern, static_cast<int>(8 * (move.to.address % sizeof pattern)));
    uint64_t at = 0;
    for (; at + sizeof pattern <= move.bytes; at += sizeof pattern) std::memcpy(to + at, &pattern, sizeof pattern);
    std::memcpy(to + at, &pattern, move.bytes - at);
}

uint64_t repeated_element(const std::byte* from, uint32_t bits) {
    uint64_t pattern = 0;
    std::memcpy(&pattern, from, bits / 8);
    for (; bits < 64; bits *= 2) pattern |= pattern << bits;
    return pattern;
}

template <size_t kBytes>
void transpose(const Move& move, const std::byte* source, std::byte* destination) {
    for_each_piece(move, source, destination, [rows = move.rows, columns = columns_of(move)](auto* from, auto* to) {
        for (uint64_t column = 0; column < columns; ++column, from += kBytes, to += rows.to_stride) {
            for (uint64_t row = 0; row < rows.count; ++row) {
                std::memcpy(to + row * kBytes, from + row * rows.from_stride, kBytes);
            }
        }
    });
}

// Each byte comes from two bytes of neighbouring rows. `join` takes them, and where its nibbles lie in them.
template <class Join>
void transpose_nibbles(const Move& move, const std::byte* source, std::byte* destination, Join join) {
    for_each_piece(move, source, destination, [&, rows = move.rows, columns = columns_of(move)](auto* from, auto* to) {
        for (uint64_t column = 0; column < columns; ++column) {
            for (uint64_t row = 0; row < rows.count; row += 2) {
                const std::byte* even = from + row * rows.from_stride + column / 2;
                to[column * rows.to_stride + row / 2] = join(even[0], even[rows.from_stride], column % 2 * 4);
            }
        }
    });
}

void update(const Move& move, const AtomicUpdate& atomic, const std::byte* source, std::byte* destination) {
    const uint64_t size = move.element_bits / 8;
    for_each_piece(move, source, destination, [&](auto* from, auto* to) {
        if (move.kind == Copy) return atomic.apply(from, to, move.bytes);
        for (uint64_t column = 0; column < columns_of(move); ++column) {
            for (uint64_t row = 0; row < move.rows.count; ++row) {
                atomic.apply(from + row * move.rows.from_stride + column * size,
                             to + column * move.rows.to_stride + row * size, size);
            }
        }
    });
}

// `convert` turns 16 bits into 32.
template <class Convert>
void widen(const Move& move, const std::byte* source, std::byte* destination, Convert convert) {
    for_each_piece(move, source, destination, [&](auto* from, auto* to) {
        for (uint64_t at = 0; at < move.bytes; at += sizeof(uint16_t)) {
            uint16_t narrow = 0;
            std::memcpy(&narrow, from + at, sizeof narrow);
            const uint32_t wide = convert(narrow);
            std::memcpy(to + 2 * at, &wide, sizeof wide);
        }
    });
}

// Calls `visit(to, from)` for each element of one piece. Two 4-bit ones have the same place.
template <class Visit>
void for_each_element(const Move& move, Place from, Place to, uint64_t bits, Visit visit) {
    const uint64_t to_bits = widens(move) ? 2 * bits : bits;
    for (uint64_t column = 0; column < move.bytes * 8 / bits; ++column) {
        if (move.kind != Transpose) {
            visit(to + column * to_bits / 8, move.kind == Spread ? from : from + column * bits / 8);
            continue;
        }
        for (uint64_t row = 0; row < move.rows.count; ++row) {
            visit(to + column * move.rows.to_stride + row * bits / 8,
                  from + row * move.rows.from_stride + column * bits / 8);
        }
    }
}

}  // namespace

bool Move::empty() const {
    return bytes == 0 || rows.count == 0 ||
           std::ranges::any_of(loops, [](const Loop& loop) { return loop.count == 0; });
}

Region Move::reads() const {
    return region_of(from, bytes, {static_cast<uint32_t>(rows.count), rows.from_stride}, *this, &Loop::from_stride);
}

Region Move::writes() const {
    if (kind != Transpose) return region_of(to, widens(*this) ? 2 * bytes : bytes, {}, *this, &Loop::to_stride);
    return region_of(to, rows.count * element_bits / 8, {static_cast<uint32_t>(columns_of(*this)), rows.to_stride},
                     *this, &Loop::to_stride);
}

void Move::run(const std::byte* source, std::byte* destination) const {
    if (atomic) return update(*this, *atomic, source, destination);
    switch (kind) {
        case Copy: return copy(*this, source, destination);
        case Fill:
            return for_each_piece(*this, source, destination, [&](auto*, auto* into) { fill(*this, pattern, into); });
        case Spread:
            return for_each_piece(*this, source, destination, [&](auto* element, auto* into) {
                fill(*this, repeated_element(element, element_bits), into);
            });
        case Transpose:
            if (element_bits == 8) return transpose<1>(*this, source, destination);
            if (element_bits == 16) return transpose<2>(*this, source, destination);
            if (element_bits == 32) return transpose<4>(*this, source, destination);
            return transpose_nibbles(*this, source, destination, [](std::byte even, std::byte odd, uint64_t shift) {
                return (even >> shift & std::byte{15}) | odd >> shift << 4;
            });
        case WidenF16:
            return widen(*this, source, destination,
                         [](uint32_t code) { return std::bit_cast<uint32_t>(decode(Type::F16, code)); });
        case WidenBF16: return widen(*this, source, destination, [](uint32_t code) { return code << 16; });
    }
}

void Move::move_marks(const std::byte* source, std::byte* destination) const {
    if (kind == Fill) {
        for_each_piece(*this, source, destination, [&](auto*, auto* into) { std::memset(into, 0, bytes); });
    } else if (widens(*this)) {
        widen(*this, source, destination,
              [](uint32_t marks) { return std::max(marks & 0xFF, marks >> 8) * 0x01010101; });
    } else if (kind == Transpose && element_bits == 4) {
        transpose_nibbles(*this, source, destination,
                          [](std::byte even, std::byte odd, uint64_t) { return std::max(even, odd); });
    } else {
        run(source, destination);
    }
}

void Move::find_sources(Sources& sources) const {
    if (kind == Fill) return;
    const Type type = atomic              ? atomic->type
                      : kind == WidenF16  ? Type::F16
                      : kind == WidenBF16 ? Type::BF16
                                          : Type::None;
    const uint64_t bits = type == Type::None ? element_bits : bits_of(type), size = ceil_div(bits, 8);
    const auto tell = [&](Place into, Place element) {
        if (type == Type::None) return sources.moved(into, element, size);
        const std::array terms = {one_element("source", type, element, size), one_element("held", type, into, size)};
        if (atomic) return sources.computed(into, type, terms, atomic->name());
        sources.computed(into, Type::F32, std::span(terms).first(1), "");
    };
    for_each_piece(*this, from, to, [&](Place source, Place destination) {
        if (kind == Copy && !atomic) return sources.moved(destination, source, bytes);
        if (kind == Transpose || sources.wants(destination, widens(*this) ? 2 * bytes : bytes))
            for_each_element(*this, source, destination, bits, tell);
    });
}

void Transfer::add(const Move& move) {
    if (move.empty()) return;
    uint64_t bytes = move.bytes * move.rows.count;
    for (const Move::Loop& loop : move.loops) {
        if (bytes > kMostBytes / loop.count) Operands::unsupported("copies of more than 64 GiB in one instruction");
        bytes *= loop.count;
    }
    moves_.push_back(move);
    atomic = move.atomic.has_value();
    footprint.writes.push_back(move.writes());
    // Padding reads nothing but what its data does.
    if (!pads(move)) footprint.reads.push_back(move.reads());
    if (!pads(move) || work.path == Path::FillL1) work.bytes += bytes;
}

// A fill has no source, so the destination stands in for one.
void Transfer::run(const Memories& memories) const {
    for (const Move& move : moves_) {
        std::byte* to = memories.at(move.to.memory, move.to.address);
        move.run(move.kind == Fill ? to : memories.at(move.from.memory, move.from.address), to);
    }
}

void Transfer::move_marks(const Memories& marks) const {
    for (const Move& move : moves_) {
        std::byte* to = marks.at(move.to.memory, move.to.address);
        move.move_marks(move.kind == Fill ? to : marks.at(move.from.memory, move.from.address), to);
    }
}

void Transfer::find_sources(Sources& sources) const {
    for (const Move& move : moves_) move.find_sources(sources);
}

}  // namespace davsim::isa
