// Turns the runtime's journal into a summary and into report.json.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "model/base/config/config.h"
#include "model/base/results/check_selection.h"
#include "tools/report/run_record.h"
#include "tools/run/verdict.h"
#include "tools/support/process.h"

namespace davsim::run {

// What --skip left out.
struct Skipped {
    std::string_view part;    // as the option names it
    std::string_view caveat;  // a sentence for people
};

// Changes one of `launches` before anything reads it.
using Amendment = std::function<void(nlohmann::ordered_json&)>;

struct RunFacts {
    const std::vector<std::string>& command;
    const model::Config& config;
    model::Checks checks;
    support::Ending ending;
    const Judge& judge;
    std::optional<Skipped> skipped = std::nullopt;
    bool warnings_as_errors = false;
    std::string_view operator_json = {};  // what its tiling chose, if an operator ran
    Amendment amend = {};
};

struct Outcome {
    Summary summary;
    std::optional<Verdict> verdict;
    int status = 0;                                          // of `davsim run`
    std::optional<report::RunRecord> record = std::nullopt;  // if a report is written
};

// Writes the report to `report`, unless that is null, a launch at a time: a long run's would not fit in memory.
Outcome digest_journal(const std::filesystem::path& journal, const RunFacts& facts, std::ostream* report);

}  // namespace davsim::run
