// A change saves no more than its part of the critical path, so one that has too small a part need not be timed.
#pragma once

#include <algorithm>
#include <set>

#include "model/observers/profile/profile.h"

namespace davsim::model {

class CriticalPath {
public:
    using Sites = std::set<const isa::Site*>;

    // The profile must outlive it.
    explicit CriticalPath(const Profile& profile) : instructions_(profile.instructions) {}

    // The cycles that it spends on a cause: anywhere, in one pipe, or on the commands at some places.
    Cycles of(Cause cause) const {
        return sum(cause, [](const InstructionProfile& /*each*/) { return true; });
    }
    Cycles of(Cause cause, isa::Pipe pipe) const {
        return sum(cause, [&](const InstructionProfile& each) { return each.pipe == pipe; });
    }
    Cycles of(Cause cause, const Sites& sites) const {
        return sum(cause, [&](const InstructionProfile& each) {
            return std::ranges::any_of(sites, [&](const isa::Site* site) { return stands_at(each, site); });
        });
    }

private:
    static bool stands_at(const InstructionProfile& instruction, const isa::Site* site) {
        for (const Frame& frame : instruction.frames) {
            if (site == nullptr || frame.line != site->line || frame.file != site->file) return false;
            site = site->caller;
        }
        return site == nullptr;
    }

    template <typename Test>
    Cycles sum(Cause cause, Test counts) const {
        Cycles cycles = 0;
        for (const InstructionProfile& each : instructions_) {
            if (each.critical_cycles.contains(cause) && counts(each)) cycles += each.critical_cycles.at(cause);
        }
        return cycles;
    }

    const std::vector<InstructionProfile>& instructions_;
};

}  // namespace davsim::model
