// Decides how much of each launch goes into a report, so that a program of many launches keeps it small and quick.
#pragma once

#include <set>
#include <string>
#include <tuple>

#include "model/observers/profile/profile.h"

namespace davsim::host {

class Profiling {
public:
    static constexpr size_t kMostInDetail = 16;

    // A launch of the same kernel, blocks and cycles as an earlier one is taken for a repeat of it.
    bool is_repeat(const model::LaunchResult& launch) const { return seen_.contains(key_of(launch)); }
    bool has_room() const { return seen_.size() < kMostInDetail; }
    bool wants_detail(const model::LaunchResult& launch) const { return has_room() && !is_repeat(launch); }

    // Takes out of the launch's profile what the report has no room for.
    void trim(model::LaunchReport& launch) {
        if (!launch.profile) return;
        if (is_repeat(launch)) return launch.profile.reset();
        if (!wants_detail(launch)) {
            launch.profile->has_timeline = false;
            launch.profile->left_out = {"Only a program's first " + std::to_string(kMostInDetail) +
                                        " different launches get advice and a timeline."};
        }
        seen_.insert(key_of(launch));
    }

private:
    using Key = std::tuple<std::string, uint32_t, model::Cycles>;
    static Key key_of(const model::LaunchResult& launch) { return {launch.kernel, launch.blocks, launch.cycles}; }

    std::set<Key> seen_;
};

}  // namespace davsim::host
