// Matches the tests of a run with those of a baseline, wherever the checkout is and whichever folder it is run from.
#pragma once

#include <optional>
#include <vector>

#include "tools/test/baseline_file.h"

namespace davsim::suite {

// A baseline file, whose names have been found among the files of this checkout.
class Baseline {
public:
    // `names` are those of the run's tests, from the current folder. Throws BadInput if the file is another suite's.
    Baseline(BaselineFile file, const std::filesystem::path& path, const std::vector<std::string>& names);

    const BaselineFile& file() const { return file_; }
    std::optional<uint64_t> cycles_of(const std::string& name) const;
    // The entries whose file, or whose variant of a case, no longer exists.
    std::vector<std::string> vanished() const;
    // The test's name in the file.
    std::string key_of(const std::string& name) const;

private:
    BaselineFile file_;
    std::filesystem::path root_;               // from which the file names its tests
    bool has_checkout_ = false;                // shards may be merged on a machine without one
    std::map<std::string, std::string> keys_;  // by name with an absolute path
};

}  // namespace davsim::suite
