// What the flows of all instructions are written with: patterns of lanes, and their selection by a mask.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "isa/vector/flows/flows.h"

namespace davsim::isa {

constexpr Elements packed(Port port, uint32_t bytes, uint32_t offset = 0) { return {port, offset, bytes, bytes}; }
constexpr Elements repeated(Port port, uint32_t bytes, uint32_t offset = 0) { return {port, offset, bytes, 0}; }
constexpr Elements alternate(Port port, uint32_t bytes, uint32_t offset) { return {port, offset, bytes, 2 * bytes}; }
constexpr Elements mask_bits(uint32_t lane, uint32_t offset = 0) { return {Port::Mask, offset, 1, lane}; }

class FlowBuilder {
protected:
    FlowBuilder(const Call& call, bool any_mask, Flows& flows) : call_(call), flows_(flows), any_mask_(any_mask) {}

    void add(Elements to, Elements from, uint32_t count, Flow::Kind kind = Flow::Kind::Move) {
        if (count == 0 || to.bytes == 0) return;
        if (kind != Flow::Kind::Mix && to.stride == to.bytes && from.stride == from.bytes) {
            to.bytes = from.bytes = to.bytes * count;
            count = 1;
        }
        flows_.list.push_back({to, from, count, kind});
    }
    void copy(Port to, uint32_t to_offset, Port from, uint32_t from_offset, uint32_t bytes) {
        add(packed(to, bytes, to_offset), packed(from, bytes, from_offset), 1);
    }

    // How many bytes of UB there are from this offset on, up to `most`.
    uint32_t room(uint64_t offset, uint32_t most) const {
        const uint64_t size = call_.ub.size() - flows_.base;
        return std::min<uint64_t>(most, size - std::min(size, offset));
    }

    bool is_set(Elements bits, uint32_t lane) const { return call_.mask->bytes[bits.at(lane)] != std::byte{0}; }

    // Whether lanes that lie like these are active all over the register.
    bool is_full(Elements bits) {
        if (!has_folded_) {
            uint64_t all = UINT64_MAX;
            for (uint32_t i = 0; i < kRegisterBytes; i += sizeof(all)) {
                uint64_t word = 0;
                std::memcpy(&word, call_.mask->bytes + i, sizeof(word));
                all &= word;
            }
            std::memcpy(folded_, &all, sizeof(all));
            has_folded_ = true;
        }
        for (uint32_t i = bits.offset & (bits.stride - 1); i < sizeof(folded_); i += bits.stride) {
            if (folded_[i] == 0) return false;
        }
        return true;
    }

    // Adds the lanes of a flow whose mask bit is `wanted`, as evenly spaced runs.
    void add_where(bool wanted, Elements bits, Elements to, Elements from, uint32_t lanes, Flow::Kind kind) {
        if (any_mask_) return add(to, from, lanes, kind);
        flows_.steering |= bit_of(Port::Mask);
        if (is_full(bits)) return add(to, from, wanted ? lanes : 0, kind);
        const auto next = [&](uint32_t lane) {
            while (lane < lanes && is_set(bits, lane) != wanted) ++lane;
            return lane;
        };
        for (uint32_t first = next(0); first < lanes;) {
            uint32_t lane = next(first + 1), count = 1;
            const uint32_t step = lane - first;
            for (; lane < lanes && lane == first + count * step; lane = next(lane + 1)) ++count;
            add({to.port, to.at(first), to.bytes, to.stride * step},
                {from.port, from.at(first), from.bytes, from.stride * step}, count, kind);
            first = lane;
        }
    }

    // Moves one element that an index chose, as part of the previous flow if it continues that.
    void add_indexed(Elements to, Elements from) {
        if (!flows_.list.empty()) {
            Flow& last = flows_.list.back();
            if (last.count == 1 && from.offset >= last.from.offset) {
                last.to.stride = to.offset - last.to.offset;
                last.from.stride = from.offset - last.from.offset;
            }
            if (last.to.at(last.count) == to.offset && last.from.at(last.count) == from.offset) {
                ++last.count;
                return;
            }
        }
        flows_.list.push_back({to, from, 1, Flow::Kind::Move});
    }

    const Call& call_;
    Flows& flows_;
    const bool any_mask_;

private:
    bool has_folded_ = false;
    uint8_t folded_[8] = {};  // the AND of the mask's groups of 8 bits
};

}  // namespace davsim::isa
