// The scalar unit's caches, and the accesses that go past them.
#pragma once

#include <davsim/intrinsics/issue.h>
#include <davsim/intrinsics/simt_warp.h>

enum cache_line_t : int { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : int { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t : int { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

DAVSIM_INTRINSIC void dcci(const volatile __gm__ void* address, uint64_t lines, uint64_t /*destination*/ = 0) {
    if (davsim::in_simt_code()) {
        using davsim::isa::ThreadSync;
        return davsim::simt::sync(lines == 0 ? ThreadSync::InvalidateLine : ThreadSync::InvalidateCache,
                                  (uint64_t)address);
    }
    davsim::issue(davsim::isa::ScalarOp::InvalidateCache,
                  davsim::isa::InvalidateCacheOperands{.gm = (uint64_t)address, .whole_cache = lines});
}

// The data cache holds nothing of UB.
DAVSIM_INTRINSIC void dcci(const volatile __ubuf__ void* /*address*/, uint64_t /*lines*/,
                           uint64_t /*destination*/ = 0) {}

DAVSIM_INTRINSIC void __builtin_cce_dcci(const volatile __gm__ void* address, uint64_t lines, uint64_t destination) {
    dcci(address, lines, destination);
}

// The vendor's library declares this for SIMT code in a namespace that only its compiler makes visible.
template <typename T>
DAVSIM_INTRINSIC void asc_dcci_single(T* address) {
    dcci(address, SINGLE_CACHE_LINE);
}

DAVSIM_INTRINSIC void dci() { davsim::issue(davsim::isa::ScalarOp::DiscardCache); }
DAVSIM_INTRINSIC void dsb(mem_dsb_t memory) {
    davsim::issue(davsim::isa::ScalarOp::DataBarrier, davsim::isa::DataBarrierOperands{.memory = (uint64_t)memory});
}

// Offsets are in bytes.
DAVSIM_INTRINSIC void dc_preload(const __gm__ void* address, int64_t offset) {
    davsim::issue(davsim::isa::ScalarOp::Prefetch, davsim::isa::CacheLineOperands{.gm = (uint64_t)address + offset});
}

template <typename T>
DAVSIM_INTRINSIC std::remove_cv_t<T> ld_dev(__gm__ T* address, int16_t offset) {
    const auto* const place = (const volatile __gm__ T*)((const volatile __gm__ char*)address + offset);
    davsim::issue(davsim::isa::ScalarOp::BypassCache, davsim::isa::CacheLineOperands{.gm = (uint64_t)place});
    return *place;
}

template <typename T>
DAVSIM_INTRINSIC void st_dev(std::remove_cv_t<T> value, __gm__ T* address, int16_t offset) {
    auto* const place = (volatile __gm__ T*)((volatile __gm__ char*)address + offset);
    davsim::issue(davsim::isa::ScalarOp::BypassCache, davsim::isa::CacheLineOperands{.gm = (uint64_t)place});
    *place = value;
}

// Fetching instructions takes no time here, so a preload of them is always done.
DAVSIM_INTRINSIC void preload(const void* /*address*/, int64_t /*length*/ = 0) {}
DAVSIM_INTRINSIC int64_t get_icache_prl_st() { return 0; }
