#include "model/hardware/flags/flag_group.h"

#include <algorithm>

namespace davsim::model {

void FlagGroup::deliver(CrossCoreSet set, const SignalHandle& signal, bool blocks_lack_cores) {
    const CoreId from = signal->from.core;
    const Route route = route_of(from, set);
    unmatched_[{from.index(), set.mode, set.id}].push_back(signal);
    if (blocks_lack_cores && set.mode == CrossCoreMode::AllOfAKind) return;
    if (!std::ranges::all_of(route.senders, [&](CoreId sender) { return has_set(sender, set); })) return;

    Signals sets;
    for (const CoreId sender : route.senders) {
        auto& own = unmatched_[{sender.index(), set.mode, set.id}];
        sets.push_back(std::move(own.front()));
        own.pop_front();
    }
    for (const CoreId receiver : route.receivers) {
        if (const auto core = cores_.find(receiver.index()); core != cores_.end())
            core->second->raise(route.counter, sets);
    }
}

// A wait does not say its mode, so the sets that have come must.
std::optional<CoreId> FlagGroup::missing_sender(CoreId waiter, Counter counter) const {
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
        const auto missing = std::ranges::find_if(route.senders, [&](CoreId sender) { return !has_set(sender, set); });
        if (missing != route.senders.end()) return *missing;
    }
    return peers.empty() ? std::nullopt : std::optional(peers.front());
}

FlagGroup::Route FlagGroup::route_of(CoreId from, CrossCoreSet set) const {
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

std::vector<CoreId> FlagGroup::members(bool cubes, std::optional<uint32_t> cluster) const {
    std::vector<CoreId> found;
    for (const auto& [index, receiver] : cores_) {
        const CoreId id = CoreId::at(index);
        if (id.is_cube == cubes && cluster.value_or(id.cluster) == id.cluster) found.push_back(id);
    }
    return found;
}

bool FlagGroup::has_set(CoreId sender, CrossCoreSet set) const {
    const auto sets = unmatched_.find({sender.index(), set.mode, set.id});
    return sets != unmatched_.end() && !sets->second.empty();
}

}  // namespace davsim::model
