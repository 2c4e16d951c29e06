// What a copy asks of GM: requests, each for some sectors of one line of L2.
#pragma once

#include <cstdint>

#include "model/memory/runs.h"
#include "model/settings.h"

namespace davsim::model {

struct GmTraffic {
    uint64_t bytes = 0;  // in whole sectors
    uint64_t requests = 0;
    uint64_t misses = 0;  // the requests that wait for HBM
    uint64_t hbm_read_bytes = 0;
    uint64_t hbm_written_bytes = 0;
};

// The sectors from `first` up to `end`, which is one request for each line that they touch.
struct Sectors {
    uint64_t first;
    uint64_t end;
    bool written;
};

// Calls `visit` with the sectors of each run in GM, and gives the count of requests and their bytes.
template <typename Visit>
GmTraffic for_each_gm_run(const isa::Operation& operation, const GmSettings& gm, Visit visit) {
    GmTraffic traffic{.bytes = operation.work.bytes};
    for (const auto* regions : {&operation.footprint.reads, &operation.footprint.writes}) {
        for (const isa::Region& region : *regions) {
            if (region.memory.space != isa::Space::GM) continue;
            for_each_run(region, [&](uint64_t address, uint64_t bytes) {
                const uint64_t first = address / gm.sector_bytes, last = (address + bytes - 1) / gm.sector_bytes;
                const uint64_t requests = last / gm.sectors_per_line - first / gm.sectors_per_line + 1;
                traffic.bytes += (last + 1 - first) * gm.sector_bytes - bytes;
                traffic.requests += requests;
                visit(Sectors{first, last + 1, regions == &operation.footprint.writes}, requests);
            });
        }
    }
    return traffic;
}

}  // namespace davsim::model
