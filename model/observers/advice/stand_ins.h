// Bounds the recordings that a script holds, for a launch whose vector functions never repeat exactly.
#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <unordered_set>

#include "model/base/events/vector_function.h"

namespace davsim::model {

class StandIns {
public:
    using Function = std::shared_ptr<const VectorFunction>;

    StandIns() = default;
    explicit StandIns(uint64_t instructions) : room_(instructions) {}

    // Itself while there is room, and then an earlier one of its shape, if there is one. The caller must hold on to it.
    Function for_function(const Function& function) {
        if (held_.contains(function.get())) return function;
        const auto [first, is_new] = by_shape_.try_emplace(shape_of(*function), function);
        if (!is_new && function->instructions > room_) return first->second;
        room_ -= std::min(room_, function->instructions);
        held_.insert(function.get());
        return function;
    }

private:
    using Reach = std::vector<std::tuple<uint64_t, uint64_t, bool>>;
    // Calls that agree in these differ in little but their scalars.
    using Shape = std::tuple<const isa::Site*, uint64_t, Cycles, Reach>;

    static Shape shape_of(const VectorFunction& function) {
        Reach reach;
        function.reach.for_each_in(isa::Space::UB, [&](const isa::Region& region, bool written) {
            reach.emplace_back(region.address, region.extent(), written);
        });
        return {function.site, function.instructions, function.cycles, std::move(reach)};
    }

    uint64_t room_ = 1'000'000;  // in instructions
    std::unordered_set<const VectorFunction*> held_;
    std::map<Shape, Function> by_shape_;
};

}  // namespace davsim::model
