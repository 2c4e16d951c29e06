#include "runtime/host/journal/thread_json.h"

#include <cmath>
#include <map>

namespace davsim::host {
namespace {

void add_warp_totals(const model::WarpTotals& totals, Json& json) {
    const double active_share =
        totals.live_lanes == 0 ? 1 : static_cast<double>(totals.active_lanes) / static_cast<double>(totals.live_lanes);
    json.update({{"instructions", totals.instructions},
                 {"divergent_instructions", totals.divergent},
                 {"active_share", active_share},
                 {"warp_cycles", totals.cycles + totals.waited},
                 {"waiting_warp_cycles", totals.waited},
                 {"gm",
                  {{"accesses", totals.gm.count},
                   {"uncoalesced", totals.gm.wasteful},
                   {"cache_lines", totals.gm.transactions},
                   {"least_cache_lines", totals.gm.least_transactions},
                   {"misses", totals.misses}}},
                 {"ub",
                  {{"accesses", totals.ub.count},
                   {"conflicting", totals.ub.wasteful},
                   {"passes", totals.ub.transactions},
                   {"least_passes", totals.ub.least_transactions}}},
                 {"atomic_collisions", totals.collisions},
                 {"spills", totals.spills}});
}

}  // namespace

Json json_of(const model::ThreadFunctionProfile& function) {
    std::map<std::pair<std::string, uint32_t>, std::pair<Json, model::WarpTotals>> by_line;
    model::WarpTotals all;
    for (const auto& [frames, totals] : function.places) {
        Json place = source_of(frames);
        // What the compiler has merged from several lines belongs to none of them.
        if (place["line"] == 0) place = source_of(function.frames);
        auto& line = by_line[{place["file"], place["line"]}];
        line.first = place;
        line.second += totals;
        all += totals;
    }

    // Warps overlap, so a line gets the share of the function's cycles that it has of theirs.
    const double scale =
        static_cast<double>(function.cycles) / static_cast<double>(std::max<model::Cycles>(1, all.cycles + all.waited));
    Json lines = Json::array();
    model::Cycles warp_cycles = 0, given = 0;
    for (auto& [key, line] : by_line) {
        auto& [json, totals] = line;
        warp_cycles += totals.cycles + totals.waited;
        const model::Cycles until = std::llround(static_cast<double>(warp_cycles) * scale);
        json["cycles"] = until - std::exchange(given, until);
        add_warp_totals(totals, json);
        lines.push_back(std::move(json));
    }

    Json json = source_of(function.frames);
    json.update({{"calls", function.calls},
                 {"cycles", function.cycles},
                 {"threads", function.threads},
                 {"registers", function.registers},
                 {"cache_bytes", function.cache_bytes}});
    add_warp_totals(all, json);
    json["lines"] = std::move(lines);
    return json;
}

}  // namespace davsim::host
