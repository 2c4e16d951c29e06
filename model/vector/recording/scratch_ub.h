// A UB for runs whose data makes no difference, so that a small launch need not pay for a fresh one.
#pragma once

#include <span>
#include <vector>

#include "isa/base/thread_scratch.h"

namespace davsim::model {

inline std::span<std::byte> scratch_ub(size_t bytes) {
    struct Ub {
        std::vector<std::byte> bytes;
    };
    std::vector<std::byte>& ub = isa::thread_scratch<Ub>().bytes;
    ub.resize(bytes);
    return ub;
}

}  // namespace davsim::model
