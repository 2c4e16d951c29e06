// Follows what orders the streams and the host, and finds work on the same bytes that nothing orders. All the host's
// threads count as one, since what orders them cannot be seen.
#pragma once

#include <vector>

#include "model/observers/checks/hosts/stream_work.h"

namespace davsim::model {

class StreamOrder {
public:
    // Each piece of work goes through these three in turn. Those of one stream do not overlap once they have started.
    std::shared_ptr<StreamWork> submit(StreamId stream, StreamWork what);
    void start(const std::shared_ptr<StreamWork>& work);
    // Gives its conflicts with work that has finished before it.
    std::vector<Finding> finish(const std::shared_ptr<StreamWork>& work);

    // What is over when the stream comes to its next work.
    const StreamClock& clock_of(StreamId stream) { return clocks_[stream]; }
    StreamClock clock_of_all() const;
    // The stream has waited for an event, or the host for anything.
    void learn(StreamId stream, const StreamClock& clock);
    // Its addresses may come back as another buffer's.
    void forget(const HostBuffer& freed);

    Tick& ticks() { return ticks_; }

private:
    struct PastUse {
        std::shared_ptr<const StreamWork> work;
        const BufferUse* use;
    };
    // Oldest first, by stream and by whether they write.
    using PastUses = std::map<std::pair<StreamId, bool>, std::deque<PastUse>>;

    // Calls `visit` with the finished uses of that buffer which `work` is not ordered after, each stream's newest
    // first, until it returns true for that stream.
    template <typename Visit>
    void for_each_unordered(const StreamWork& work, const BufferUse& use, bool only_writes, Visit visit) const;
    void find_handovers(StreamWork& work, const StreamWork& poller, std::optional<Tick> acquired) const;
    void drop_settled();

    uint64_t submitted_ = 0;
    Tick ticks_ = 0;
    std::map<StreamId, StreamClock> clocks_;
    std::map<uint64_t, StreamClock> unfinished_;  // by number: what the host knew as it submitted each
    std::vector<std::shared_ptr<const StreamWork>> running_;
    std::map<uint64_t, PastUses> buffers_;  // by address
};

}  // namespace davsim::model
