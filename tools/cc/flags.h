// Turns bisheng's command line into Clang's.
#pragma once

#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/cc/operator/tree_files.h"
#include "tools/cc/source/kernel_type.h"

namespace davsim::cc {

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Flags {
    std::vector<std::string> clang;        // for Clang's driver
    std::vector<std::string> inputs;       // the files that the line names
    std::set<std::string> kernel_sources;  // those that may hold device code
    DeviceOptions device;
    OperatorPlaces operator_places;  // no folder, unless the source wraps the entry of a registered operator
    bool has_inputs = false;
    bool help = false;
    bool makes_archive = false;
    bool sets_up_editor = false;  // `davsim editor`
    std::string tidy;             // the clang-tidy to run instead of compiling
    std::string input_list;       // the file of --list-inputs
    std::string cache;            // the folder of --cache

    bool is_operator() const { return !operator_places.folder.empty(); }
};

// Under the names bisheng and ccec, a C++ source is plain host code unless the line names an architecture.
Flags read_flags(const std::vector<std::string>& arguments, bool has_vendor_name);

}  // namespace davsim::cc
