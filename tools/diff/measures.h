// What `davsim diff` takes from a report.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace davsim::diff {

struct LineMeasures {
    uint64_t critical = 0, busy = 0;
};

// The file's name without its folders, so that two checkouts match, and the line.
using SourceLine = std::pair<std::string, uint64_t>;

// Summed over the kernel's launches.
struct KernelMeasures {
    uint64_t launches = 0, cycles = 0;
    std::map<std::string, uint64_t> pipes;  // busy cycles, on the busiest core
    std::map<SourceLine, LineMeasures> lines;
    bool has_lines = true;  // for every launch
};

struct Measures {
    std::map<std::string, KernelMeasures> kernels;
    uint64_t cycles = 0;
    std::string failure;                         // why the run's figures cannot be trusted, if so
    std::map<std::string, std::string> figures;  // of the config
    std::string davsim_version;
    std::string case_name;  // as `davsim test` has it; empty for a program
    bool has_timing = true;
};

// Takes a report's folder, or its report.json. Throws BadInput.
Measures read_measures(const std::filesystem::path& report);

// Sums these files of one test, which need have no launch. Throws BadInput.
Measures read_reports(const std::vector<std::filesystem::path>& files);

}  // namespace davsim::diff
