// Instructions whose operands are ready, oldest first.
#pragma once

#include <cstdint>
#include <vector>

#include "model/vector/core/snapshot.h"

namespace davsim::model {

// A sorted array beats a heap here: instructions mostly become ready in program order, and leave from the front.
// `Item` has a member `instruction`, its position in the recording.
template <typename Item>
class ReadyList {
public:
    bool empty() const { return first_ == items_.size(); }
    const Item& oldest() const { return items_[first_]; }

    void add(const Item& item) {
        size_t place = items_.size();
        items_.push_back(item);
        for (; place > first_ && items_[place - 1].instruction > item.instruction; --place) {
            items_[place] = items_[place - 1];
        }
        items_[place] = item;
    }

    void remove_oldest() {
        ++first_;
        if (first_ < kSlack || 2 * first_ < items_.size()) return;
        items_.erase(items_.begin(), items_.begin() + first_);
        first_ = 0;
    }

    void add_to(Snapshot& snapshot) const {
        for (size_t place = first_; place < items_.size(); ++place) snapshot.add_instruction(items_[place].instruction);
        snapshot.end_list();
    }

private:
    static constexpr size_t kSlack = 32;  // removed items that may stay in front, so that most removals move nothing

    std::vector<Item> items_;
    size_t first_ = 0;
};

}  // namespace davsim::model
