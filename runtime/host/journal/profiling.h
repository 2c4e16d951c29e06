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
    static constexpr size_t kMostLateMistakes = 4;  // launches after those that fail or race

    bool has_room() const { return detailed_ < kMostInDetail; }

    // Takes out of the launch's profile what the report has no room for. True if it is to have advice.
    bool trim(model::LaunchReport& launch) {
        if (!launch.profile) return false;
        // A launch of the same kernel, blocks, cycles and marks as an earlier one is taken for a repeat of it.
        std::string marks;
        for (const model::Mark& mark : launch.profile->marks) marks += key_of(mark);
        if (!seen_.emplace(launch.kernel, launch.blocks, launch.cycles, marks).second) {
            launch.profile.reset();
            return false;
        }
        const bool has_new_mistake = !marks.empty() && mistakes_.insert(marks).second;
        if (has_new_mistake && !has_room() && late_mistakes_++ < kMostLateMistakes) return false;
        const auto without_detail = [&](std::string reason) {
            launch.profile->has_timeline = false;
            launch.profile->left_out = {std::move(reason)};
            return false;
        };
        if (!has_room()) {
            return without_detail("Only a program's first " + std::to_string(kMostInDetail) +
                                  " different launches get advice and a timeline.");
        }
        // In a loop of one launch that nearly fills L2, every round finds other lines there, and so takes other cycles.
        if (launch.outset.start == model::Start::Kept && !works_.insert(work_of(launch)).second && !has_new_mistake)
            return without_detail("An earlier launch that did the same work has advice and a timeline.");
        ++detailed_;
        return !launch.profile->is_partial;
    }

private:
    using Key = std::tuple<std::string, uint32_t, model::Cycles, std::string>;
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

    static std::string key_of(const model::Mark& mark) {
        std::string key(name_of(mark.finding.kind));
        for (const model::FindingSite& site : mark.finding.sites) {
            for (const model::Frame& frame : site.frames) key += fmt::format(" {}:{}", frame.file, frame.line);
        }
        return key;
    }

    std::set<Key> seen_;
    std::set<std::string> mistakes_;
    std::set<Work> works_;
    size_t detailed_ = 0, late_mistakes_ = 0;
};

}  // namespace davsim::host
