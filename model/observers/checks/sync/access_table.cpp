#include "model/observers/checks/sync/access_table.h"

#include <algorithm>

namespace davsim::model {

bool AccessTable::Series::takes_in(const Conflict::Access& access, const VectorClock* released) {
    if (access.agent != first.agent) return false;
    if (released == nullptr) return true;
    const Epoch step = access.epoch - first.epoch;
    if (!release->keep_step && step != 0) release->keep_step = release->first.slots_ahead_in(*released, step);
    return release->first.advanced(release->keep_step.value_or(0), step) == *released;
}

KeptAccess AccessTable::keep(const Conflict::Access& access, const VectorClock* released) {
    Latest& line = latest_[access.agent.index][access.site];
    uint32_t& latest = released != nullptr ? line.back() : line[static_cast<size_t>(access.kind)];
    if (latest == 0 || !series_[latest].takes_in(access, released)) latest = add(access, released);
    return {access, latest};
}

KeptAccess AccessTable::with_release(const KeptAccess& access, const VectorClock& released) {
    return {access, add(access, &released)};
}

std::optional<VectorClock> AccessTable::released_by(const KeptAccess& access) const {
    const auto& [first, release] = series_[access.series];
    if (!release) return std::nullopt;
    return release->first.advanced(release->keep_step.value_or(0), access.epoch - first.epoch);
}

uint32_t AccessTable::add(const Conflict::Access& first, const VectorClock* released) {
    if (free_.empty()) {
        free_.push_back(series_.size());
        series_.emplace_back();
    }
    const uint32_t number = free_.back();
    free_.pop_back();
    series_[number] = {first, released != nullptr ? std::make_unique<Release>(Release{*released}) : nullptr};
    ++added_;
    return number;
}

void AccessTable::sweep(std::vector<bool> in_use, size_t visits) {
    // A series takes about as much memory as this many packed accesses.
    constexpr size_t kVisitsForEachSeries = 32;
    for (const auto& lines : latest_) {
        for (const auto& [line, numbers] : lines) {
            for (const uint32_t number : numbers) in_use[number] = true;
        }
    }
    free_.clear();
    for (uint32_t number = 1; number < series_.size(); ++number) {
        if (in_use[number]) continue;
        series_[number] = {};
        free_.push_back(number);
    }
    added_ = 0;
    next_collection_ = std::max({kLeastToCollect, size(), visits / kVisitsForEachSeries});
}

}  // namespace davsim::model
