// Scattered loads from a large allocation that nothing has written in this launch. Their cells would each miss the
// host's cache, and reads cannot race with one another. So they are only listed, until something writes to it.
#pragma once

#include <deque>

#include "model/base/chip/global_memory.h"
#include "model/observers/checks/sync/thread_order.h"

namespace davsim::model {

class GatherLog {
public:
    static bool suits(const GlobalMemory::Allocation& allocation) {
        constexpr uint64_t kLeastBytes = 1 << 20;
        return allocation.size >= kLeastBytes && allocation.size <= UINT32_MAX;
    }

    explicit GatherLog(const GlobalMemory::Allocation& allocation)
        : address_(allocation.address), most_bytes_(2 * allocation.size) {}

    // It grows no larger than the cells would be.
    bool has_room() const { return words_.size() * sizeof(uint32_t) < most_bytes_; }

    void add(ThreadAccess first_lane, const WarpInstruction& load) {
        for (const uint32_t word : {first_lane, load.lanes, uint32_t{load.bytes}}) words_.push_back(word);
        for_each_lane(load.lanes, [&](uint32_t lane) { words_.push_back(load.addresses[lane] - address_); });
    }

    // Calls `visit(access, address, bytes)` for each lane, in order.
    template <typename Visit>
    void for_each(Visit visit) const {
        for (auto word = words_.begin(); word != words_.end();) {
            const uint32_t first_lane = *word++, lanes = *word++, bytes = *word++;
            for_each_lane(lanes, [&](uint32_t lane) { visit(first_lane + lane, address_ + *word++, bytes); });
        }
    }

private:
    uint64_t address_, most_bytes_;
    std::deque<uint32_t> words_;
};

}  // namespace davsim::model
