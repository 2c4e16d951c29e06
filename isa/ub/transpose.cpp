// Transposes of sixteen blocks within UB, and the address registers that name such blocks.
#include <cstring>

#include "isa/operation/sources.h"
#include "isa/ub/decoders.h"

namespace davsim::isa {
namespace {

constexpr Memory kUb{Space::UB};
constexpr uint64_t kBlocks = 16, kHalfBlock = kBlockBytes / 2;
constexpr uint64_t kPerRegister = std::tuple_size_v<SpecialRegisters::Addresses>;

struct Side {
    std::array<uint64_t, kBlocks> rows{};
    uint64_t stride = 0;  // in bytes, between repeats
};

// Rows have a block, but only half of one for 8-bit elements. Column c of the source fills the destination's row c,
// or for 32-bit elements its rows 2c and 2c + 1.
class Transpose final : public Operation {
public:
    Transpose(const Side& to, const Side& from, uint64_t repeats, uint64_t element_bytes)
        : to_(to), from_(from), repeats_(repeats), size_(element_bytes) {
        work.path = Path::Transpose;
        work.bytes = repeats * kBlocks * kBlockBytes;
        if (repeats == 0) return;
        add(footprint.reads, from);
        add(footprint.writes, to);
    }

    // A repeat reads everything before it writes, so it may work in place.
    void run(const Memories& memories) const override {
        std::array<std::byte, kBlocks * kBlockBytes> columns{};
        for (uint64_t repeat = 0; repeat < repeats_; ++repeat) {
            for (uint64_t row = 0; row < kBlocks; ++row) {
                const std::byte* const source = memories.at(kUb, from_.rows[row] + repeat * from_.stride);
                for (uint64_t at = 0; at < row_bytes(); at += size_)
                    std::memcpy(&columns[at * kBlocks + row * size_], source + at, size_);
            }
            for (uint64_t row = 0; row < kBlocks; ++row) {
                std::memcpy(memories.at(kUb, to_.rows[row] + repeat * to_.stride), &columns[row * row_bytes()],
                            row_bytes());
            }
        }
    }

    void move_marks(const Memories& marks) const override { run(marks); }

    void find_sources(Sources& sources) const override {
        for (uint64_t repeat = 0; repeat < repeats_; ++repeat) {
            for (uint64_t row = 0; row < kBlocks; ++row) {
                for (uint64_t at = 0; at < row_bytes(); at += size_) {
                    const uint64_t offset = at * kBlocks + row * size_;
                    sources.moved({kUb, to_.rows[offset / row_bytes()] + repeat * to_.stride + offset % row_bytes()},
                                  {kUb, from_.rows[row] + repeat * from_.stride + at}, size_);
                }
            }
        }
    }

private:
    uint64_t row_bytes() const { return size_ == 1 ? kHalfBlock : kBlockBytes; }

    void add(std::vector<Region>& regions, const Side& side) const {
        for (const uint64_t row : side.rows)
            regions.push_back(simplified({kUb, row, row_bytes(), {{{static_cast<uint32_t>(repeats_), side.stride}}}}));
    }

    Side to_, from_;
    uint64_t repeats_, size_;
};

// UB holds the addresses as 16-bit numbers of blocks.
class AddressLoad final : public Operation {
public:
    AddressLoad(uint64_t name, uint64_t address) : name_(name), address_(address) {
        work = {.path = Path::UbToAddresses, .bytes = sizeof blocks_};
        footprint.reads = {{kUb, address, sizeof blocks_}};
    }

    void run(const Memories& memories) const override {
        std::memcpy(&blocks_, memories.at(kUb, address_), sizeof blocks_);
    }
    bool learns_from_data() const override { return true; }
    void move_marks(const Memories& /*marks*/) const override {}
    void find_sources(Sources& /*sources*/) const override {}

    void report(SpecialRegisters& registers) const override {
        std::ranges::transform(blocks_, registers.addresses[name_].begin(),
                               [](uint32_t block) { return block * kBlockBytes; });
    }

private:
    uint64_t name_, address_;
    mutable std::array<uint16_t, kPerRegister> blocks_{};
};

}  // namespace

Decoded decode_square_transpose(const Operands& operands) {
    const auto side = [&](uint64_t address) {
        Side square;
        operands.place(kUb, address, kBlockBytes);
        for (uint64_t row = 0; row < kBlocks; ++row) square.rows[row] = address + row * kBlockBytes;
        return square;
    };
    const auto fields = operands.as<SquareTransposeOperands>();
    return std::make_unique<Transpose>(side(fields.to), side(fields.from), 1, sizeof(uint16_t));
}

Decoded decode_block_transpose(const Operands& operands, const SpecialRegisters& registers) {
    const auto fields = operands.as<BlockTransposeOperands>();
    const uint64_t repeats = fields.repeats, size = fields.element_bytes;
    operands.at_most(repeats, all_ones(8), "number of repeats");
    operands.require(size == 1 || size == 2 || size == 4, "needs elements of 1, 2 or 4 bytes");
    const auto side = [&](uint64_t name, uint64_t stride, uint64_t upper_half) {
        operands.at_most(name, registers.addresses.size() - 2, "first address register");
        operands.at_most(stride, all_ones(16), "stride");
        Side blocks{.stride = stride * kBlockBytes};
        // The manual has a lone repeat start one stride in.
        const uint64_t offset = (repeats == 1 ? blocks.stride : 0) + (size == 1 && upper_half != 0 ? kHalfBlock : 0);
        for (uint64_t row = 0; row < kBlocks; ++row) {
            const uint64_t address = registers.addresses[name + row / kPerRegister][row % kPerRegister];
            if (repeats > 0) blocks.rows[row] = operands.place(kUb, address, kBlockBytes).address + offset;
        }
        return blocks;
    };
    return std::make_unique<Transpose>(side(fields.to, fields.to_stride, fields.to_upper_half),
                                       side(fields.from, fields.from_stride, fields.from_upper_half), repeats, size);
}

Decoded decode_address_load(const Operands& operands, const SpecialRegisters& registers) {
    const auto fields = operands.as<LoadAddressesOperands>();
    operands.at_most(fields.name, registers.addresses.size() - 1, "address register");
    return std::make_unique<AddressLoad>(
        fields.name, operands.place(kUb, fields.ub, kBlockBytes).address + (fields.upper_half != 0 ? kHalfBlock : 0));
}

void set_addresses(const Operands& operands, SpecialRegisters& registers) {
    const auto fields = operands.as<SetAddressesOperands>();
    operands.at_most(fields.name, registers.addresses.size() - 1, "address register");
    // Libraries fill registers that they then do not use, so an address is checked only by the transpose.
    std::ranges::transform(fields.addresses, registers.addresses[fields.name].begin(), [](uint64_t address) {
        return static_cast<uint32_t>(std::min<uint64_t>(address, UINT32_MAX - kBlockBytes + 1));
    });
}

}  // namespace davsim::isa
