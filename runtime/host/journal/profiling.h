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
    bool has_room() const { return detailed_ < kMostInDetail; }
    bool wants_detail(const model::LaunchReport& launch) const {
        return has_room() && !is_repeat(launch) && !repeats_work(launch);
    }

    // Takes out of the launch's profile what the report has no room for.
    void trim(model::LaunchReport& launch) {
        if (!launch.profile) return;
        if (is_repeat(launch)) return launch.profile.reset();
        if (!wants_detail(launch)) {
            launch.profile->has_timeline = false;
            launch.profile->left_out = {has_room()
                                            ? "An earlier launch that did the same work has advice and a timeline."
                                            : "Only a program's first " + std::to_string(kMostInDetail) +
                                                  " different launches get advice and a timeline."};
        } else {
            ++detailed_;
            if (launch.outset.start == model::Start::Kept) works_.insert(work_of(launch));
        }
        seen_.insert(key_of(launch));
    }

private:
    using Key = std::tuple<std::string, uint32_t, model::Cycles>;
    static Key key_of(const model::LaunchResult& launch) { return {launch.kernel, launch.blocks, launch.cycles}; }

    using Work = std::tuple<std::string, uint32_t, uint64_t, uint64_t, model::Cycles>;
    static Work work_of(const model::LaunchReport& launch) {
        uint64_t count = 0, bytes = 0, vector_cycles = 0;
        for (const model::InstructionProfile& instruction : launch.profile.value().instructions) {
            count += instruction.totals.count;
            bytes += instruction.totals.bytes;
        }
        for (const model::VectorFunctionResult& function : launch.vector_functions) vector_cycles += function.cycles;
        return {launch.kernel, launch.blocks, count, bytes, vector_cycles};
    }

    // In a loop of one launch that nearly fills L2, every round finds other lines there, and so takes other cycles.
    bool repeats_work(const model::LaunchReport& launch) const {
        return launch.outset.start == model::Start::Kept && works_.contains(work_of(launch));
    }

    std::set<Key> seen_;
    std::set<Work> works_;
    size_t detailed_ = 0;
};

}  // namespace davsim::host
