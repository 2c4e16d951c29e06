// Packs an access into eight bytes, so that the race check can keep one for each element of an array.
#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "model/observers/checks/sync/conflict.h"

namespace davsim::model {

struct PackedAccess {
    uint32_t series = 0;  // 0 for none
    Epoch epoch = 0;

    bool operator==(const PackedAccess&) const = default;
};

struct KeptAccess : Conflict::Access {
    uint32_t series = 0;

    PackedAccess packed() const { return {series, epoch}; }
};

// The accesses that one line makes in a loop form a *series*: they differ only in their epochs. So do the clocks that
// they release to whoever polls their bytes, in which each pipe either stands still or keeps step.
class AccessTable {
public:
    explicit AccessTable(uint32_t cores) : latest_(size_t{cores} * Agent::kPerCore) {}

    // Only a write may release a clock.
    KeptAccess keep(const Conflict::Access& access, const VectorClock* released = nullptr);
    // The same access, which may be none, as it releases another clock.
    KeptAccess with_release(const KeptAccess& access, const VectorClock& released);

    KeptAccess unpack(PackedAccess packed) const {
        const Conflict::Access& first = series_[packed.series].first;
        return {{first.site, packed.epoch, first.agent, first.kind}, packed.series};
    }
    std::optional<VectorClock> released_by(const KeptAccess& access) const;

    // Frees the series that `for_each_in_use(visit)` does not come to, once enough are new to be worth that walk.
    template <typename ForEach>
    void collect_garbage(ForEach for_each_in_use) {
        if (added_ < next_collection_) return;
        std::vector<bool> in_use(series_.size());
        size_t visits = 0;
        for_each_in_use([&](PackedAccess access) {
            in_use[access.series] = true;
            ++visits;
        });
        sweep(std::move(in_use), visits);
    }

    size_t size() const { return series_.size() - free_.size(); }

private:
    static constexpr size_t kLeastToCollect = 1 << 16;

    struct Release {
        VectorClock first;
        std::optional<VectorClock::Slots> keep_step = {};  // known from the second access on
    };

    struct Series {
        Conflict::Access first;
        std::unique_ptr<Release> release;

        bool takes_in(const Conflict::Access& access, const VectorClock* released);
    };

    // A line's latest series of each kind of access, and then of writes that release a clock.
    using Latest = std::array<uint32_t, 5>;

    uint32_t add(const Conflict::Access& first, const VectorClock* released);
    void sweep(std::vector<bool> in_use, size_t visits);

    std::vector<Series> series_{1};
    std::vector<uint32_t> free_;
    std::vector<boost::container::flat_map<const isa::Site*, Latest>> latest_;  // by agent
    size_t added_ = 0, next_collection_ = kLeastToCollect;
};

}  // namespace davsim::model
