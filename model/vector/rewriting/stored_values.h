// Which stores of a vector function that is being written still hold which bytes of UB.
#pragma once

#include <algorithm>
#include <map>

#include "isa/vector/table/table.h"
#include "model/vector/compiler/listing.h"

namespace davsim::model {

// The bytes of UB that a load or a store needs.
struct Reach {
    static Reach of(const isa::VectorInstruction& access, double active_share) {
        const isa::VectorFootprint runs = isa::footprint(access);
        if (runs.count == 0) return {access.address, UINT32_MAX};
        const uint64_t bytes = runs.extent();
        return {runs.address, runs.address + std::max<uint64_t>(1, static_cast<double>(bytes) * active_share)};
    }

    uint64_t begin, end;
};

// Whether the load gives back the register that the store was given.
inline bool undoes(const isa::VectorInstruction& load, const isa::VectorInstruction& store) {
    using enum isa::LoadDistribution;
    constexpr std::array kLaneByLane{Normal, UnpackB8, UnpackB16, UnpackB32, Unpack4B8};
    return load.op == isa::VectorOp::Vlds && store.op == isa::VectorOp::Vsts && load.address == store.address &&
           std::ranges::count(kLaneByLane, isa::LoadDistribution{load.variant}) > 0 &&
           isa::footprint(load).bytes == isa::footprint(store).bytes;
}

template <typename Store>
class StoredValues {
public:
    struct Entry {
        Reach reach;
        Store store;
    };

    // It takes the place of the stores that it covers.
    void add(Reach reach, Store store) {
        for (auto old = entries_.lower_bound(reach.begin); old != entries_.end() && old->first < reach.end;)
            old = old->second.reach.end <= reach.end ? entries_.erase(old) : std::next(old);
        entries_.insert_or_assign(reach.begin, Entry{reach, store});
        widest_ = std::max(widest_, reach.end - reach.begin);
    }

    // Null if none starts there.
    const Store* at(uint64_t address) const {
        const auto found = entries_.find(address);
        return found != entries_.end() ? &found->second.store : nullptr;
    }

    std::vector<Entry> within(Reach reach) const {
        std::vector<Entry> found;
        for (auto entry = entries_.lower_bound(reach.begin - std::min(reach.begin, widest_));
             entry != entries_.end() && entry->first < reach.end; ++entry) {
            if (entry->second.reach.end > reach.begin) found.push_back(entry->second);
        }
        return found;
    }

private:
    std::map<uint64_t, Entry> entries_;
    uint64_t widest_ = 0;
};

}  // namespace davsim::model
