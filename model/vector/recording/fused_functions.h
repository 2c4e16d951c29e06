// Times rows of vector functions that the vendor's compiler fuses. Each stays a call of its own, so values and checks
// follow the source, and takes the cycles by which it lengthens the fused function.
#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "model/base/events/vector_function.h"
#include "model/vector/core/known_schedules.h"

namespace davsim::model {

class FusedFunctions {
    struct FusedLoop;

public:
    // Where a row ends so far. Loops that stand before these hardly change what follows, so they are not kept.
    struct Tail {
        std::shared_ptr<const VectorFunction> function;
        std::shared_ptr<const FusedLoop> loop = nullptr;  // null if the function's loops are still its own
    };

    explicit FusedFunctions(KnownSchedules& schedules) : schedules_(schedules) {}

    // Adds `next` to the row, and gives its share. One that cannot be fused starts a new row.
    VectorShare append(Tail& tail, const std::shared_ptr<const VectorFunction>& next);

private:
    struct Step {
        Tail before;  // keeps the key's addresses from being used again
        Tail after;
        VectorShare share;
    };

    Step join(const Tail& tail, const std::shared_ptr<const VectorFunction>& next) const;

    KnownSchedules& schedules_;
    std::map<std::pair<const void*, const VectorFunction*>, Step> known_;
    size_t known_instructions_ = 0;
};

}  // namespace davsim::model
