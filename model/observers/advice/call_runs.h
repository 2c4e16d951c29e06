// Finds the runs of a library's tensor calls among a core's steps.
#pragma once

#include <unordered_map>

#include "model/observers/advice/script.h"
#include "model/vector/rewriting/rewriting.h"

namespace davsim::model {

// Two or more calls, with nothing between them but synchronisation and a few scalar accesses to UB.
struct CallRun {
    size_t first, last;  // the steps of its first and last vector function
    std::vector<TensorCall> calls = {};
    std::vector<const isa::Site*> lines = {};  // the author's, in the order in which they first come
};

class CallRuns {
public:
    std::vector<CallRun> in(const Steps& steps);

private:
    // One site for each of the author's calls and way to it. Null unless `site` is in a library.
    const isa::Site* calling_line(const isa::Site* site);

    std::unordered_map<const isa::Site*, const isa::Site*> lines_;
    std::unordered_map<std::string, const isa::Site*> by_source_;
};

// Which blocks of UB the steps read before they write them.
class LiveBlocks {
public:
    LiveBlocks(std::span<const Step> steps, uint64_t ub_bytes);

    bool any_in(uint64_t address, uint64_t bytes) const;

private:
    void note(const isa::Region& region, bool written);

    std::vector<bool> live_, written_;
};

}  // namespace davsim::model
