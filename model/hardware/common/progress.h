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
        idle_steps_ = 0;
        note_work(cycle);
    }
    Cycles cycles_without(Cycles now) const { return now - std::min(now, last_); }
    uint64_t steps() const { return steps_; }

    // Gives the steps that all warps together have taken since the last progress.
    uint64_t add_idle_step() { return ++idle_steps_; }

    // Some core does more than poll, until this cycle.
    void note_work(Cycles until) {
        work_ends_ = std::max(work_ends_, until);
        polled_ = 0;
    }
    // Gives the cycles that all cores together have spent polling since any did something else.
    Cycles add_polling(Cycles from, Cycles to) { return polled_ += to - std::min(to, std::max(from, work_ends_)); }

    // Whether this is the first visit to that part of GM.
    bool visit(uint64_t address) { return visited_.insert(address / kPartBytes).second; }

private:
    static constexpr uint64_t kPartBytes = 512;

    Cycles last_ = 0;
    Cycles work_ends_ = 0;
    Cycles polled_ = 0;
    uint64_t steps_ = 0;
    uint64_t idle_steps_ = 0;
    std::unordered_set<uint64_t> visited_;
};

}  // namespace davsim::model
