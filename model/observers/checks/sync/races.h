// Finds pairs of accesses to one byte, at least one of them a write, that nothing orders.
#pragma once

#include <boost/container/small_vector.hpp>

#include "model/observers/checks/check.h"
#include "model/observers/checks/sync/cached_lines.h"
#include "model/observers/checks/sync/histories.h"
#include "model/observers/checks/sync/ordering.h"
#include "model/observers/checks/sync/write_comparison.h"

namespace davsim::model {

class Races {
public:
    // Is told of each run of bytes that a pipe accesses, as `place.later`.
    class Listener {
    public:
        virtual void accessed(const Actor& actor, const Conflict& place, bool past_cache) = 0;

    protected:
        ~Listener() = default;
    };

    Races(const CheckContext& context, Ordering& ordering);

    void operation(const Actor& actor, const isa::Operation& operation, bool polls);
    void before_vector_function(const Actor& actor, const VectorFunction& function, const KnownAccesses& known);
    void vector_function(const Actor& actor, const VectorAccesses& accesses);
    void scalar(const Actor& actor, const ScalarAccess& scalar, std::span<const std::byte> stored);

    // For ThreadRaces, in threads_and_pipes.cpp. The accesses of threads are not kept here.
    using Accesses = boost::container::small_vector<Conflict::Access, 2>;
    void tell(Listener& listener);
    bool has_accesses(MemoryId memory, uint64_t address, uint64_t bytes);
    bool concern_threads(const Actor& call, MemoryId memory, uint64_t address, uint64_t bytes);
    bool is_written(const GlobalMemory::Allocation& allocation) { return histories_.is_written(allocation); }
    void threads_write_to(uint64_t address) { histories_.note_write(*gm_.find(address)); }
    // Gives those that it races with.
    Accesses thread_access(const Actor& thread, const isa::Region& region, AccessKind kind);
    void replayed_threads(const Actor& call, std::span<const ThreadReach> reaches);
    bool unordered(const Actor& actor, const Conflict::Access& earlier, isa::Space space);

    CachedLines& cached_lines() { return lines_; }
    WriteComparison& comparison() { return comparison_; }
    RaceReports& reports() { return reports_; }
    const std::vector<Race>& found() const { return reports_.found(); }

private:
    using Access = Conflict::Access;

    struct Instruction {
        bool compares_writes = false;    // its values can be had
        bool past_cache = false;         // a scalar access that the data cache has no part in
        bool auto_synchronised = false;  // a scalar access for which the compiler orders its core's pipes
    };

    // An access to one region, as it is entered.
    struct Touch {
        const Actor& actor;
        Access access;
        bool may_be_cached = false;  // scalar code may have lines of it
        KeptAccess kept = {};
        std::optional<VectorClock> released = {};
    };

    void access(const Actor& actor, const isa::Region& region, AccessKind kind);
    // These give true if that is all there is to do, and otherwise leave the region's histories fit to be updated.
    bool put_off_in_gm(Touch& touch, const isa::Region& region);
    bool put_off_on_chip(const Touch& touch, MemoryId memory, const isa::Region& region);
    bool may_race(const Actor& actor, AccessKind kind, const History& history, isa::Space space);
    bool is_clear_on_chip(const Actor& actor, const isa::Region& region, AccessKind kind);
    void record(Touch& touch, MemoryId memory, const isa::Region& region);
    void keep(Touch& touch, bool may_be_flag);
    // These give true if there was nothing to find.
    bool enter(const Touch& touch, const Conflict& place, History& history);
    bool check_read_or_update(const Actor& actor, const Conflict& place, const History& history);
    bool check_write(const Actor& actor, const Conflict& place, History& history);
    void acquire(const Actor& actor, MemoryId memory, uint64_t address, uint64_t bytes);
    Conflict* noted_like(const Conflict& conflict);
    void note(const Conflict& conflict);
    void report_conflicts(bool under_unit_flags = false);

    const GlobalMemory& gm_;
    Ordering& ordering_;
    Findings& findings_;
    bool has_values_;
    uint64_t ub_bytes_;
    RaceReports reports_;
    WriteComparison comparison_;
    CachedLines lines_;
    Histories histories_;
    Listener* listener_ = nullptr;
    Instruction in_hand_;
    std::vector<Conflict> conflicts_;  // of that instruction
    bool kept_ub_ = false;             // for the vector function that is checked next
};

}  // namespace davsim::model
