// The copies that are moving data in or out of one memory, and so take its banks from others.
#pragma once

#include <algorithm>
#include <vector>

#include "model/base/chip/core_id.h"
#include "model/base/chip/cycles.h"

namespace davsim::model {

class CopyTraffic {
public:
    // A pipe moves one copy at a time. A copy is spread over all of UB's banks, which therefore count as one.
    void add(isa::Pipe pipe, uint64_t bytes, Cycles start, Cycles end, uint32_t bank = 0) {
        copies_.resize(kPipeNumbers);
        copies_[static_cast<size_t>(pipe)] = {static_cast<double>(bytes) / isa::kRegisterBytes / (end - start), end,
                                              bank};
    }

    // In how many of these cycles those copies use the banks.
    double busy_cycles(Cycles start, Cycles end, uint32_t bank = 0) const {
        double cycles = 0;
        for (const Copy& copy : copies_) {
            if (copy.end > start && copy.bank == bank) cycles += copy.share * (std::min(copy.end, end) - start);
        }
        return cycles;
    }

    void reset() { copies_.clear(); }

private:
    struct Copy {
        double share = 0;  // of all cycles
        Cycles end = 0;
        uint32_t bank = 0;
    };

    std::vector<Copy> copies_;
};

}  // namespace davsim::model
