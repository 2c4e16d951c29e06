// The memory that `davsim run` shares with davsim-case: a header, its regions, its links, and the regions' bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "davsim/threads.h"

namespace davsim::cases {

enum class Role : uint8_t {
    Parameter,  // the bytes of an argument, in the kernel's order; all others are in GM
    Written,
    Unwritten,  // has contents, which the checks count as never written
    Workspace,  // has none
};

// Once GM is allocated, an address in region `target` goes at `offset` in region `holder`.
struct Link {
    uint64_t holder, offset, target;
    uint64_t target_offset = 0;
};

struct Image {
    struct Region {
        uint64_t at, bytes;
        Role role;
        bool read_back;
    };

    isa::LaunchShape shape;  // with no blocks, nothing is launched
    uint64_t region_count, link_count;
    bool completed;  // set by davsim-case when the outputs are back

    std::span<Region> regions() { return {reinterpret_cast<Region*>(this + 1), region_count}; }
    std::span<Link> links() { return {reinterpret_cast<Link*>(regions().data() + region_count), link_count}; }
    std::span<std::byte> bytes_of(const Region& region) {
        return {reinterpret_cast<std::byte*>(this) + region.at, region.bytes};
    }
};

}  // namespace davsim::cases
