#include "model/observers/tracing/ub_events.h"

#include <algorithm>
#include <map>
#include <utility>

namespace davsim::model {
namespace {

using Run = VectorAccesses::Run;

constexpr uint8_t kLoads = isa::kVectorLoad | isa::kScalarLoad, kStores = isa::kVectorStore | isa::kScalarStore;

void join(std::vector<Run>& runs) {
    std::ranges::sort(runs, [](const Run& a, const Run& b) {
        return a.site == b.site ? a.address < b.address : std::less()(a.site, b.site);
    });
    size_t count = 0;
    for (const Run& run : runs) {
        Run* const last = count == 0 ? nullptr : &runs[count - 1];
        if (last != nullptr && last->site == run.site && run.address <= last->address + last->bytes) {
            last->bytes = std::max(last->bytes, run.address + run.bytes - last->address);
        } else {
            runs[count++] = run;
        }
    }
    runs.resize(count);
}

std::vector<Run> runs_of(std::span<const UbEvent> events, uint8_t accesses) {
    std::vector<Run> runs;
    size_t limit = 4096;  // joining on the way keeps long loops from filling memory
    for (const UbEvent& event : events) {
        if ((event.access & accesses) == 0) continue;
        for (const ByteRange range : event.ranges) runs.push_back({event.base + range.offset, range.bytes, event.site});
        if (runs.size() < limit) continue;
        join(runs);
        limit = std::max(limit, 2 * runs.size());
    }
    join(runs);
    return runs;
}

bool overlap(std::vector<Run> a, std::vector<Run> b) {
    std::ranges::sort(a, {}, &Run::address);
    std::ranges::sort(b, {}, &Run::address);
    for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
        if (x->address + x->bytes <= y->address) {
            ++x;
        } else if (y->address + y->bytes <= x->address) {
            ++y;
        } else {
            return true;
        }
    }
    return false;
}

class HazardFinder {
public:
    explicit HazardFinder(std::span<const UbEvent> events) : events_(events) {}

    std::vector<VectorAccesses::Hazard> find() {
        for (size_t now = 0; now < events_.size(); ++now) {
            const UbEvent& event = events_[now];
            if (event.access == 0) order(event.barrier, now);
            for (const ByteRange range : event.ranges) {
                const uint32_t begin = event.base + range.offset, end = begin + range.bytes;
                (event.access & kStores) != 0 ? store(begin, end, now) : load(begin, end, now);
            }
        }
        return std::move(hazards_);
    }

private:
    struct Stored {
        uint32_t begin;
        size_t event;
    };
    struct Seen {
        size_t hazard;
        size_t latest_load;
    };

    // Stores of this class before the event that is returned are ordered before loads of that class.
    size_t& ordered_until(uint8_t store, uint8_t load) {
        return ordered_until_[store == isa::kScalarStore][load == isa::kScalarLoad];
    }

    void order(isa::Barrier barrier, size_t now) {
        for (const uint8_t store : {isa::kVectorStore, isa::kScalarStore}) {
            for (const uint8_t load : {isa::kVectorLoad, isa::kScalarLoad}) {
                if ((barrier.earlier & store) != 0 && (barrier.later & load) != 0) ordered_until(store, load) = now;
            }
        }
    }

    void store(uint32_t begin, uint32_t end, size_t now) {
        auto next = stored_.upper_bound(begin);
        if (next != stored_.end() && next->second.begin < begin) stored_.emplace_hint(next, begin, next->second);
        while (next != stored_.end() && next->first <= end) next = stored_.erase(next);
        if (next != stored_.end()) next->second.begin = std::max(next->second.begin, end);
        stored_.emplace_hint(next, end, Stored{begin, now});
    }

    void load(uint32_t begin, uint32_t end, size_t now) {
        const UbEvent& load = events_[now];
        for (auto piece = stored_.upper_bound(begin); piece != stored_.end() && piece->second.begin < end; ++piece) {
            const UbEvent& store = events_[piece->second.event];
            if (store.access == isa::kScalarStore && load.access == isa::kScalarLoad) continue;
            if (piece->second.event < ordered_until(store.access, load.access)) continue;
            const uint32_t address = std::max(begin, piece->second.begin),
                           bytes = std::min(end, piece->first) - address;
            const auto [entry, is_new] = seen_.try_emplace({store.site, load.site}, Seen{hazards_.size(), now});
            if (is_new) hazards_.push_back({store.site, load.site, {store.access, load.access}, address, 0, 1});
            VectorAccesses::Hazard& hazard = hazards_[entry->second.hazard];
            if (std::exchange(entry->second.latest_load, now) != now) ++hazard.count;
            if (hazard.count == 1 && hazard.address + hazard.bytes == address) hazard.bytes += bytes;
        }
    }

    std::span<const UbEvent> events_;
    std::map<uint32_t, Stored> stored_;  // the latest store to each byte, as disjoint pieces by their ends
    size_t ordered_until_[2][2] = {};
    std::map<std::pair<const isa::Site*, const isa::Site*>, Seen> seen_;
    std::vector<VectorAccesses::Hazard> hazards_;
};

}  // namespace

VectorAccesses accesses_of(std::span<const UbEvent> events) {
    VectorAccesses accesses;
    accesses.reads = runs_of(events, kLoads);
    accesses.writes = runs_of(events, kStores);
    if (overlap(accesses.reads, accesses.writes)) accesses.hazards = HazardFinder(events).find();
    return accesses;
}

}  // namespace davsim::model
