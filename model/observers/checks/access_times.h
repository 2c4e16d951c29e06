// When each pipe made its accesses. The race check keeps only their epochs, and a race may be found long after the
// first of its two, so a profiled launch keeps this log of the latest millions, at a few bytes each.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "davsim/site.h"
#include "model/base/chip/core_id.h"
#include "model/base/chip/cycles.h"
#include "model/base/containers/varints.h"

namespace davsim::model {

// One instruction as it ran once, or a stretch of scalar code.
struct Execution {
    PipeId pipe;
    const isa::Site* site;  // of its command; scalar code has none
    Cycles start, end;
};

class AccessTimes {
public:
    // The log has two halves. Once the newer has so many bytes, the older is forgotten.
    explicit AccessTimes(size_t half_bytes = size_t{16} << 20) : half_bytes_(half_bytes) {}

    // A pipe's epochs never fall. One that comes again only moves its end.
    void add(uint32_t epoch, const Execution& execution);
    void end_latest(PipeId pipe, Cycles end) { logs_.at(pipe.index()).latest.end = end; }
    // That access is never to be forgotten.
    void keep(PipeId pipe, uint32_t epoch);

    // Reads the pipe's whole log.
    std::optional<Execution> find(PipeId pipe, uint32_t epoch) const;

private:
    struct Entry {
        uint64_t epoch = 0, site = 0, start = 0, end = 0;
    };

    struct Half {
        // Calls `visit` with each entry.
        template <typename Visit>
        void read(Visit visit) const;

        Varints steps;  // from each entry to the next, member by member
        Entry last;     // where they end
    };

    struct Log {
        Half newer;
        Entry latest;  // which follows it
        Half older;
        std::map<uint64_t, Entry> kept;  // by epoch, and empty until their half is forgotten
    };

    Log& log_of(PipeId pipe);
    void forget_older_half();

    size_t half_bytes_, newer_bytes_ = 0;
    std::vector<Log> logs_;
};

}  // namespace davsim::model
