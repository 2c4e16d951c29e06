// Spares the host page faults and walks of its page tables, on megabytes that are used all over.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace davsim::model {

// It is only a hint.
inline void prefer_large_pages(void* start, size_t bytes) {
    const size_t skew = reinterpret_cast<uintptr_t>(start) % getpagesize();
    madvise(static_cast<char*>(start) - skew, bytes + skew, MADV_HUGEPAGE);
}

}  // namespace davsim::model
