// The command line of `davsim test`.
#pragma once

#include "tools/test/pool.h"
#include "tools/test/suite.h"

namespace davsim::suite {

struct Options {
    std::vector<std::string> paths;  // of cases, or of JUnit files to merge
    bool merge = false;
    Shard shard;
    pool::Limits limits;
    std::optional<std::filesystem::path> junit, report_folder;
    std::optional<std::string> config;
    std::vector<std::string> for_run;  // the words that every `davsim run` gets
};

// Empty after answering --help. Throws for wrong usage.
std::optional<Options> parse_options(const std::vector<std::string>& arguments);

}  // namespace davsim::suite
