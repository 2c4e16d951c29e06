#include "model/memory/l2_cache.h"

#include <bit>

namespace davsim::model {

L2Cache::L2Cache(const GmSettings& settings)
    : settings_(settings), capacity_(settings.l2_bytes / settings.sector_bytes / settings.sectors_per_line) {}

// Another line may have taken that place since.
uint32_t& L2Cache::last_place_of(uint64_t line) {
    const uint64_t page = line / kPageLines;
    if (page != recent_page_.first) recent_page_ = {page, places_[page].data()};
    return recent_page_.second[line % kPageLines];
}

GmTraffic L2Cache::serve(const isa::Operation& operation, bool bypasses, uint16_t gm_copy) {
    uint64_t misses = 0, sectors_read = 0, sectors_written = 0;
    const auto find_or_add = [&](uint64_t number) -> Line* {
        uint32_t& place = last_place_of(number);
        if (place < lines_.size() && lines_[place].number == number) return &lines_[place];
        if (bypasses || capacity_ == 0) return nullptr;
        if (lines_.size() < capacity_) {
            place = lines_.size();
            return &lines_.emplace_back(Line{number});
        }
        place = oldest_;
        if (++oldest_ == capacity_) oldest_ = 0;
        sectors_written += std::popcount(lines_[place].written);
        return &(lines_[place] = {number});
    };
    GmTraffic traffic = for_each_request(operation, settings_, [&](const GmRequest& request) {
        Line* const line = find_or_add(request.line ^ uint64_t{gm_copy} << 48);
        const uint8_t absent = line == nullptr ? request.sectors : request.sectors & ~line->present;
        if (absent != 0 && (!request.writes || line == nullptr)) {
            ++misses;
            (request.writes ? sectors_written : sectors_read) += std::popcount(absent);
        }
        if (line == nullptr) return;
        line->present |= request.sectors;
        if (request.writes) line->written |= request.sectors;
    });
    traffic.misses = misses;
    traffic.hbm_read_bytes = sectors_read * settings_.sector_bytes;
    traffic.hbm_written_bytes = sectors_written * settings_.sector_bytes;
    return traffic;
}

}  // namespace davsim::model
