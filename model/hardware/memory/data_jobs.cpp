#include "model/hardware/memory/data_jobs.h"

#include <algorithm>
#include <numeric>

namespace davsim::model {
namespace {

uint32_t cluster_of(const DataJob& job) {
    const auto* copy = std::get_if<OperationJob>(&job);
    return copy != nullptr ? copy->cluster : std::get<VectorJob>(job).state.cluster;
}

// Bytes of GM between `first` and `end`. If it has a pitch, they lie within `width` bytes of each of its multiples.
struct GmUse {
    GmUse(const isa::Region& region, uint32_t user, bool written)
        : first(region.address), end(first + region.extent()), width(end - first), cluster(user), writes(written) {
        // The shortest stride is the pitch, and any that is no multiple of it widens the run.
        for (const isa::Region::Repeat& repeat : region.repeats) {
            if (repeat.count > 1 && repeat.stride > region.bytes && (pitch == 0 || repeat.stride < pitch))
                pitch = repeat.stride;
        }
        if (pitch == 0) return;
        width = region.bytes;
        for (const isa::Region::Repeat& repeat : region.repeats)
            width += repeat.stride % pitch == 0 ? 0 : (repeat.count - 1) * repeat.stride;
    }

    uint64_t first, end, width, pitch = 0;
    uint32_t cluster;
    bool writes;
};

// Tiles side by side in one matrix have other columns.
bool may_share_bytes(const GmUse& earlier, const GmUse& later) {
    const uint64_t pitch = std::max(earlier.pitch, later.pitch);
    if (pitch == 0 || (earlier.pitch != later.pitch && std::min(earlier.pitch, later.pitch) != 0)) return true;
    const uint64_t column = (later.first - earlier.first) % pitch;
    return column < earlier.width || column + later.width > pitch;
}

// For each cluster, the first of those that it must keep its order with.
std::vector<uint32_t> leaders_of(std::vector<GmUse> uses, uint32_t clusters) {
    // Past so many comparisons for each use, keeping all in order is cheaper than finding out.
    constexpr size_t kMostComparisons = 256;
    std::vector<uint32_t> leaders(clusters);
    std::iota(leaders.begin(), leaders.end(), 0);
    std::ranges::sort(uses, {}, &GmUse::first);
    std::vector<GmUse> reads, writes;  // that may reach the next one
    size_t comparisons = 0;
    const auto meet = [&](std::vector<GmUse>& open, const GmUse& use) {
        comparisons += open.size();
        std::erase_if(open, [&](const GmUse& each) { return each.end <= use.first; });
        for (const GmUse& other : open) {
            const uint32_t one = leaders[use.cluster], another = leaders[other.cluster];
            if (one != another && may_share_bytes(other, use))
                std::ranges::replace(leaders, std::max(one, another), std::min(one, another));
        }
    };
    for (const GmUse& use : uses) {
        meet(writes, use);
        if (use.writes) meet(reads, use);
        (use.writes ? writes : reads).push_back(use);
        if (comparisons > kMostComparisons * uses.size()) return std::vector<uint32_t>(clusters);
    }
    return leaders;
}

}  // namespace

std::vector<Strand> strands_of(std::span<const DataJob> jobs) {
    uint32_t clusters = 0;
    std::vector<GmUse> uses;
    for (const DataJob& job : jobs) {
        clusters = std::max(clusters, cluster_of(job) + 1);
        const auto* copy = std::get_if<OperationJob>(&job);
        if (copy == nullptr) continue;
        copy->operation->footprint.for_each_in(isa::Space::GM, [&](const isa::Region& region, bool written) {
            uses.emplace_back(region, copy->cluster, written);
        });
    }
    const std::vector<uint32_t> leaders = leaders_of(std::move(uses), clusters);
    std::vector<Strand> strands(clusters);
    for (const DataJob& job : jobs) strands[leaders[cluster_of(job)]].push_back(&job);
    std::erase_if(strands, [](const Strand& strand) { return strand.empty(); });
    std::ranges::sort(strands, std::greater(), &Strand::size);
    return strands;
}

}  // namespace davsim::model
