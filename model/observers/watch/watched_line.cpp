#include "model/observers/watch/watched_line.h"

#include <string_view>

namespace davsim::model {

bool WatchedLine::is_in_file(const isa::Site& frame) const {
    const std::string_view path = frame.file;
    return path == watch_.file || path.ends_with('/' + watch_.file);
}

const isa::Site* WatchedLine::frame_of(const isa::Site* site) {
    const auto [known, is_new] = frames_.try_emplace(site);
    for (; is_new && site != nullptr; site = site->caller) {
        if (!is_in_file(*site)) continue;
        tally_.active_lines.insert(site->line);
        if (site->line == watch_.line) known->second = site;
    }
    return known->second;
}

uint64_t WatchedLine::count(uint32_t launch, uint32_t block, CoreId core) {
    const auto admits = [](const std::set<uint32_t>& chosen, uint32_t one) {
        return chosen.empty() || chosen.contains(one);
    };
    if (!admits(watch_.launches, launch) || !admits(watch_.blocks, block) || !admits(watch_.cores, core.index())) {
        tally_.ran_elsewhere = true;
        return 0;
    }
    const bool is_wanted = wants_more_of(core);
    const uint64_t number = ++tally_.occurrences[core.index()];
    return is_wanted && number >= watch_.first ? number : 0;
}

bool WatchedLine::wants_more_of(CoreId core) const {
    const std::map<uint32_t, uint64_t>& counts = tally_.occurrences;
    const bool is_lowest = counts.empty() || core.index() <= counts.begin()->first;
    const auto own = counts.find(core.index());
    return (watch_.on_every_core || is_lowest) && (own == counts.end() || own->second < watch_.last);
}

}  // namespace davsim::model
