// Finds pairs of accesses to one byte, at least one of them a write, that nothing orders.
#pragma once

#include <boost/container/small_vector.hpp>
#include <unordered_map>

#include "model/base/events/vector_function.h"
#include "model/observers/checks/cached_lines.h"
#include "model/observers/checks/findings.h"
#include "model/observers/checks/memory_id.h"
#include "model/observers/checks/ordering.h"
#include "model/observers/checks/race.h"

namespace davsim::model {

class Races {
public:
    Races(uint32_t clusters, uint32_t line_bytes, const GlobalMemory& gm, Ordering& ordering, Findings& findings);

    void operation(const Actor& actor, const isa::Operation& operation, bool polls);
    void vector_function(const Actor& actor, const VectorAccesses& accesses);
    void scalar(const Actor& actor, const isa::Region& region, AccessKind kind, bool auto_synchronised, bool cached);

    CachedLines& cached_lines() { return lines_; }
    const std::vector<Race>& found() const { return found_; }

private:
    struct Access {
        const isa::Site* site = nullptr;
        Epoch epoch = 0;  // 0 for none
        Agent agent;
        AccessKind kind = AccessKind::Write;

        bool operator==(const Access&) const = default;
    };

    // What is ordered after these is ordered after all older accesses, unless a race has been reported already.
    struct History {
        Access write;
        boost::container::small_vector<Access, 1> since;  // each agent's last read and last atomic update
        std::shared_ptr<const VectorClock> released;      // by a write that may serve as a flag

        void add(const Access& read_or_update);
        bool operator==(const History&) const = default;
    };

    struct Conflict {
        Access earlier;  // in the order of execution
        Access later;
        isa::Space space;
        uint64_t address;
        uint64_t bytes;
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
    void record(const Actor& actor, MemoryId memory, uint64_t address, uint64_t bytes, AccessKind kind);
    void acquire(const Actor& actor, uint64_t address, uint64_t bytes);
    bool note_if_unordered(const Actor& actor, const Conflict& conflict);
    void report_conflicts();
    Finding describe(const Conflict& conflict) const;

    const GlobalMemory& gm_;
    Ordering& ordering_;
    Findings& findings_;
    CachedLines lines_;
    std::vector<RangeMap<History>> memories_;
    std::unordered_map<const GlobalMemory::Allocation*, ShelvedReads> shelves_;
    size_t shelved_ = 0;
    std::vector<Conflict> conflicts_;  // of the instruction in hand
    bool past_cache_ = false;          // whether that is a scalar access that the data cache has no part in
    std::vector<Race> found_;
};

}  // namespace davsim::model
