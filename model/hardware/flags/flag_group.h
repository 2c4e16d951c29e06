// Who hears whose cross-core flags, among the cores of one launch. The others take no part: nothing waits for them,
// and counts for them are dropped.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "model/base/chip/synchronisation.h"
#include "model/base/events/signal.h"

namespace davsim::model {

class CountReceiver {
public:
    // One count from other cores. Throws isa::Fault if the counter is full.
    virtual void raise(Counter counter, const Signals& sets) = 0;

protected:
    ~CountReceiver() = default;
};

class FlagGroup {
public:
    void join(CoreId core, CountReceiver& receiver) { cores_.emplace(core.index(), &receiver); }
    // A flag among all cores waits for those blocks too that have none. Throws isa::Fault.
    void deliver(CrossCoreSet set, const SignalHandle& signal, bool blocks_lack_cores);
    std::optional<CoreId> missing_sender(CoreId waiter, Counter counter) const;
    // A set for which no count has gone out yet.
    bool has_set(CoreId sender, CrossCoreSet set) const;

private:
    // A count reaches every receiver once each sender has set the flag.
    struct Route {
        std::vector<CoreId> senders;
        std::vector<CoreId> receivers;
        Counter counter;
    };

    Route route_of(CoreId from, CrossCoreSet set) const;
    std::vector<CoreId> members(bool cubes, std::optional<uint32_t> cluster) const;

    std::map<uint32_t, CountReceiver*> cores_;
    std::map<std::tuple<uint32_t, CrossCoreMode, uint32_t>, std::deque<SignalHandle>> unmatched_;
};

}  // namespace davsim::model
