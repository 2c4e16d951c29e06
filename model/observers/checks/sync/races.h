// Finds pairs of accesses to one byte, at least one of them a write, that nothing orders.
#pragma once

#include <boost/container/small_vector.hpp>
#include <unordered_map>

#include "model/observers/checks/check.h"
#include "model/observers/checks/sync/cached_lines.h"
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
    void tell(Listener& listener) { listener_ = &listener; }
    bool has_accesses(MemoryId memory, uint64_t address, uint64_t bytes) const;
    bool concern_threads(const Actor& call, MemoryId memory, uint64_t address, uint64_t bytes);
    bool is_written(const GlobalMemory::Allocation& allocation) { return shelves_[&allocation].allocation_written; }
    void threads_write_to(uint64_t address);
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

    // What is ordered after these is ordered after all older accesses, unless a race has been reported already.
    struct History {
        Access write;
        // Each agent's last read and last atomic update since. Also the write's rivals: older writes that nothing
        // orders before it, which are harmless only until another value follows.
        boost::container::small_vector<Access, 1> since;
        std::shared_ptr<const VectorClock> released;  // by a write that may serve as a flag

        void add(const Access& access);
        bool operator==(const History&) const = default;
    };

    struct Instruction {
        bool compares_writes = false;    // its values can be had
        bool past_cache = false;         // a scalar access that the data cache has no part in
        bool auto_synchronised = false;  // a scalar access for which the compiler orders its core's pipes
    };

    // Most allocations are only read, and reads cannot race with each other. So these are not looked at until something
    // writes to their allocation.
    struct ShelvedReads {
        std::vector<std::pair<Access, isa::Region>> reads;
        bool allocation_written = false;
    };

    bool shelve(const Actor& actor, const isa::Region& region, AccessKind kind);
    void unshelve(ShelvedReads& shelf);
    void access(const Actor& actor, const isa::Region& region, AccessKind kind);
    void record(const Actor& actor, isa::Memory seen, uint64_t address, uint64_t bytes, AccessKind kind);
    void check_read_or_update(const Actor& actor, const Conflict& place, const History& history);
    void check_write(const Actor& actor, const Conflict& place, History& history);
    void acquire(const Actor& actor, MemoryId memory, uint64_t address, uint64_t bytes);
    Conflict* noted_like(const Conflict& conflict);
    void note(const Conflict& conflict);
    void report_conflicts(bool under_unit_flags = false);

    const GlobalMemory& gm_;
    Ordering& ordering_;
    Findings& findings_;
    bool has_values_;
    RaceReports reports_;
    WriteComparison comparison_;
    CachedLines lines_;
    std::vector<RangeMap<History>> memories_;
    std::unordered_map<const GlobalMemory::Allocation*, ShelvedReads> shelves_;
    size_t shelved_ = 0;
    Listener* listener_ = nullptr;
    Instruction in_hand_;
    std::vector<Conflict> conflicts_;  // of that instruction
    bool kept_ub_ = false;             // for the vector function that is checked next
};

}  // namespace davsim::model
