#include "model/observers/checks/sync/histories.h"

#include <algorithm>
#include <bitset>
#include <utility>

#include "model/base/chip/runs.h"
#include "model/base/containers/address_set.h"
#include "model/observers/checks/run_shape.h"

namespace davsim::model {
namespace {

constexpr size_t kMostShelvedInGm = 1 << 18;  // about 30 MB
constexpr size_t kMostShelvedOnChip = 64;     // each access looks through them

AddressRange hull_of(const isa::Region& region) { return {region.address, region.address + region.extent()}; }

bool have_same_bytes(const isa::Region& one, const isa::Region& other) {
    return one.address == other.address && one.bytes == other.bytes && repeat_alike(one, other);
}

}  // namespace

// Of the blocks that take turns on a core, the first and the latest stand for all, so whichever block writes finds
// another's access.
void History::add(const KeptAccess& access) {
    bool has_first = false;
    const auto own = std::ranges::find_if(since, [&](const KeptAccess& other) {
        if (other.agent.index != access.agent.index || other.kind != access.kind) return false;
        return other.agent.block == access.agent.block || std::exchange(has_first, true);
    });
    (own == since.end() ? since.emplace_back() : *own) = access;
}

Histories::Histories(uint32_t clusters)
    : accesses_(clusters * kCoresPerCluster), on_chip_(size_t{clusters} * MemoryId::kPerCluster) {}

History& Histories::unpack(Lists::List list, History& history) const {
    const bool has_write = !list.empty() && accesses_.unpack(list.front()).kind == AccessKind::Write;
    history.write = has_write ? accesses_.unpack(list.front()) : KeptAccess{};
    history.since.clear();
    for (const PackedAccess access : list.subspan(has_write)) history.since.push_back(accesses_.unpack(access));
    return history;
}

void Histories::pack(const History& history, Lists::Buffer& list) {
    list.clear();
    if (history.write.series != 0) list.push_back(history.write.packed());
    for (const KeptAccess& access : history.since) list.push_back(access.packed());
}

Histories::AllocationState& Histories::state_of(const GlobalMemory::Allocation& allocation) {
    const auto [entry, is_new] = allocations_.try_emplace(&allocation);
    if (is_new && !up_to_date_) entry->second.strips = Strips<Lists::Buffer>();
    return entry->second;
}

bool Histories::shelve_in_gm(const GlobalMemory::Allocation& allocation, const Conflict::Access& read,
                             const isa::Region& region) {
    AllocationState& state = state_of(allocation);
    if (state.written) return false;
    collect_garbage();
    if (state.shelf.empty() && region.extent() == region.bytes) {
        // It grows no larger than the histories of floats would be.
        if (state.runs.bytes() > 2 * allocation.size) unshelve(allocation);
        state.runs.add(read.agent.core_index(), accesses_.keep(read).packed(), region.address, region.bytes);
        return true;
    }
    state.shelf.push_back({accesses_.keep(read).packed(), region});
    if (++shelved_in_gm_ == kMostShelvedInGm) {
        for (const auto& each : allocations_) unshelve(*each.first);
    }
    return true;
}

void Histories::note_write(const GlobalMemory::Allocation& allocation) {
    if (!std::exchange(state_of(allocation).written, true)) unshelve(allocation);
}

void Histories::shelve_on_chip(MemoryId memory, const Conflict::Access& read, const isa::Region& region) {
    Shelf& shelf = on_chip_[memory.index];
    if (shelf.size() == kMostShelvedOnChip) unshelve(shelf);
    const auto last = std::find_if(shelf.rbegin(), shelf.rend(), [&](const ShelvedRead& each) {
        return hull_of(each.region).overlaps(hull_of(region));
    });
    const bool repeats = last != shelf.rend() && accesses_.unpack(last->access).agent == read.agent &&
                         have_same_bytes(last->region, region);
    (repeats ? *last : shelf.emplace_back()) = {accesses_.keep(read).packed(), region};
}

void Histories::unshelve(MemoryId memory, const isa::Region& region) {
    Shelf& shelf = on_chip_[memory.index];
    if (shelf.empty()) return;
    // None may overtake an older one of the same bytes, so each that is due widens the range.
    std::bitset<kMostShelvedOnChip> is_due;
    AddressRange range = hull_of(region);
    for (size_t index = shelf.size(); index-- > 0;) {
        const AddressRange hull = hull_of(shelf[index].region);
        is_due[index] = hull.overlaps(range);
        if (is_due[index]) range = {std::min(range.begin, hull.begin), std::max(range.end, hull.end)};
    }
    for (size_t index = 0; index < shelf.size(); ++index) {
        if (is_due[index]) enter(shelf[index]);
    }
    std::erase_if(shelf, [&](const ShelvedRead& read) { return is_due[&read - shelf.data()]; });
}

void Histories::drop_overwritten_reads(MemoryId memory, const isa::Region& write, Agent writer,
                                       const VectorClock& known) {
    Shelf& shelf = on_chip_[memory.index];
    if (shelf.empty()) return;
    const uint64_t end = write.address + shape_of(write).bytes;
    std::erase_if(shelf, [&](const ShelvedRead& read) {
        if (read.region.address < write.address || read.region.address + read.region.extent() > end) return false;
        const KeptAccess access = accesses_.unpack(read.access);
        return access.agent.block != writer.block || known.covers(access.agent, access.epoch);
    });
}

void Histories::keep_up_to_date() {
    up_to_date_ = true;
    for (Shelf& shelf : on_chip_) unshelve(shelf);
    for (auto& each : allocations_) enter_strips(each.second);
}

void Histories::enter(const ShelvedRead& read) {
    const KeptAccess access = accesses_.unpack(read.access);
    Update update(*this, {access.agent.pipe_id().core, read.region.memory});
    for_each_run(read.region, [&](uint64_t address, uint64_t bytes) {
        update.apply(address, bytes, [&](uint64_t, uint64_t, History& history) {
            history.add(access);
            return true;
        });
    });
}

void Histories::enter_strips(AllocationState& state) {
    if (!state.strips) return;
    state.strips->for_each_row([&](uint64_t address, uint64_t bytes, const Lists::Buffer& list) {
        lists_.assign(address, address + bytes, Lists::list_of(list));
    });
    state.strips.reset();
}

void Histories::unshelve(Shelf& shelf) {
    for (const ShelvedRead& read : shelf) enter(read);
    shelf.clear();
}

void Histories::unshelve(const GlobalMemory::Allocation& allocation) {
    AllocationState& state = state_of(allocation);
    const auto enter_in_gm = [&](const ShelvedRead& read) {
        const bool is_strip = update_strip(allocation, read.region, [&](History& history) {
            history.add(accesses_.unpack(read.access));
            return true;
        });
        if (is_strip) return;
        enter_strips(state);
        enter(read);
    };
    state.runs.for_each([&](PackedAccess access, uint64_t address, uint64_t bytes) {
        enter_in_gm({access, {{isa::Space::GM}, address, bytes}});
    });
    state.runs = {};
    std::ranges::for_each(state.shelf, enter_in_gm);
    shelved_in_gm_ -= std::exchange(state.shelf, {}).size();
}

void Histories::collect_garbage() {
    accesses_.collect_garbage([&](const auto& visit) {
        const auto visit_shelf = [&](const Shelf& shelf) { std::ranges::for_each(shelf, visit, &ShelvedRead::access); };
        lists_.for_each_value(visit);
        std::ranges::for_each(on_chip_, visit_shelf);
        for (const auto& [allocation, state] : allocations_) {
            state.runs.for_each([&](PackedAccess access, uint64_t, uint64_t) { visit(access); });
            visit_shelf(state.shelf);
            if (state.strips)
                state.strips->for_each_value([&](const auto& list) { std::ranges::for_each(list, visit); });
        }
    });
}

}  // namespace davsim::model
