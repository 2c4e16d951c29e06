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
        CoreId core;
        isa::Pipe pipe;
        const isa::Site* site;
        CrossCoreSet set;
    };

    SC_HAS_PROCESS(CrossCore);
    CrossCore(const sc_core::sc_module_name& name, const Settings& settings, Findings& findings);

    // Cores that the launch does not use take no part: nothing waits for them, and counts for them are dropped.
    void join(CoreId core, Signals& signals);
    void send(const Message& message);

private:
    // A count reaches every receiver once each sender has set the flag.
    struct Route {
        std::vector<CoreId> senders;
        std::vector<CoreId> receivers;
        Counter counter;
    };

    void deliver_due();
    void deliver(const Message& message);
    Route route_of(const Message& message) const;
    std::vector<CoreId> members(bool cubes, std::optional<uint32_t> cluster) const;
    uint64_t& unmatched(CoreId sender, CrossCoreSet set);

    const Settings& settings_;
    Findings& findings_;
    std::map<uint32_t, std::pair<CoreId, Signals*>> cores_;
    std::multimap<Cycles, Message> under_way_;
    std::map<std::tuple<uint32_t, CrossCoreMode, uint32_t>, uint64_t> unmatched_;
    sc_core::sc_event due_;
};

}  // namespace davsim::model
