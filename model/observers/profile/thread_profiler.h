// Sums up what the warps of each SIMT function did, place by place.
#pragma once

#include <unordered_map>

#include "model/base/events/observer.h"
#include "model/observers/profile/thread_profile.h"
#include "model/observers/tracing/lanes.h"
#include "model/observers/tracing/thread_reach.h"

namespace davsim::model {

class ThreadProfiler {
public:
    // Of one call.
    struct Traffic {
        uint64_t gm_bytes = 0;
        std::vector<ThreadReach> reaches = {};
    };

    // A whole SIMT kernel has no flags, and so needs no reaches in GM.
    ThreadProfiler(uint32_t cores, const GlobalMemory& gm, bool is_whole_kernel)
        : gm_(gm), is_whole_kernel_(is_whole_kernel), calls_(cores) {}

    void start(const ThreadsStarted& event);
    void ran(const WarpRan& event);
    void issued(const WarpIssued& event);
    Traffic end(CoreId core, Cycles cycles);

    std::vector<ThreadFunctionProfile> functions() const;

private:
    // Either a step, which several places share, or one place.
    struct Entry {
        const isa::Site* site;
        const isa::ThreadStep* step;
        WarpTotals totals = {};
    };

    struct Function {
        ThreadFunctionProfile profile;
        std::vector<Entry> entries = {};
        std::unordered_map<const void*, size_t> places = {};

        WarpTotals& totals_of(const isa::Site* site, const isa::ThreadStep* step);
    };

    struct Call {
        size_t function = 0;
        Traffic traffic = {};
        std::map<std::tuple<const isa::Site*, const void*, AccessKind>, size_t> places = {};  // by allocation
    };

    void extend_reach(Call& call, const WarpInstruction& access, const void* allocation, uint64_t begin, uint64_t end);

    const GlobalMemory& gm_;
    bool is_whole_kernel_;
    std::vector<Function> functions_;
    std::unordered_map<const isa::ThreadFunction*, size_t> numbers_;
    std::vector<Call> calls_;  // by core
};

}  // namespace davsim::model
