// Explains why a launch can never end.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/base/results/finding.h"

namespace davsim::model {

// A pipe that is stuck, once nothing more can happen.
struct Blockage {
    PipeId id;
    const isa::Site* site;
    std::string note;  // such as "waits for flag 1 from V"
    // Who could end the wait. Pipe::All stands for any pipe of that core.
    std::optional<PipeId> awaited;
    std::string cause = "no core has set it";  // if nobody could
};

// `blockages` has every stuck pipe of the chip, a core's together and S last, and is not empty.
Finding describe_deadlock(const std::vector<Blockage>& blockages);

}  // namespace davsim::model
