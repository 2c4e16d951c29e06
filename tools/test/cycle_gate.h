// Holds a suite to the cycles that an earlier run recorded, for `davsim test` and for pytest. Errors are BadInput.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/diff/test_result.h"
#include "tools/test/baseline.h"

namespace davsim::suite {

struct BaselineOptions {
    std::optional<std::filesystem::path> compare, record;
    double percent = 0;

    bool any() const { return compare || record; }
};

// Takes the options' values as they were typed. Their names start with `prefix` in messages.
BaselineOptions baseline_options(const std::optional<std::string>& compare, const std::optional<std::string>& record,
                                 const std::optional<std::string>& percent, std::string_view prefix = "--");

// Checks the choices of --config and --set.
Chip chip_of(const std::filesystem::path& installation, const std::optional<std::string>& config,
             const std::vector<std::string>& overrides, const BaselineOptions& options);

class CycleGate {
public:
    // Refuses before the tests run whatever could not be compared or recorded afterwards.
    CycleGate(BaselineOptions options, Chip chip, std::vector<std::string> names);

    // Why a test that has passed so far fails. Empty if it does not.
    std::string regression_of(const diff::TestResult& test) const;

    // Records the tests that passed, and returns the lines of a summary.
    std::string conclude(const std::vector<diff::TestResult>& tests) const;

private:
    Baseline baseline_to_record() const;
    std::string describe_comparison(const std::vector<diff::TestResult>& tests) const;
    std::string record(const std::vector<diff::TestResult>& tests) const;

    BaselineOptions options_;
    Chip chip_;
    std::vector<std::string> names_;
    std::optional<Baseline> compared_;
};

}  // namespace davsim::suite
