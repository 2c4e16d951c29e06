#include "model/base/results/frames.h"

#include <fmt/core.h>

namespace davsim::model {

Frames frames_of(const isa::Site* site) {
    Frames frames;
    for (; site != nullptr; site = site->caller) frames.push_back({site->file, site->line, site->function});
    return frames;
}

std::string source_key(const isa::Site* site) {
    std::string key;
    for (; site != nullptr; site = site->caller) key += fmt::format("{}:{}\n", site->file, site->line);
    return key;
}

}  // namespace davsim::model
