// When each pipe made its accesses. The race check keeps only their epochs, and a race may be found long after the
// first of its two, so a profiled launch keeps this log of them all, at a few bytes each.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "davsim/site.h"
#include "model/base/chip/core_id.h"
#include "model/base/chip/cycles.h"

namespace davsim::model {

// One instruction as it ran once, or a stretch of scalar code.
struct Execution {
    PipeId pipe;
    const isa::Site* site;  // of its command; scalar code has none
    Cycles start, end;
};

class AccessTimes {
public:
    // A pipe's epochs never fall. One that comes again only moves its end.
    void add(uint32_t epoch, const Execution& execution);
    void end_latest(PipeId pipe, Cycles end) { logs_.at(pipe.index()).latest.end = end; }

    // Reads the pipe's whole log.
    std::optional<Execution> find(PipeId pipe, uint32_t epoch) const;

private:
    struct Entry {
        uint64_t epoch = 0, site = 0, start = 0, end = 0;
    };

    struct Log {
        std::deque<uint8_t> steps;  // from each entry to the next, member by member
        Entry stored, latest;       // where the steps end, and the entry after that
    };

    std::deque<Log> logs_;
};

}  // namespace davsim::model
