// A mark for each address, for state that has few different values but may be scattered.
#pragma once

#include <algorithm>

#include "model/base/containers/address_set.h"

namespace davsim::model {

// Ranges are half open, and 0 is no mark.
class MarkMap {
public:
    bool any_in(uint64_t begin, uint64_t end) const {
        return std::ranges::any_of(layers_, [&](const Layer& layer) { return layer.addresses.any_in(begin, end); });
    }

    // Calls `visit(begin, end, mark)` for each run of one mark, cut to the range, in order.
    template <typename Visit>
    void for_each(uint64_t begin, uint64_t end, Visit visit) const {
        boost::container::small_vector<std::pair<AddressRange, const Layer*>, 4> heads;
        for (const Layer& layer : layers_) {
            if (const auto run = layer.addresses.first_in(begin, end)) heads.emplace_back(*run, &layer);
        }
        while (!heads.empty()) {
            const auto first = std::ranges::min_element(heads, {}, [](const auto& head) { return head.first.begin; });
            auto& [run, layer] = *first;
            visit(run.begin, run.end, layer->mark);
            if (const auto next = layer->addresses.first_in(run.end, end)) {
                run = *next;
            } else {
                heads.erase(first);
            }
        }
    }

    void erase(uint64_t begin, uint64_t end) {
        for (Layer& layer : layers_) layer.addresses.erase(begin, end);
        std::erase_if(layers_, [](const Layer& layer) { return layer.addresses.empty(); });
    }

    void assign(uint64_t begin, uint64_t end, uint8_t mark) {
        erase(begin, end);
        if (mark != 0) addresses_with(mark).add(begin, end);
    }

    // Marks that are there stay.
    void fill(uint64_t begin, uint64_t end, uint8_t mark) {
        AddressSet& own = addresses_with(mark);
        own.add(begin, end);
        for (const Layer& other : layers_) {
            if (other.mark != mark)
                other.addresses.for_each(begin, end, [&](AddressRange run) { own.erase(run.begin, run.end); });
        }
    }

private:
    struct Layer {
        uint8_t mark;
        AddressSet addresses = {};
    };

    AddressSet& addresses_with(uint8_t mark) {
        const auto known = std::ranges::find(layers_, mark, &Layer::mark);
        return (known != layers_.end() ? *known : layers_.emplace_back(Layer{mark})).addresses;
    }

    std::vector<Layer> layers_;
};

}  // namespace davsim::model
