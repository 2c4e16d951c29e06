#include "model/sync/cross_core.h"

#include <algorithm>

#include "model/clock.h"
#include "model/host_stack.h"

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
    back_on_host_stack();
    while (!under_way_.empty() && under_way_.begin()->first <= now()) {
        const Message message = under_way_.extract(under_way_.begin()).mapped();
        try {
            deliver(message);
        } catch (const isa::Fault& fault) {
            return findings_.stop(fault, finding_site(message.posting->lane, message.posting->site));
        }
    }
    if (!under_way_.empty()) due_.notify(duration(under_way_.begin()->first - now()));
}

void CrossCore::deliver(const Message& message) {
    const CrossCoreSet set = message.set;
    const CoreId from = message.posting->lane.core;
    const Route route = route_of(from, set);
    unmatched_[{from.index(), set.mode, set.id}].push_back(message.posting);
    if (!std::ranges::all_of(route.senders, [&](CoreId sender) { return has_set(sender, set); })) return;

    Postings sets;
    for (const CoreId sender : route.senders) {
        auto& own = unmatched_[{sender.index(), set.mode, set.id}];
        sets.push_back(std::move(own.front()));
        own.pop_front();
    }
    for (const CoreId receiver : route.receivers) {
        if (const auto core = cores_.find(receiver.index()); core != cores_.end()) {
            core->second.second->raise(route.counter, sets);
        }
    }
}

// A wait does not say its mode, so the sets that have come must.
std::optional<CoreId> CrossCore::missing_sender(CoreId waiter, Counter counter) const {
    const std::vector<CoreId> peers = members(!waiter.is_cube, waiter.cluster);
    if (counter.intra_block) {
        const size_t which = counter.id / Counter::kIds;
        return which < peers.size() ? std::optional(peers[which]) : std::nullopt;
    }
    for (const auto& [key, sets] : unmatched_) {
        const CrossCoreSet set{std::get<CrossCoreMode>(key), std::get<2>(key)};
        if (sets.empty() || set.id != counter.id) continue;
        const Route route = route_of(CoreId::at(std::get<0>(key)), set);
        if (std::ranges::count(route.receivers, waiter.index(), &CoreId::index) == 0) continue;
        return *std::ranges::find_if(route.senders, [&](CoreId sender) { return !has_set(sender, set); });
    }
    return peers.empty() ? std::nullopt : std::optional(peers.front());
}

CrossCore::Route CrossCore::route_of(CoreId from, CrossCoreSet set) const {
    const uint32_t id = set.id;
    switch (set.mode) {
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

bool CrossCore::has_set(CoreId sender, CrossCoreSet set) const {
    const auto sets = unmatched_.find({sender.index(), set.mode, set.id});
    return sets != unmatched_.end() && !sets->second.empty();
}

}  // namespace davsim::model
