#include "model/hardware/memory/l2_cache.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "model/base/chip/large_pages.h"

namespace davsim::model {

void L2Cache::reset(const GmSettings& settings, Leftovers leftovers) {
    settings_ = settings;
    leftovers_ = leftovers;
    capacity_ = settings.l2_bytes / settings.sector_bytes / settings.sectors_per_line;
    lines_.clear();
    lines_.reserve(capacity_);
    prefer_large_pages(lines_.data(), capacity_ * sizeof(Line));
    held_ = fills_ = 0;
    hash_.seed();
    for (size_t turn = 0; turn < draws_.size(); ++turn) draw();
    ways_.clear();
}

void L2Cache::begin_serving() {
    ++fills_;
    recent_page_ = {kNoLine, nullptr};
}

uint32_t* L2Cache::ways_of(uint64_t page) {
    if (page != recent_page_.first) recent_page_ = {page, ways_[page].data()};
    return recent_page_.second;
}

GmTraffic L2Cache::serve(const isa::Operation& operation) {
    begin_serving();
    return gm_traffic(operation, settings_, [&](Sectors run, GmTraffic& traffic) {
        serve(run, operation.bypasses_l2 || capacity_ == 0, traffic);
    });
}

GmTraffic L2Cache::serve(std::span<const uint64_t> pieces, uint64_t piece_bytes, bool written) {
    begin_serving();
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

// The chip hashes an address to its ways. GM's addresses differ from run to run here, so draws stand in for that. They
// are made ahead, so that the host has fetched a way by the time that it is looked at.
uint32_t L2Cache::draw() {
    const uint32_t way = hash_() * capacity_ / (uint64_t{std::minstd_rand::max()} + 1);
    __builtin_prefetch(lines_.data() + way);
    return std::exchange(draws_[next_draw_++ % draws_.size()], way);
}

uint32_t L2Cache::choose_victim() {
    uint32_t victim = 0;
    for (uint32_t turn = 0; turn < settings_.l2_ways; ++turn) {
        const uint32_t way = draw();
        if (way >= lines_.size()) return lines_.size();
        if (turn == 0 || lines_[way].used < lines_[victim].used) victim = way;
    }
    return victim;
}

uint32_t L2Cache::make_room(uint64_t number, bool to_write, GmTraffic& traffic) {
    constexpr uint8_t kAllSectors = 0xFF;
    const uint32_t way = choose_victim();
    uint64_t written = 0;
    if (way < lines_.size()) {
        written = std::popcount(lines_[way].written);
    } else {
        // The run before wrote its lines in the same mix as this one.
        if (leftovers_ == Leftovers::LastItsOwn && to_write) written = settings_.sectors_per_line;
        lines_.emplace_back();
    }
    traffic.hbm_written_bytes += written * settings_.sector_bytes;
    held_ += lines_[way].number == kNoLine;
    lines_[way] = {.number = number, .present = leftovers_ == Leftovers::AllItsOwn ? kAllSectors : 0U};
    return way;
}

void L2Cache::fetch(uint64_t sectors, GmTraffic& traffic) const {
    ++traffic.misses;
    traffic.hbm_read_bytes += sectors * settings_.sector_bytes;
    traffic.hbm_unread_bytes += (settings_.sectors_per_line - sectors) * settings_.sector_bytes;
}

void L2Cache::serve(Sectors run, bool bypasses, GmTraffic& traffic) {
    constexpr uint64_t kLinesAhead = 8;
    const uint64_t per_line = settings_.sectors_per_line;
    uint64_t number = run.first / per_line, skipped = run.first % per_line;
    for (uint64_t left = run.end - run.first; left > 0; skipped = 0, ++number) {
        const uint64_t count = std::min(left, per_line - skipped);
        const auto wanted = static_cast<uint8_t>(((1U << count) - 1) << skipped);
        left -= count;

        uint32_t* const page = ways_of(number / kPageLines);
        if (left >= kLinesAhead * per_line)
            __builtin_prefetch(lines_.data() + page[(number + kLinesAhead) % kPageLines]);
        uint32_t& way = page[number % kPageLines];
        if (!holds(way, number)) {
            if (bypasses && run.written) {
                ++traffic.misses;
                traffic.hbm_written_bytes += count * settings_.sector_bytes;
            } else if (bypasses) {
                fetch(count, traffic);
            }
            if (bypasses) continue;
            way = make_room(number, run.written, traffic);
        }
        Line& line = lines_[way];
        if (run.written) {
            line.written |= wanted;
        } else if (const uint8_t absent = wanted & ~line.present; absent != 0) {
            fetch(std::popcount(absent), traffic);
            line.fill = fills_;
        } else if (line.fill == fills_) {
            ++traffic.misses;  // it waits as long as the burst of this copy that has asked for the line
        } else {
            traffic.latest_fill = std::max(traffic.latest_fill, line.fill);
        }
        line.present |= wanted;
        line.used = fills_;
    }
}

void L2Cache::maintain(CacheUpkeep upkeep, uint64_t address, uint64_t bytes) {
    if (capacity_ == 0 || bytes == 0) return;
    const uint64_t first = address / settings_.sector_bytes, last = (address + bytes - 1) / settings_.sector_bytes;
    if (upkeep == CacheUpkeep::Fetch) {
        begin_serving();
        GmTraffic untimed;
        return serve({first, last + 1, 1, false}, false, untimed);
    }
    const uint64_t begin = first / settings_.sectors_per_line, end = last / settings_.sectors_per_line + 1;
    for (uint64_t page = begin / kPageLines; page * kPageLines < end; ++page) {
        const auto ways = ways_.find(page);
        if (ways == ways_.end()) continue;
        const uint64_t from = std::max(begin, page * kPageLines), to = std::min(end, (page + 1) * kPageLines);
        for (uint64_t number = from; number < to; ++number) {
            const uint32_t way = ways->second[number % kPageLines];
            if (!holds(way, number)) continue;
            lines_[way].written = 0;
            if (upkeep == CacheUpkeep::WriteBack) continue;
            lines_[way] = {};
            --held_;
        }
        if (upkeep == CacheUpkeep::Drop && to - from == kPageLines) ways_.erase(ways);
    }
}

}  // namespace davsim::model
