// What a copy asks of GM: requests, each for some sectors of one line of L2.
#pragma once

#include <cstdint>

#include "model/base/chip/runs.h"
#include "model/base/settings/settings.h"

namespace davsim::model {

struct GmTraffic {
    uint64_t bytes = 0;  // in whole sectors
    uint64_t requests = 0;
    uint64_t misses = 0;  // the requests that wait for HBM
    uint64_t hbm_read_bytes = 0;
    uint64_t hbm_unread_bytes = 0;  // the rest of the lines of which HBM gives only a part
    uint64_t hbm_written_bytes = 0;
    uint32_t latest_fill = 0;  // the last to have been asked for, of the fills that brought the lines that it reads
};

// The sectors from `first` up to `end`.
struct Sectors {
    uint64_t first;
    uint64_t end;
    uint64_t requests;  // one for each line that they touch
    bool written;
};

// Counts an operation's requests and their bytes. `serve` is given each run in GM, to add what that asks of HBM.
template <typename Serve>
GmTraffic gm_traffic(const isa::Operation& operation, const GmSettings& gm, Serve serve) {
    GmTraffic traffic{.bytes = operation.work.bytes};
    operation.footprint.for_each_in(isa::Space::GM, [&](const isa::Region& region, bool written) {
        for_each_run(region, [&](uint64_t address, uint64_t bytes) {
            const uint64_t first = address / gm.sector_bytes, last = (address + bytes - 1) / gm.sector_bytes;
            const uint64_t requests = last / gm.sectors_per_line - first / gm.sectors_per_line + 1;
            traffic.bytes += (last + 1 - first) * gm.sector_bytes - bytes;
            traffic.requests += requests;
            // To write part of a sector, L2 must have the rest.
            const bool ragged_start = address % gm.sector_bytes != 0;
            const bool ragged_end = (address + bytes) % gm.sector_bytes != 0 && (!ragged_start || first != last);
            if (written && ragged_start) serve(Sectors{first, first + 1, 1, false}, traffic);
            if (written && ragged_end) serve(Sectors{last, last + 1, 1, false}, traffic);
            serve(Sectors{first, last + 1, requests, written}, traffic);
        });
    });
    return traffic;
}

}  // namespace davsim::model
