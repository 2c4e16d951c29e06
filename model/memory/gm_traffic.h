// What a copy asks of GM: requests, each for some sectors of one line of L2.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/memory/runs.h"
#include "model/settings.h"

namespace davsim::model {

struct GmRequest {
    uint64_t line;
    uint8_t sectors;  // a bit for each
    bool writes;
};

struct GmTraffic {
    uint64_t bytes = 0;  // in whole sectors
    uint64_t requests = 0;
    uint64_t misses = 0;  // the requests that wait for HBM
    uint64_t hbm_read_bytes = 0;
    uint64_t hbm_written_bytes = 0;
};

// Calls `visit` for each request, and gives their count and their bytes.
template <typename Visit>
GmTraffic for_each_request(const isa::Operation& operation, const GmSettings& gm, Visit visit) {
    GmTraffic traffic{.bytes = operation.work.bytes};
    const auto add_run = [&](uint64_t address, uint64_t bytes, bool writes) {
        const uint64_t first = address / gm.sector_bytes;
        uint64_t sectors = (address + bytes - 1) / gm.sector_bytes - first + 1;
        traffic.bytes += sectors * gm.sector_bytes - bytes;
        uint64_t line = first / gm.sectors_per_line;
        for (uint64_t skipped = first % gm.sectors_per_line; sectors > 0; skipped = 0, ++line) {
            const uint64_t taken = std::min(sectors, gm.sectors_per_line - skipped);
            visit(GmRequest{line, static_cast<uint8_t>(((1U << taken) - 1) << skipped), writes});
            ++traffic.requests;
            sectors -= taken;
        }
    };
    for (const auto* regions : {&operation.footprint.reads, &operation.footprint.writes}) {
        const bool writes = regions == &operation.footprint.writes;
        for (const isa::Region& region : *regions) {
            if (region.memory.space != isa::Space::GM) continue;
            for_each_run(region, [&](uint64_t address, uint64_t bytes) { add_run(address, bytes, writes); });
        }
    }
    return traffic;
}

}  // namespace davsim::model
