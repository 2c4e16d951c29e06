// The command line of `davsim run`.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/base/results/check_selection.h"
#include "runtime/host/choices/suppressions.h"
#include "tools/run/element_name.h"
#include "tools/run/watch/request.h"

namespace davsim::run {

struct Options {
    std::string config;
    std::vector<std::string> overrides;
    model::Checks checks;
    host::Suppressions suppressions;
    std::optional<std::filesystem::path> report_folder;
    bool profiles = false;
    bool waveform = false;
    bool warnings_as_errors = false;
    std::optional<std::string> log;  // its levels, as they were given
    std::optional<std::filesystem::path> log_file;
    std::vector<ElementName> traces;
    std::vector<watch::Request> watches;
    std::optional<std::vector<std::string>> gdb;  // further words for it, if the program is to run under it
    std::vector<std::string> command;             // the program and its arguments, or a case file
    std::optional<int64_t> variant;
    std::optional<std::filesystem::path> kernel;  // a kernel binary in place of a case's kernel
    bool config_given = false;                    // these win over a case's
    bool checks_given = false;

    bool names_case() const;
};

// Empty after answering --help or --version. Throws for wrong usage.
std::optional<Options> parse_options(const std::vector<std::string>& arguments);

}  // namespace davsim::run
