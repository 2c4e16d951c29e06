#include "model/observers/checks/sync/histories.h"

#include <algorithm>
#include <utility>

#include "model/base/chip/runs.h"
#include "model/observers/checks/run_shape.h"

namespace davsim::model {
namespace {

constexpr size_t kMostShelvedInGm = 1 << 18;  // about 30 MB
constexpr size_t kMostShelvedOnChip = 64;     // each access looks through them

bool hulls_overlap(const isa::Region& one, const isa::Region& other) {
    return one.address < other.address + other.extent() && other.address < one.address + one.extent();
}

bool have_same_bytes(const isa::Region& one, const isa::Region& other) {
    const auto same = [](const auto& a, const auto& b) { return a.count == b.count && a.stride == b.stride; };
    return one.address == other.address && one.bytes == other.bytes &&
           std::ranges::equal(one.repeats, other.repeats, same);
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

void Histories::Update::remember(Lists::List before, const History& after) {
    before_.assign(before.begin(), before.end());
    after_.clear();
    if (after.write.series != 0) after_.push_back(after.write.packed());
    for (const KeptAccess& access : after.since) after_.push_back(access.packed());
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

bool Histories::shelve_in_gm(const GlobalMemory::Allocation& allocation, const Conflict::Access& read,
                             const isa::Region& region) {
    AllocationState& state = allocations_[&allocation];
    // One run is as quickly entered, but must not overtake those on the shelf.
    if (state.written || (state.shelf.empty() && region.extent() == region.bytes)) return false;
    state.shelf.push_back({accesses_.keep(read).packed(), region});
    if (++shelved_in_gm_ == kMostShelvedInGm) {
        for (auto& [each, its_state] : allocations_) unshelve(its_state);
    }
    return true;
}

void Histories::note_write(const GlobalMemory::Allocation& allocation) {
    AllocationState& state = allocations_[&allocation];
    if (!std::exchange(state.written, true)) unshelve(state);
}

void Histories::shelve_on_chip(MemoryId memory, const Conflict::Access& read, const isa::Region& region) {
    Shelf& shelf = on_chip_[memory.index];
    if (shelf.size() == kMostShelvedOnChip) unshelve(shelf);
    const auto last = std::find_if(shelf.rbegin(), shelf.rend(),
                                   [&](const ShelvedRead& each) { return hulls_overlap(each.region, region); });
    const bool repeats = last != shelf.rend() && accesses_.unpack(last->access).agent == read.agent &&
                         have_same_bytes(last->region, region);
    (repeats ? *last : shelf.emplace_back()) = {accesses_.keep(read).packed(), region};
}

bool Histories::has_shelved_reads(MemoryId memory, const isa::Region& region) const {
    return std::ranges::any_of(on_chip_[memory.index],
                               [&](const ShelvedRead& read) { return hulls_overlap(read.region, region); });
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

void Histories::unshelve_all_on_chip() {
    for (Shelf& shelf : on_chip_) unshelve(shelf);
}

void Histories::unshelve(Shelf& shelf) {
    for (const ShelvedRead& read : shelf) {
        const KeptAccess access = accesses_.unpack(read.access);
        Update update(*this, {access.agent.pipe_id().core, read.region.memory});
        for_each_run(read.region, [&](uint64_t address, uint64_t bytes) {
            update.apply(address, bytes, [&](uint64_t, uint64_t, History& history) {
                history.add(access);
                return true;
            });
        });
    }
    shelf.clear();
}

void Histories::unshelve(AllocationState& allocation) {
    shelved_in_gm_ -= allocation.shelf.size();
    unshelve(allocation.shelf);
    allocation.shelf.shrink_to_fit();
}

void Histories::collect_garbage() {
    accesses_.collect_garbage([&](const auto& visit) {
        const auto visit_shelf = [&](const Shelf& shelf) { std::ranges::for_each(shelf, visit, &ShelvedRead::access); };
        lists_.for_each_value(visit);
        std::ranges::for_each(on_chip_, visit_shelf);
        for (const auto& [allocation, state] : allocations_) visit_shelf(state.shelf);
    });
}

}  // namespace davsim::model
