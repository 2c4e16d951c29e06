// Where the host's code is, for findings.
#pragma once

#include <cstdint>
#include <vector>

#include "model/base/results/frames.h"

namespace davsim::host {

// The calling thread's. It is quick to take, and slow to turn into lines.
class CallStack {
public:
    CallStack();

    // From the caller of davsim out to main, as far as the program has line tables. The device must be locked.
    model::Frames frames() const;

private:
    std::vector<uintptr_t> addresses_;
};

}  // namespace davsim::host
