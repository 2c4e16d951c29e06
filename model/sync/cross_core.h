// Carries cross-core flags from the core that sets them to the counters of the cores that they are meant for.
#pragma once

#include <map>
#include <optional>
#include <systemc>
#include <tuple>
#include <vector>

#include "model/findings.h"
#include "model/sync/signals.h"

namespace davsim::model {

class CrossCore : public sc_core::sc_module {
public:
    struct Message {
        std::shared_ptr<const Posting> posting;
        CrossCoreSet set;
    };

    SC_HAS_PROCESS(CrossCore);
    CrossCore(const sc_core::sc_module_name& name, const Settings& settings, Findings& findings);

    // Cores that the launch does not use take no part: nothing waits for them, and counts for them are dropped.
    void join(CoreId core, Signals& signals);
    void send(const Message& message);
    // A core that has yet to set the flag for the next count to reach `waiter`, if one can be told.
    std::optional<CoreId> missing_sender(CoreId waiter, Counter counter) const;

private:
    // A count reaches every receiver once each sender has set the flag.
    struct Route {
        std::vector<CoreId> senders;
        std::vector<CoreId> receivers;
        Counter counter;
    };

    void deliver_due();
    void deliver(const Message& message);
    Route route_of(CoreId from, CrossCoreSet set) const;
    std::vector<CoreId> members(bool cubes, std::optional<uint32_t> cluster) const;
    bool has_set(CoreId sender, CrossCoreSet set) const;

    const Settings& settings_;
    Findings& findings_;
    std::map<uint32_t, std::pair<CoreId, Signals*>> cores_;
    std::multimap<Cycles, Message> under_way_;
    std::map<std::tuple<uint32_t, CrossCoreMode, uint32_t>, std::deque<std::shared_ptr<const Posting>>> unmatched_;
    sc_core::sc_event due_;
};

}  // namespace davsim::model
