// The copy from GM to UB that has five dimensions, each with its own strides and padding.
#include <cstring>
#include <optional>
#include <type_traits>

#include "isa/moves/decoders.h"
#include "isa/operation/sources.h"

namespace davsim::isa {
namespace {

constexpr size_t kDimensions = std::extent_v<decltype(NdCopyOperands::sizes)>;
constexpr int kUbStrideBits = 20, kGmStrideBits = 40, kSizeBits = 20, kPadBits = 8;
// Far more than UB holds, which only strides that write the same bytes again and again can ask for.
constexpr uint64_t kMostElements = uint64_t{1} << 24;

// Strides are in bytes.
struct Dimension {
    uint64_t size, left, right, from_stride, to_stride;

    uint64_t padded() const { return left + size + right; }
};

class NdCopy final : public Operation {
public:
    NdCopy() { work.path = Path::GmToUbNd; }

    void run(const Memories& memories) const override { copy(memories, constant.value_or(0)); }
    void move_marks(const Memories& marks) const override { copy(marks, 0); }

    void find_sources(Sources& sources) const override {
        if (footprint.writes.empty()) return;
        walk<kDimensions>(0, 0, false, [&](uint64_t source, uint64_t destination, bool pads) {
            if (!pads) sources.moved(to + destination, from + source, element_bytes);
        });
    }

    Place from, to;
    uint64_t element_bytes = 0;
    std::array<Dimension, kDimensions> dimensions{};
    std::optional<uint32_t> constant;  // without one, padding repeats the nearest element

private:
    void copy(const Memories& memories, uint32_t padding) const {
        if (footprint.writes.empty()) return;
        const std::byte* first = memories.at(from.memory, from.address);
        std::byte* into = memories.at(to.memory, to.address);
        walk<kDimensions>(0, 0, false, [=, bytes = element_bytes](uint64_t source, uint64_t destination, bool pads) {
            std::memcpy(into + destination, pads ? static_cast<const void*>(&padding) : first + source, bytes);
        });
    }

    // Calls `visit` with each element's offsets on both sides, and whether it is constant padding.
    template <size_t kLeft, class Visit>
    void walk(uint64_t source, uint64_t destination, bool pads, const Visit& visit) const {
        if constexpr (kLeft == 0) {
            visit(source, destination, pads);
        } else {
            const Dimension& along = dimensions[kLeft - 1];
            for (uint64_t i = 0; i < along.padded(); ++i) {
                const uint64_t nearest = std::clamp(i, along.left, along.left + along.size - 1);
                walk<kLeft - 1>(source + (nearest - along.left) * along.from_stride, destination + i * along.to_stride,
                                pads || (constant && nearest != i), visit);
            }
        }
    }
};

}  // namespace

Decoded decode_nd_copy(const Operands& operands, const SpecialRegisters& registers) {
    const auto fields = operands.as<NdCopyOperands>();
    const uint64_t size = fields.element_bytes;
    operands.require(size == 1 || size == 2 || size == 4, "needs elements of 1, 2 or 4 bytes");
    operands.at_most(fields.left_pad, all_ones(kPadBits), "left padding");
    operands.at_most(fields.right_pad, all_ones(kPadBits), "right padding");

    auto copy = std::make_unique<NdCopy>();
    copy->bypasses_l2 = bypasses_l2(fields.gm);
    for (size_t i = 0; i < kDimensions; ++i) {
        operands.at_most(fields.sizes[i], all_ones(kSizeBits), "size in one dimension");
        if (fields.sizes[i] == 0) return copy;
        const uint64_t strides =
            registers[static_cast<SpecialRegister>(static_cast<size_t>(SpecialRegister::NdLoop0Stride) + i)];
        const uint64_t pads = i == 0 ? fields.left_pad | fields.right_pad << kPadBits
                                     : registers[SpecialRegister::NdPadCounts] >> (i - 1) * 2 * kPadBits;
        copy->dimensions[i] = {fields.sizes[i], bit_field(pads, 0, kPadBits), bit_field(pads, kPadBits, kPadBits),
                               bit_field(strides, kUbStrideBits, kGmStrideBits) * size,
                               bit_field(strides, 0, kUbStrideBits) * size};
    }
    copy->to = operands.place({Space::UB}, fields.ub, size);
    copy->from = operands.place({Space::GM}, fields.gm, 1);
    copy->element_bytes = size;
    if (fields.constant_pad != 0) copy->constant = static_cast<uint32_t>(registers[SpecialRegister::NdPadValue]);

    Region reads{copy->from.memory, copy->from.address, size}, writes{copy->to.memory, copy->to.address, size};
    uint64_t written = 1, read = 1;
    for (size_t i = 0; i < kDimensions; ++i) {
        const Dimension& along = copy->dimensions[i];
        written *= along.padded();
        read *= along.size;
        if (written > kMostElements) Operands::unsupported("N-D copies of more than 16,777,216 elements");
        reads.repeats[i] = {static_cast<uint32_t>(along.size), along.from_stride};
        writes.repeats[i] = {static_cast<uint32_t>(along.padded()), along.to_stride};
    }
    reads = simplified(reads);
    copy->footprint = {{reads}, {simplified(writes)}};
    copy->work.bytes = read * size;
    copy->work.bursts = 1;
    for (const Region::Repeat& repeat : reads.repeats) copy->work.bursts *= repeat.count;
    return copy;
}

}  // namespace davsim::isa
