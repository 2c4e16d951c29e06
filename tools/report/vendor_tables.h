// The CSV files of the vendor's profiler. What davsim does not model is NA.
#pragma once

#include <string>

#include "tools/report/timeline.h"

namespace davsim::report {

// A row for each launch.
std::string op_basic_info(const RunRecord& record);

// A row for each core. `launch` is as report.json has it, with a profile.
std::string pipe_utilization(const Json& launch, double clock_mhz);

// One core's instructions and source lines, the longest first.
std::string instr_exe(const Timeline& timeline, const std::string& core);
std::string code_exe(const Timeline& timeline, const std::string& core);

}  // namespace davsim::report
