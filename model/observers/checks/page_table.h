// State for each page of GM and UB, for accesses that are too many and too scattered to be kept by range.
#pragma once

#include <algorithm>

#include "model/base/containers/sparse_array.h"
#include "model/observers/checks/memory_id.h"

namespace davsim::model {

// No two allocations share a page, since their margins are wider.
inline constexpr uint64_t kPageBytes = 4096;

// Where a memory starts in one space that holds them all. A *place* is this plus an address.
inline uint64_t base_of(MemoryId memory) {
    return memory.is_gm() ? 0 : uint64_t{1} << 60 | uint64_t{memory.index} << 32;
}

// Calls `visit(place, bytes)` for each piece that lies within one page.
template <typename Visit>
void for_each_piece(uint64_t place, uint64_t bytes, Visit visit) {
    do {
        const uint64_t piece = std::min(bytes, kPageBytes - place % kPageBytes);
        visit(place, piece);
        place += piece;
        bytes -= piece;
    } while (bytes > 0);
}

// Each page starts as Page{}, and never moves.
template <typename Page>
class PageTable {
public:
    Page& at(uint64_t place) { return pages_[place / kPageBytes]; }

private:
    SparseArray<Page, 256> pages_;
};

}  // namespace davsim::model
