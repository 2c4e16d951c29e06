// One `davsim run` for each variant, as `davsim test` and `davsim sweep` start and judge it.
#pragma once

#include "tools/diff/test_result.h"
#include "tools/test/options.h"

namespace davsim::suite {

// The report is kept in `kept`, with a profile, unless that is empty. The job refers to the other arguments.
support::Job job_for(const Test& test, const std::filesystem::path& installation, const RunOptions& options,
                     const std::filesystem::path& kept);

Outcome outcome_before_running(const Test& test);
void record_result(const support::JobResult& result, const support::JobLimits& limits, Outcome& outcome);
diff::TestResult result_of(const Outcome& outcome);

}  // namespace davsim::suite
