// A launch, a copy or a free, as the checks of the host see it: where it stands among the streams, and what it touches.
#pragma once

#include <boost/container/flat_map.hpp>
#include <deque>
#include <functional>
#include <map>
#include <memory>

#include "model/base/chip/memories.h"
#include "model/base/results/finding.h"
#include "model/observers/checks/hosts/byte_set.h"

namespace davsim::model {

// A stream's handle. What the host does at once counts as a stream of its own.
using StreamId = const void*;
inline constexpr StreamId kHostStream = nullptr;

// Names a piece of work. Numbers rise in the order of submission, across all streams.
struct WorkId {
    StreamId stream = kHostStream;
    uint64_t number = 0;
};

// A vector clock: how far each stream is certain to have come.
class StreamClock {
public:
    bool covers(WorkId work) const {
        const auto known = numbers_.find(work.stream);
        return known != numbers_.end() && known->second >= work.number;
    }

    void learn(WorkId work) {
        uint64_t& known = numbers_[work.stream];
        known = std::max(known, work.number);
    }
    void learn(const StreamClock& other) {
        for (const auto& [stream, number] : other.numbers_) learn(WorkId{stream, number});
    }

private:
    boost::container::flat_map<StreamId, uint64_t> numbers_;
};

// An allocation, of GM or of pinned host memory.
struct HostBuffer {
    uint64_t address = 0;
    uint64_t bytes = 0;
    bool pinned = false;

    std::string describe(AddressRange range) const;
};

// Counts the accesses of all work in the order that they were simulated.
using Tick = uint64_t;

// What one line does to one allocation.
struct BufferUse {
    HostBuffer buffer;
    AccessKind kind;
    ByteSet bytes = {};
    Tick first = 0, last = 0;

    // In a kernel:
    const isa::Site* site = nullptr;
    PipeId pipe = {};                               // of the first access
    std::map<uint64_t, uint64_t> row_pitches = {};  // of its stores in bursts, by the length of a burst

    bool writes() const { return kind == AccessKind::Write || kind == AccessKind::Atomic; }
    // An atomic copy brings nothing back.
    bool may_wait() const {
        return kind == AccessKind::Poll || (kind == AccessKind::Atomic && pipe.pipe == isa::Pipe::S);
    }
};

struct StreamWork {
    enum class Kind { Launch, Transfer, Free, Event };

    // By polling GM, a kernel has seen a write of work on another stream.
    struct Handover {
        WorkId from;
        StreamClock before;  // what that work was ordered after
        Tick released, acquired;
    };

    Kind kind;
    std::string name = {};                    // such as "kernel add" or "aclrtMemcpy"
    std::function<Frames()> where = nullptr;  // in the host's code
    std::deque<BufferUse> uses = {};
    std::shared_ptr<const void> sites = nullptr;  // keeps those of the uses alive

    // StreamOrder keeps the rest.
    WorkId id = {};
    StreamClock after = {};                       // all that is over before it starts
    std::map<uint64_t, Handover> handovers = {};  // by the number of the other work
};

// A site in the host's code.
FindingSite host_site(Frames frames, std::string note);
// Adds the line that submitted the work, and for a launch also the kernel's own.
void add_sites(Finding& finding, const StreamWork& work, const BufferUse& use);

}  // namespace davsim::model
