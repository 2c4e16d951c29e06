// The race check's shadow memory: for each byte of the chip, the accesses that later ones must be checked against.
#pragma once

#include <optional>
#include <unordered_map>

#include "model/base/containers/list_map.h"
#include "model/observers/checks/page_table.h"
#include "model/observers/checks/sync/access_table.h"
#include "model/observers/checks/sync/read_log.h"
#include "model/observers/checks/sync/strips.h"

namespace davsim::model {

// What is ordered after these is ordered after all older accesses, unless a race has been reported already.
struct History {
    // Its series also has what the bytes release, if they may serve as a flag.
    KeptAccess write;
    // Each agent's last read and last atomic update since. Also the write's rivals: older writes that nothing orders
    // before it, which are harmless only until another value follows.
    boost::container::small_vector<KeptAccess, 4> since;

    void add(const KeptAccess& access);
};

// Many small runs take long to enter one by one, so that is put off where it has nothing to race with. A read may
// wait on a *shelf*, in order, and an allocation may be kept as Strips. Most stay so until they no longer matter.
class Histories {
    using Lists = ListMap<PackedAccess>;

public:
    // Alters the histories of one access, run by run.
    class Update {
    public:
        Update(Histories& histories, MemoryId memory) : histories_(histories), base_(base_of(memory)) {
            histories.collect_garbage();
        }

        // Calls `change(begin, end, history)` for each stretch of bytes with one history. If that returns true, it has
        // done nothing but alter the history, and the next stretch with the same gets the same with no call.
        template <typename Change>
        void apply(uint64_t address, uint64_t bytes, Change change) {
            const uint64_t place = base_ + address;
            histories_.lists_.update(place, place + bytes, [&](uint64_t begin, uint64_t end, Lists::List list) {
                if (!repeats_ || !std::ranges::equal(list, Lists::list_of(before_))) {
                    History& history = histories_.unpack(list, histories_.changed_);
                    repeats_ = change(begin - base_, end - base_, history);
                    before_.assign(list.begin(), list.end());
                    pack(history, after_);
                }
                return Lists::list_of(after_);
            });
        }

        void prefetch(uint64_t address) { histories_.lists_.prefetch(base_ + address); }

    private:
        Histories& histories_;
        uint64_t base_;
        Lists::Buffer before_, after_;
        bool repeats_ = false;
    };

    explicit Histories(uint32_t clusters);

    AccessTable& accesses() { return accesses_; }

    // Calls `visit(begin, end, history)` for each stretch that has one. It sees neither shelves nor strips.
    template <typename Visit>
    void for_each(MemoryId memory, uint64_t begin, uint64_t end, Visit visit) {
        const uint64_t base = base_of(memory);
        History history;
        lists_.for_each(base + begin, base + end, [&](uint64_t from, uint64_t to, Lists::List list) {
            visit(from - base, to - base, unpack(list, history));
        });
    }
    bool any_in(MemoryId memory, uint64_t begin, uint64_t end) {
        return lists_.any_in(base_of(memory) + begin, base_of(memory) + end);
    }

    // In GM, most allocations are only read. True if the read need not be entered.
    bool shelve_in_gm(const GlobalMemory::Allocation& allocation, const Conflict::Access& read,
                      const isa::Region& region);
    void note_write(const GlobalMemory::Allocation& allocation);
    bool is_written(const GlobalMemory::Allocation& allocation) { return state_of(allocation).written; }

    // Gives `change(history)`, or false if the region can be no strip.
    template <typename Change>
    bool update_strip(const GlobalMemory::Allocation& allocation, const isa::Region& region, Change change) {
        AllocationState& state = state_of(allocation);
        Lists::Buffer* list = state.strips ? state.strips->at(allocation.address, region) : nullptr;
        if (list == nullptr) return false;
        collect_garbage();
        if (!change(unpack(Lists::list_of(*list), changed_))) return false;
        pack(changed_, *list);
        return true;
    }
    // It gets no strips again.
    void enter_strips(const GlobalMemory::Allocation& allocation) { enter_strips(state_of(allocation)); }

    // On the chip, most buffers are next written whole, which leaves nothing of the reads before.
    void shelve_on_chip(MemoryId memory, const Conflict::Access& read, const isa::Region& region);
    // Drops the reads whose bytes all lie in one run of the write, and that are ordered before it.
    void drop_overwritten_reads(MemoryId memory, const isa::Region& write, Agent writer, const VectorClock& known);
    // Enters those that may touch the region.
    void unshelve(MemoryId memory, const isa::Region& region);

    // From now on, only reads of GM are put off.
    void keep_up_to_date();
    bool is_up_to_date() const { return up_to_date_; }

private:
    struct ShelvedRead {
        PackedAccess access;
        isa::Region region;
    };
    using Shelf = std::vector<ShelvedRead>;

    struct AllocationState {
        ReadLog runs;  // reads of one run, all older than the shelf's
        Shelf shelf;
        std::optional<Strips<Lists::Buffer>> strips;  // until it has other histories
        bool written = false;
    };

    History& unpack(Lists::List list, History& history) const;
    static void pack(const History& history, Lists::Buffer& list);
    AllocationState& state_of(const GlobalMemory::Allocation& allocation);
    void enter(const ShelvedRead& read);
    void enter_strips(AllocationState& state);
    void unshelve(Shelf& shelf);
    void unshelve(const GlobalMemory::Allocation& allocation);
    void collect_garbage();

    AccessTable accesses_;
    Lists lists_;  // by place; the write comes first, if there is one
    History changed_;
    std::unordered_map<const GlobalMemory::Allocation*, AllocationState> allocations_;
    size_t shelved_in_gm_ = 0;
    std::vector<Shelf> on_chip_;  // by memory
    bool up_to_date_ = false;
};

}  // namespace davsim::model
