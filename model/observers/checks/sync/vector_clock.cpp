#include "model/observers/checks/sync/vector_clock.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace davsim::model {

// A search tree by the digits of a block's number. Nodes never change, so clocks share all that they agree on.
struct VectorClock::Node {
    static constexpr uint32_t kChildren = 4;

    // Knows of nothing but one block.
    static Tree only(uint32_t block, const Epochs& epochs) {
        Node node;
        if (block == 0) {
            node.epochs = epochs;
        } else {
            node.children[(block - 1) % kChildren] = only((block - 1) / kChildren, epochs);
        }
        return std::make_shared<const Node>(std::move(node));
    }

    static const Node* find(const Node* node, uint32_t block) {
        for (; node != nullptr && block != 0; block = (block - 1) / kChildren)
            node = node->children[(block - 1) % kChildren].get();
        return node;
    }

    bool knows(const Epochs& other) const { return std::ranges::equal(epochs, other, std::greater_equal()); }

    static bool includes(const Tree& one, const Tree& other) {
        if (!other || one == other) return true;
        return one && one->knows(other->epochs) && std::ranges::equal(one->children, other->children, includes);
    }

    // It gives one of the two where it can, so that the next meeting needs no comparison.
    static Tree merged(const Tree& one, const Tree& other) {
        if (includes(other, one)) return other;
        if (includes(one, other)) return one;
        Node both{one->epochs};
        raise(both.epochs, other->epochs);
        std::ranges::transform(one->children, other->children, both.children.begin(), merged);
        return std::make_shared<const Node>(std::move(both));
    }

    static void raise(Epochs& epochs, const Epochs& other) {
        for (size_t slot = 0; slot < epochs.size(); ++slot) epochs[slot] = std::max(epochs[slot], other[slot]);
    }

    Epochs epochs = {};
    std::array<Tree, kChildren> children = {};
};

Epoch VectorClock::far_epoch(Agent agent) const {
    const Node* node = Node::find(far_.get(), agent.block);
    return node != nullptr ? node->epochs[agent.slot()] : 0;
}

void VectorClock::learn(Agent agent, Epoch epoch) {
    if (agent.block == home_) {
        near_[agent.slot()] = std::max(near_[agent.slot()], epoch);
    } else {
        VectorClock single(agent.block);
        single.near_[agent.slot()] = epoch;
        learn(single);
    }
}

void VectorClock::learn(const VectorClock& other) {
    if (other.far_ && other.far_ != far_) far_ = Node::merged(far_, other.far_);
    if (other.home_ == home_) return Node::raise(near_, other.near_);
    // A poll hears the same again and again.
    const Node* heard = Node::find(far_.get(), other.home_);
    if (heard == nullptr || !heard->knows(other.near_)) far_ = Node::merged(Node::only(other.home_, other.near_), far_);
    if (const Node* own = Node::find(other.far_.get(), home_)) Node::raise(near_, own->epochs);
}

VectorClock::Slots VectorClock::slots_ahead_in(const VectorClock& later, Epoch step) const {
    static_assert(Agent::kPerCluster <= 8 * sizeof(Slots));
    Slots slots = 0;
    for (uint32_t slot = 0; slot < near_.size(); ++slot)
        slots |= Slots{later.near_[slot] == near_[slot] + step} << slot;
    return slots;
}

VectorClock VectorClock::advanced(Slots slots, Epoch step) const {
    VectorClock later = *this;
    for (; slots != 0; slots &= slots - 1) later.near_[std::countr_zero(slots)] += step;
    return later;
}

}  // namespace davsim::model
