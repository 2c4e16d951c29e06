// What all the runs of a region have in common.
#pragma once

#include "isa/operation/operation.h"

namespace davsim::model {

// As for_each_run finds them.
struct RunShape {
    uint64_t bytes;
    uint64_t count = 1;
    uint64_t stride = 0;  // from the first to the second
};

inline RunShape shape_of(const isa::Region& region) {
    RunShape shape{region.bytes};
    for (const isa::Region::Repeat& repeat : region.repeats) {
        if (repeat.count == 1 || repeat.stride == 0) continue;
        if (repeat.stride <= shape.bytes) {
            shape.bytes += (repeat.count - 1) * repeat.stride;
        } else {
            if (shape.count == 1) shape.stride = repeat.stride;
            shape.count *= repeat.count;
        }
    }
    return shape;
}

}  // namespace davsim::model
