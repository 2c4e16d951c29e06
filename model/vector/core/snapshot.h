// The state of the core at the start of a cycle, told without saying which cycle or where in the code.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "model/base/chip/cycles.h"

namespace davsim::model {

// Each part of the core adds all that it holds and that may still make a difference. From two equal snapshots the same
// code then takes the same course.
class Snapshot {
public:
    // `next` is to be dispatched.
    Snapshot(Cycles now, uint32_t next) : now_(now), next_(next) { words_.reserve(kUsualWords); }

    Cycles now() const { return now_; }
    // How far it lies behind the next.
    uint32_t oldest_age() const { return oldest_age_; }

    void add(uint32_t word) { words_.push_back(word); }
    // All that are not in the future count as one.
    void add_cycle(Cycles cycle) { add(cycle - std::min(cycle, now_)); }
    // One that the core may yet look up in the code.
    void add_instruction(uint32_t instruction) {
        add(next_ - instruction);
        oldest_age_ = std::max(oldest_age_, next_ - instruction);
    }
    void end_list() { add(UINT32_MAX); }

    bool operator==(const Snapshot& other) const { return words_ == other.words_; }

private:
    static constexpr size_t kUsualWords = 1024;

    Cycles now_;
    uint32_t next_;
    uint32_t oldest_age_ = 0;
    std::vector<uint32_t> words_;
};

}  // namespace davsim::model
