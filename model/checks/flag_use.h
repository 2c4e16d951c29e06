// Finds misuse of event flags. It goes by program order, so its findings do not hang on timing.
#pragma once

#include <map>

#include "model/findings.h"
#include "model/sync/signals.h"

namespace davsim::model {

class FlagUse {
public:
    FlagUse(uint32_t cores, Findings& findings) : findings_(findings), cores_(cores) {}

    void set(CoreId core, const isa::Site* site, Flag flag);
    void wait(CoreId core, const isa::Site* site, Flag flag);
    void end_block(CoreId core);
    // Once the launch has ended.
    void count_left(CoreId core, Counter counter, const Postings& sets);

private:
    struct State {
        int64_t lead = 0;  // sets less waits
        const isa::Site* last_set = nullptr;
    };

    Findings& findings_;
    std::vector<std::map<Flag, State>> cores_;
};

}  // namespace davsim::model
