// Sums up launches.
#include "runtime/host/journal/results.h"

#include <algorithm>

namespace davsim::host {

const model::Finding* fatal_finding(const std::vector<model::Finding>& findings) {
    const auto found = std::ranges::find_if(findings, &model::Finding::fatal);
    return found == findings.end() ? nullptr : &*found;
}

std::vector<model::PipeResult> busiest_pipes(const model::LaunchResult& launch) {
    std::vector<model::PipeResult> busiest;
    for (const model::CoreResult& core : launch.cores) {
        for (const model::PipeResult& pipe : core.pipes) {
            const auto found = std::ranges::find(busiest, pipe.pipe, &model::PipeResult::pipe);
            if (found == busiest.end()) {
                busiest.push_back(pipe);
            } else if (pipe.busy_cycles > found->busy_cycles) {
                *found = pipe;
            }
        }
    }
    return busiest;
}

}  // namespace davsim::host
