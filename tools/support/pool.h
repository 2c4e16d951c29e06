// Runs commands, some at a time, each in its own process group and within a time limit.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "tools/support/process.h"

namespace davsim::support {

struct Job {
    // The program's path and its arguments, given the folder in which it may leave a report.json.
    std::function<std::vector<std::string>(const std::filesystem::path& report_folder)> command;
    std::filesystem::path report_folder;  // empty for a temporary one
    Surroundings surroundings = {};
};

struct JobResult {
    int status = 0;  // 128 + n after signal n
    bool timed_out = false;
    double seconds = 0;
    std::string output;  // both streams; only the start and the end of a long one
    std::string report;  // the text of report.json, if the job wrote one
};

struct JobLimits {
    size_t jobs = 1;
    double seconds = 0;  // for each job; 0 for no limit
};

// Starts the jobs in order, and calls `finished` as each ends. Nothing that a job started outlives it.
// Returns 0, or the signal that interrupted the run; the jobs that it cut short have no result.
int run_jobs(const std::vector<Job>& jobs, const JobLimits& limits,
             const std::function<void(size_t index, const JobResult& result)>& finished);

}  // namespace davsim::support
