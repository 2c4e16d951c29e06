#include "model/observers/checks/vector_clock.h"

#include <algorithm>

namespace davsim::model {
namespace {

template <typename Epochs>
void raise_to(Epochs& epochs, const Epochs& other) {
    for (size_t slot = 0; slot < epochs.size(); ++slot) epochs[slot] = std::max(epochs[slot], other[slot]);
}

}  // namespace

PipeId Agent::pipe_id() const {
    const uint32_t slot = index % kPerCore;
    const isa::Pipe pipe = slot == kFix ? isa::Pipe::FIX : slot == kScalarStores ? isa::Pipe::S : isa::Pipe(slot);
    return {CoreId::at(core_index()), pipe};
}

void VectorClock::learn(Agent agent, Epoch epoch) {
    const uint32_t slot = agent.index % Agent::kPerCluster;
    if (agent.cluster() == home_) {
        near_[slot] = std::max(near_[slot], epoch);
    } else {
        VectorClock single(agent.cluster());
        single.near_[slot] = epoch;
        learn(single);
    }
}

void VectorClock::learn(const VectorClock& other) {
    if (other.home_ == home_) {
        raise_to(near_, other.near_);
        return learn_far(other.far_);
    }
    auto all = std::make_shared<Clusters>(other.far_ ? *other.far_ : Clusters());
    all->resize(std::max<size_t>({all->size(), other.home_ + 1, home_ + 1}));
    raise_to((*all)[other.home_], other.near_);
    raise_to(near_, (*all)[home_]);
    learn_far(all);
}

// It keeps one of the two where it can, so that the next meeting needs no comparison.
void VectorClock::learn_far(const std::shared_ptr<const Clusters>& other) {
    if (!other || other == far_) return;
    Clusters both = far_ ? *far_ : Clusters();
    both.resize(std::max(both.size(), other->size()));
    for (size_t cluster = 0; cluster < other->size(); ++cluster) raise_to(both[cluster], (*other)[cluster]);
    if (both == *other) {
        far_ = other;
    } else if (!far_ || both != *far_) {
        far_ = std::make_shared<const Clusters>(std::move(both));
    }
}

}  // namespace davsim::model
