// When a launch last got any further, which tells a long kernel from an endless one. It is one record for all cores,
// since a core may wait for as long as another works. Whatever counts as progress can happen only finitely often.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_set>

#include "model/hardware/common/clock.h"

namespace davsim::model {

class Progress {
public:
    // A core that runs ahead may name a cycle that is still to come.
    void note(Cycles cycle) {
        last_ = std::max(last_, cycle);
        ++steps_;
    }
    Cycles cycles_without(Cycles now) const { return now - std::min(now, last_); }
    uint64_t steps() const { return steps_; }

    // Whether this is the first visit to that part of GM.
    bool visit(uint64_t address) { return visited_.insert(address / kPartBytes).second; }

private:
    static constexpr uint64_t kPartBytes = 512;

    Cycles last_ = 0;
    uint64_t steps_ = 0;
    std::unordered_set<uint64_t> visited_;
};

}  // namespace davsim::model
