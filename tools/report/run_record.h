// What the files of a report are made from.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

namespace davsim::report {

using Json = nlohmann::ordered_json;

struct DetailedLaunch {
    size_t index;  // among the run's launches
    // As report.json has it. One that failed also has its `profile` up to then, with a null `bound` and `roofline`.
    Json launch;
    // The members of model::Profile that are about time, with lists of small structs as flat lists of numbers:
    //   lanes: one for each pipe, with `core`, `pipe`, `spans_end`, `spans_resume`, `waits_at`, `critical_cycles`,
    //     `occupancy`, `instructions` ([index, count, cycles, stall cycles] each), `spans` (start, length, instruction,
    //     waits) and `untaken_sets` (cycle, instruction)
    //   arrows: the set's lane and cycle, the wait's lane and cycle, and the instruction of each
    //   critical: lane, start, length
    //   marks: `kind`, `severity`, `fatal`, `message`, and `sites` of `lane`, `start`, `length`, `note` and a place
    //   critical_core, slice_cycles
    Json detail;
};

struct RunRecord {
    // The members of report.json, but each launch has only its kernel, blocks, completed, cycles and time_us.
    Json report;
    std::vector<DetailedLaunch> detailed;  // a bounded number, in order
};

}  // namespace davsim::report
