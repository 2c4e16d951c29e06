// `davsim run`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/base/config/config.h"
#include "tools/run/options.h"
#include "tools/run/report.h"
#include "tools/support/process.h"

namespace davsim::operators {
struct Choice;
}

namespace davsim::run {

// Returns the exit status. Wrong usage and bad input throw, with a message for the user.
int run(const std::filesystem::path& installation, const std::vector<std::string>& arguments);

// The config that the options choose. Throws ConfigError unless the model accepts every figure.
model::Config checked_config(const std::filesystem::path& installation, const Options& options);

// Empties the log's file, which all variants of a case then share. Call it once the input has been checked.
void prepare_log_file(const Options& options);

// Sets the variables from which a runtime, in this process or in a child, takes the options.
void pass_to_runtime(const std::filesystem::path& installation, const Options& options, const std::string& journal);

// Writes the report folder of a run that has left this journal. An operator's also has the JSON of its choice.
void report_on(const Options& options, const model::Config& config, const std::filesystem::path& journal,
               support::Ending ending, std::string_view operator_json = "");

// What a case adds to the run of its host program.
struct CaseParts {
    Judge judge;
    Amendment amend;
    const operators::Choice* choice = nullptr;
};

// Runs `command`, writes the report folder, prints the summary and returns the exit status.
int run_and_report(const std::filesystem::path& installation, const Options& options, const model::Config& config,
                   const std::vector<std::string>& command, const CaseParts& parts = {});

}  // namespace davsim::run
