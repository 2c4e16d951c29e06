// What the files of a report are made from.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

namespace davsim::report {

using Json = nlohmann::ordered_json;

struct DetailedLaunch {
    size_t index;  // among the run's launches
    Json launch;   // as report.json has it
    Json detail;   // as host::detail_of makes it
};

struct RunRecord {
    // The members of report.json, but each launch has only its kernel, blocks, completed, cycles and time_us.
    Json report;
    std::vector<DetailedLaunch> detailed;  // a bounded number, in order
};

}  // namespace davsim::report
