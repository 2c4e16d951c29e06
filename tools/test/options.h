// The command line of `davsim test`.
#pragma once

#include "tools/support/command_line.h"
#include "tools/support/pool.h"
#include "tools/test/cycle_gate.h"
#include "tools/test/suite.h"

namespace davsim::suite {

// Those that `davsim sweep` has too.
struct RunOptions {
    support::JobLimits limits;
    std::optional<std::filesystem::path> report_folder;
    std::optional<std::string> config;
    std::vector<std::string> overrides;
    std::vector<std::string> for_run;  // the words that every `davsim run` gets
};

void describe_run_options(boost::program_options::options_description& described);
RunOptions read_run_options(const support::CommandLine& line);

struct Options {
    std::vector<std::string> paths;  // of cases, or of JUnit files to merge
    bool merge = false;
    Shard shard;
    std::optional<std::filesystem::path> junit;
    RunOptions runs;
    BaselineOptions baselines;
};

// Empty after answering --help. Throws for wrong usage.
std::optional<Options> parse_options(const std::vector<std::string>& arguments);

}  // namespace davsim::suite
