#include "model/sync/cross_core.h"

#include <algorithm>

#include "model/clock.h"

namespace davsim::model {

CrossCore::CrossCore(const sc_core::sc_module_name& name, const Settings& settings, Findings& findings)
    : sc_module(name), settings_(settings), findings_(findings) {
    SC_METHOD(deliver_due);
    sensitive << due_;
    dont_initialize();
}

void CrossCore::join(CoreId core, Signals& signals) { cores_.emplace(core.index(), std::pair(core, &signals)); }

void CrossCore::send(const Message& message) {
    const Cycles latency =
        message.set.mode == CrossCoreMode::OnePeer ? settings_.intra_block_latency : settings_.cross_core_latency;
    under_way_.emplace(now() + latency, message);
    due_.notify(duration(latency));
}

void CrossCore::deliver_due() {
    while (!under_way_.empty() && under_way_.begin()->first <= now()) {
        const Message message = under_way_.extract(under_way_.begin()).mapped();
        try {
            deliver(message);
        } catch (const isa::Fault& fault) {
            return findings_.stop(fault, finding_site(message.core, message.pipe, message.site));
        }
    }
    if (!under_way_.empty()) due_.notify(duration(under_way_.begin()->first - now()));
}

void CrossCore::deliver(const Message& message) {
    const Route route = route_of(message);
    ++unmatched(message.core, message.set);
    if (std::ranges::any_of(route.senders, [&](CoreId sender) { return unmatched(sender, message.set) == 0; })) return;
    for (const CoreId sender : route.senders) --unmatched(sender, message.set);
    for (const CoreId receiver : route.receivers) {
        if (const auto core = cores_.find(receiver.index()); core != cores_.end()) {
            core->second.second->raise(route.counter);
        }
    }
}

CrossCore::Route CrossCore::route_of(const Message& message) const {
    const CoreId from = message.core;
    const uint32_t id = message.set.id;
    switch (message.set.mode) {
        case CrossCoreMode::AllOfAKind: {
            const std::vector<CoreId> all = members(from.is_cube, std::nullopt);
            return {all, all, {false, id}};
        }
        case CrossCoreMode::VectorPair: {
            const std::vector<CoreId> pair = members(false, from.cluster);
            return {pair, pair, {false, id}};
        }
        case CrossCoreMode::CubeAndVectors:
            return {members(from.is_cube, from.cluster), members(!from.is_cube, from.cluster), {false, id}};
        case CrossCoreMode::OnePeer: break;
    }
    if (from.is_cube) return {{from}, {CoreId::vector(from.cluster, id / Counter::kIds)}, {true, id % Counter::kIds}};
    return {{from}, {CoreId::cube(from.cluster)}, {true, from.sub_block * Counter::kIds + id}};
}

std::vector<CoreId> CrossCore::members(bool cubes, std::optional<uint32_t> cluster) const {
    std::vector<CoreId> found;
    for (const auto& [index, core] : cores_) {
        const CoreId id = core.first;
        if (id.is_cube == cubes && cluster.value_or(id.cluster) == id.cluster) found.push_back(id);
    }
    return found;
}

uint64_t& CrossCore::unmatched(CoreId sender, CrossCoreSet set) {
    return unmatched_[{sender.index(), set.mode, set.id}];
}

}  // namespace davsim::model
