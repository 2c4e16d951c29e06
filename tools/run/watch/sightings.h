// Prints and saves what a watch has seen.
#pragma once

#include "tools/run/watch/request.h"

namespace davsim::watch {

// Gives the text, and saves the arrays if the request has a folder. `saved` has the files of this run so far.
std::string present(const Request& request, const model::Sighting& sighting, std::set<std::filesystem::path>& saved);

// How often the line ran, or why nothing was seen of it.
std::string describe(const Request& request, const model::WatchTally& tally, uint64_t shown);

}  // namespace davsim::watch
