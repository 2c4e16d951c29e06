// One core's buffer locks, which get_buf takes and rls_buf releases.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "model/base/chip/synchronisation.h"
#include "model/base/events/signal.h"

namespace davsim::model {

class BufferLocks {
public:
    // The scalar unit draws tickets in the order of its program. Every get that will wait must be expected.
    BufferTicket ticket_to_get(uint32_t id) { return {id, buffer(id).issued}; }
    BufferTicket ticket_to_release(isa::Pipe pipe, uint32_t id);
    void expect(BufferTicket get) { buffer(get.id).awaited.insert(get.releases); }

    void release(BufferTicket ticket, SignalHandle signal);
    // The releases that the get follows, if they have all happened.
    std::optional<Signals> try_get(BufferTicket ticket);
    // The pipe whose release a get is waiting for.
    isa::Pipe holder(uint32_t id) const { return buffers_[id].pending.begin()->second; }

    void clear() { buffers_.clear(); }

private:
    struct Release {
        uint64_t number;
        SignalHandle signal;
    };

    struct Buffer {
        uint64_t issued = 0;
        std::map<uint64_t, isa::Pipe> pending;  // releases on different pipes may happen out of order
        std::vector<Release> released;          // those that a get may yet follow
        std::multiset<uint64_t> awaited;        // the tickets of the gets that have been issued and have not passed
    };

    Buffer& buffer(uint32_t id) {
        if (id >= buffers_.size()) buffers_.resize(id + 1);
        return buffers_[id];
    }

    std::vector<Buffer> buffers_;
};

}  // namespace davsim::model
