#include "model/hardware/memory/l2_cache.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace davsim::model {

void L2Cache::reset(const GmSettings& settings) {
    settings_ = settings;
    capacity_ = settings.l2_bytes / settings.sector_bytes / settings.sectors_per_line;
    lines_.clear();
    lines_.reserve(capacity_);
    oldest_ = 0;
    ways_.clear();
    recent_page_ = {UINT64_MAX, nullptr};
}

uint32_t* L2Cache::ways_of(uint64_t page) {
    if (page != recent_page_.first) recent_page_ = {page, ways_[page].data()};
    return recent_page_.second;
}

GmTraffic L2Cache::serve(const isa::Operation& operation) {
    return gm_traffic(operation, settings_, [&](Sectors run, GmTraffic& traffic) {
        serve(run, operation.bypasses_l2 || capacity_ == 0, traffic);
    });
}

GmTraffic L2Cache::serve(std::span<const uint64_t> pieces, uint64_t piece_bytes, bool written) {
    // Scattered pieces miss the host's caches twice each, and asking for all first lets those misses overlap.
    std::array<const uint32_t*, 32> ways;
    const size_t ahead = pieces.size() > 2 ? std::min(pieces.size(), ways.size()) : 0;
    const uint64_t line_bytes = settings_.sector_bytes * settings_.sectors_per_line;
    for (size_t at = 0; at < ahead; ++at) {
        const uint64_t number = pieces[at] * piece_bytes / line_bytes;
        ways[at] = ways_of(number / kPageLines) + number % kPageLines;
        __builtin_prefetch(ways[at]);
    }
    for (size_t at = 0; at < ahead; ++at) __builtin_prefetch(lines_.data() + *ways[at]);

    GmTraffic traffic{.bytes = pieces.size() * piece_bytes};
    for (const uint64_t piece : pieces) {
        const uint64_t first = piece * piece_bytes / settings_.sector_bytes;
        const uint64_t last = ((piece + 1) * piece_bytes - 1) / settings_.sector_bytes;
        serve({first, last + 1, 1, written}, capacity_ == 0, traffic);
    }
    return traffic;
}

void L2Cache::serve(Sectors run, bool bypasses, GmTraffic& traffic) {
    const uint64_t per_line = settings_.sectors_per_line;
    uint64_t misses = 0, read = 0, written = 0;  // the last two count sectors
    uint64_t number = run.first / per_line, skipped = run.first % per_line;
    for (uint64_t left = run.end - run.first; left > 0; skipped = 0, ++number) {
        const uint64_t count = std::min(left, per_line - skipped);
        const auto wanted = static_cast<uint8_t>(((1U << count) - 1) << skipped);
        left -= count;

        uint32_t& way = ways_of(number / kPageLines)[number % kPageLines];
        if (way >= lines_.size() || lines_[way].number != number) {
            if (bypasses) {
                ++misses;
                (run.written ? written : read) += count;
                continue;
            }
            if (lines_.size() < capacity_) {
                way = lines_.size();
                lines_.push_back({number});
            } else {
                way = oldest_;
                if (++oldest_ == capacity_) oldest_ = 0;
                written += std::popcount(std::exchange(lines_[way], {number}).written);
            }
        }
        Line& line = lines_[way];
        if (run.written) {
            line.written |= wanted;
        } else if (const uint8_t absent = wanted & ~line.present; absent != 0) {
            ++misses;
            read += std::popcount(absent);
        }
        line.present |= wanted;
    }
    traffic.misses += misses;
    traffic.hbm_read_bytes += read * settings_.sector_bytes;
    traffic.hbm_written_bytes += written * settings_.sector_bytes;
}

}  // namespace davsim::model
