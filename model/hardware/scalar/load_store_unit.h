// Scalar loads and stores, with the data cache and the store buffer that decide their time.
#pragma once

#include <optional>

#include "model/hardware/common/local_memory.h"
#include "model/hardware/memory/bus_interface.h"
#include "model/hardware/scalar/data_cache.h"
#include "model/hardware/scalar/vector_front_end.h"

namespace davsim::model {

// One end of a scalar access.
struct ScalarAddress {
    isa::Space space;
    uint64_t address;
    bool auto_synchronised = false;  // it first waits for the queued work that it conflicts with
};

class LoadStoreUnit {
public:
    LoadStoreUnit(IssueStage& issue, MemoryAccess& memory, VectorFrontEnd& vector, const LocalMemory& local);

    // These throw isa::Fault.
    void move(ScalarAddress to, ScalarAddress from, uint64_t bytes);
    void fill(ScalarAddress to, std::byte value, uint64_t bytes);
    void* atomic(ScalarAddress at, uint64_t bytes);
    // Of any memory of the core, in no time.
    std::span<const std::byte> inspect(ScalarAddress at, uint64_t bytes);

    // The next read, a scalar one or a copy, is one with which the program waits for another core.
    void poll() { polling_ = true; }
    bool take_poll() { return std::exchange(polling_, false); }
    // Whether a load has hit the cache since the last call, which lets no time pass for other cores.
    bool take_cache_hit() { return std::exchange(hit_cache_, false); }

    // The instructions for the data cache. Without an address, a flush is of all of it.
    void flush(std::optional<uint64_t> address);
    void discard();
    void bypass(uint64_t address) { uncached_address_ = address; }
    void prefetch(uint64_t address) { cache_.load(address, 1); }
    void data_barrier();
    void wait_for_stores();

private:
    std::byte* reach(ScalarAddress at, uint64_t bytes, AccessKind kind, std::span<const std::byte> stored = {});
    bool is_local(ScalarAddress at, uint64_t bytes) const;
    void check(ScalarAddress at, uint64_t bytes, AccessKind kind) const;
    void spend_on_chip(AccessKind kind);
    void spend_in_gm(const ScalarAccess& access, AccessKind part);
    void spend_on_misses(uint64_t misses);

    IssueStage& issue_;
    MemoryAccess& memory_;
    VectorFrontEnd& vector_;
    const LocalMemory& local_;
    const ScalarSettings& settings_;

    DataCache cache_;
    uint64_t uncached_address_ = 0;            // of the next access that goes past the cache
    const isa::Site* missing_site_ = nullptr;  // of the last load that missed it
    uint64_t pushes_at_miss_ = 0;
    uint32_t spare_misses_ = 0;  // how many more can overlap that one
    uint64_t stored_line_ = 0;
    Cycles stores_done_ = 0;
    bool hit_cache_ = false;
    bool polling_ = false;
};

}  // namespace davsim::model
