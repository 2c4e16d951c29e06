// Tensor calls that can share one loop, because they step through the same number of elements.
#pragma once

#include "model/vector/rewriting/loop_form.h"

namespace davsim::model {

class SharedLoop {
public:
    // False if it has other elements, or needs a value that the loop has not made by then.
    bool add(const LoopForm& call);

    // They all have the same number of iterations.
    const std::vector<LoopForm>& calls() const { return calls_; }

private:
    std::vector<LoopForm> given_, calls_;
};

}  // namespace davsim::model
