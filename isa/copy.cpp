#include "isa/copy.h"

#include <fmt/format.h>

#include <cstring>

#include "davsim/encoding.h"
#include "isa/fault.h"

namespace davsim::isa {
namespace {

// The widths of the instruction's fields.
constexpr uint64_t kMostBursts = (1 << 12) - 1;
constexpr uint64_t kMostUbSpan = (1 << 21) - 1;
constexpr uint64_t kMostGmStride = (uint64_t{1} << 40) - 1;

constexpr uint64_t whole_blocks(uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

bool loads(const Copy& copy) { return copy.direction == Copy::Direction::GmToUb; }

// Compact bursts follow one another in UB with no gaps, and are padded once, as a whole.
bool compact(const Copy& copy) {
    return copy.bursts.ub_stride == copy.burst_bytes && copy.padding.left == 0 && copy.padding.right == 0;
}

uint64_t padded_burst(const Copy& copy) {
    return whole_blocks(copy.burst_bytes + (copy.padding.left + copy.padding.right) * copy.padding.element_bytes);
}

uint64_t ub_extent(const Copy& copy) {
    uint64_t extent = (copy.bursts.count - 1) * copy.bursts.ub_stride + copy.burst_bytes;
    if (loads(copy)) extent = compact(copy) ? whole_blocks(extent) : extent - copy.burst_bytes + padded_burst(copy);
    for (const Copy::Repeat& loop : copy.loops) extent += (loop.count - 1) * loop.ub_stride;
    return extent;
}

void require_at_most(uint64_t value, uint64_t most, const char* what) {
    if (value > most) {
        throw Fault(FaultKind::IllegalInstruction,
                    fmt::format("the copy's {} is {}, and the instruction allows at most {}", what, value, most));
    }
}

void require_aligned(uint64_t value, const char* what) {
    if (value % kBlockBytes != 0) {
        throw Fault(FaultKind::Misaligned,
                    fmt::format("the copy's {} is {:#x}, which is not a multiple of {}", what, value, kBlockBytes));
    }
}

// Fills [from, to) of a row that starts on an element.
void pad(const Copy::Padding& padding, const std::byte* burst, uint32_t burst_bytes, std::byte* row, uint64_t from,
         uint64_t to) {
    std::array<std::byte, sizeof(uint64_t)> element{};
    if (padding.constant) {
        std::memcpy(element.data(), &padding.value, sizeof padding.value);
    } else {
        std::memcpy(element.data(), burst, std::min(padding.element_bytes, burst_bytes));
    }
    for (uint64_t at = from; at < to; ++at) row[at] = element[at % padding.element_bytes];
}

void load_bursts(const Copy& copy, const std::byte* gm, std::byte* ub) {
    const uint64_t left = copy.padding.left * copy.padding.element_bytes;
    for (uint32_t index = 0; index < copy.bursts.count; ++index) {
        const std::byte* burst = gm + index * copy.bursts.gm_stride;
        std::byte* row = ub + index * copy.bursts.ub_stride;
        std::memcpy(row + left, burst, copy.burst_bytes);
        if (!compact(copy)) {
            pad(copy.padding, burst, copy.burst_bytes, row, 0, left);
            pad(copy.padding, burst, copy.burst_bytes, row, left + copy.burst_bytes, padded_burst(copy));
        }
    }
    if (compact(copy)) {
        const uint64_t end = uint64_t{copy.bursts.count} * copy.burst_bytes;
        pad(copy.padding, gm, copy.burst_bytes, ub, end, whole_blocks(end));
    }
}

void store_bursts(const Copy& copy, std::byte* gm, const std::byte* ub) {
    for (uint32_t index = 0; index < copy.bursts.count; ++index) {
        std::memcpy(gm + index * copy.bursts.gm_stride, ub + index * copy.bursts.ub_stride, copy.burst_bytes);
    }
}

}  // namespace

void Copy::set_loops(uint64_t sizes, uint64_t inner_strides, uint64_t outer_strides) {
    const auto repeat = [](uint64_t count, uint64_t strides) {
        return Repeat{static_cast<uint32_t>(count & kMostUbSpan), strides & kMostGmStride, strides >> 40 & kMostUbSpan};
    };
    loops = {repeat(sizes, inner_strides), repeat(sizes >> 21, outer_strides)};
}

uint64_t Copy::gm_extent() const {
    if (total_bytes() == 0) return 0;
    uint64_t extent = (bursts.count - 1) * bursts.gm_stride + burst_bytes;
    for (const Repeat& loop : loops) extent += (loop.count - 1) * loop.gm_stride;
    return extent;
}

void Copy::check(uint64_t ub_bytes) const {
    require_at_most(bursts.count, kMostBursts, "number of bursts");
    require_at_most(burst_bytes, kMostUbSpan, "burst length");
    if (burst_count() == 0 || burst_bytes == 0) return;

    require_at_most(padding.element_bytes, sizeof(uint64_t), "element size");
    require_at_most(padding.left * padding.element_bytes, kBlockBytes, "left padding in bytes");
    require_at_most(padding.right * padding.element_bytes, kBlockBytes, "right padding in bytes");
    require_aligned(ub, "UB address");
    if (bursts.count > 1) {
        require_at_most(bursts.gm_stride, kMostGmStride, "GM stride");
        if (!compact(*this)) require_aligned(bursts.ub_stride, "UB stride");
    }
    for (const Repeat& loop : loops) {
        if (loop.count > 1) require_aligned(loop.ub_stride, "UB loop stride");
    }

    const uint64_t extent = ub_extent(*this);
    if (ub > ub_bytes || extent > ub_bytes - ub) {
        throw Fault(FaultKind::OutOfBounds, fmt::format("the copy {} {} bytes of UB from {:#x}, but UB ends at {:#x}",
                                                        loads(*this) ? "writes" : "reads", extent, ub, ub_bytes));
    }
}

void Copy::run(std::byte* gm_bytes, std::span<std::byte> ub_bytes) const {
    if (total_bytes() == 0) return;
    const auto& [inner, outer] = loops;
    for (uint32_t j = 0; j < outer.count; ++j) {
        for (uint32_t i = 0; i < inner.count; ++i) {
            std::byte* gm_start = gm_bytes + j * outer.gm_stride + i * inner.gm_stride;
            std::byte* ub_start = ub_bytes.data() + ub + j * outer.ub_stride + i * inner.ub_stride;
            if (loads(*this)) {
                load_bursts(*this, gm_start, ub_start);
            } else {
                store_bursts(*this, gm_start, ub_start);
            }
        }
    }
}

}  // namespace davsim::isa
