// One watch through a whole run: which sites it means, and which of their occurrences it wants.
#pragma once

#include <functional>
#include <unordered_map>

#include "davsim/site.h"
#include "model/observers/watch/watch.h"

namespace davsim::model {

class WatchedLine {
public:
    using Sink = std::function<void(const Sighting&)>;

    WatchedLine(Watch watch, Sink sink) : watch_(std::move(watch)), sink_(std::move(sink)) {}

    // The outermost frame of `site` that is on the line, or null.
    const isa::Site* frame_of(const isa::Site* site);
    // The sites of a launch that has ended may give their addresses to others.
    void forget_sites() { frames_.clear(); }

    // Counts one more occurrence there. Gives its number if it is to be shown, and otherwise 0. A lower core may
    // yet come to the line, so the sink can get sightings that it must drop in the end.
    uint64_t count(uint32_t launch, uint32_t block, CoreId core);
    // False once no later occurrence on that core is to be shown.
    bool wants_more_of(CoreId core) const;

    void show(const Sighting& sighting) const { sink_(sighting); }
    const WatchTally& tally() const { return tally_; }

private:
    bool is_in_file(const isa::Site& frame) const;

    Watch watch_;
    Sink sink_;
    std::unordered_map<const isa::Site*, const isa::Site*> frames_;
    WatchTally tally_;
};

}  // namespace davsim::model
