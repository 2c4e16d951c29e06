// Copies between GM and UB: bursts, inside two loops, with padding on the way in.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace davsim::isa {

struct Copy {
    enum class Direction { GmToUb, UbToGm };

    // `count` repeats, each this many bytes after the one before.
    struct Repeat {
        uint32_t count = 1;
        uint64_t gm_stride = 0;
        uint64_t ub_stride = 0;
    };

    struct Padding {
        uint32_t element_bytes = 1;
        uint32_t left = 0;  // in elements
        uint32_t right = 0;
        bool constant = false;  // pad with `value`, and not with the burst's first element
        uint32_t value = 0;
    };

    Direction direction = Direction::GmToUb;
    uint64_t gm = 0;
    uint64_t ub = 0;
    uint32_t burst_bytes = 0;
    Repeat bursts;
    std::array<Repeat, 2> loops;  // inner, outer
    Padding padding;

    // From the LOOP_SIZE and the two LOOP_STRIDE registers of this direction.
    void set_loops(uint64_t sizes, uint64_t inner_strides, uint64_t outer_strides);

    uint64_t burst_count() const { return uint64_t{bursts.count} * loops[0].count * loops[1].count; }
    uint64_t total_bytes() const { return burst_count() * burst_bytes; }

    // The bytes from `gm` to the end of the last burst.
    uint64_t gm_extent() const;

    // Throws Fault if an operand breaks the instruction's rules, or if the copy leaves a UB of this size.
    void check(uint64_t ub_bytes) const;

    // `gm_bytes` holds the bytes of gm_extent(). Where bursts overlap, the later one wins.
    void run(std::byte* gm_bytes, std::span<std::byte> ub_bytes) const;
};

}  // namespace davsim::isa
