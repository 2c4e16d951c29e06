// Follows each buffer of a queue from AllocTensor to FreeTensor, and reports the calls that break that cycle.
#pragma once

#include <boost/container/small_vector.hpp>

#include "model/base/containers/fifo.h"
#include "model/base/events/thread_events.h"
#include "model/observers/checks/buffers/buffers.h"
#include "model/observers/checks/check.h"
#include "model/observers/checks/library_sites.h"

namespace davsim::model {

class QueueCheck final : public Observer {
public:
    explicit QueueCheck(const CheckContext& context);

    using Observer::on;
    void on(const BlockStarted& event) override { cores_[event.core.index()] = {}; }
    void on(const BlockEnded& event) override { report_leaks(event.core); }
    void on(const LaunchEnded& event) override;
    void on(const BufferNoted& event) override;
    void on(const Issued& event) override;
    void on(const ScalarAccessIssued& event) override;
    void on(const VectorAccessed& event) override;
    void on(const WarpRan& event) override;
    void on(const ThreadsEnded& event) override { cores_[event.core.index()].before_threads.pop_front(); }

private:
    using FreeBuffers = boost::container::small_vector<Buffer, 2>;

    // The free buffers that a command may use.
    struct Suspects {
        FreeBuffers buffers;
        bool were_passed;  // to a library; otherwise the command has bare pointers

        bool uses(const Buffer& buffer, const isa::Region& region) const;
    };

    struct CoreState {
        Buffers buffers;
        const isa::Site* allocating = nullptr;  // an AllocTensor that has not returned
        bool in_call = false;
        FreeBuffers passed;       // to the library call that is under way
        FreeBuffers indexed;      // for a scalar access that is still to come
        Fifo<Suspects> at_issue;  // of each vector function

        Fifo<FreeBuffers> before_threads;  // of each SIMT function
    };

    void issue_threads(CoreId id, const ThreadBlock& block);
    void change_state(const BufferNoted& event, Buffer::State to);
    const Buffer* free_buffer_of(const BufferNoted& event);
    FreeBuffers free_buffers(CoreId core);
    void report_use(PipeId pipe, const isa::Site* site, const Buffer& buffer, bool writes,
                    std::string_view thread = {});
    void report_leaks(CoreId core);

    Findings& findings_;
    bool knows_accesses_;
    std::vector<CoreState> cores_;
    LibrarySites library_;
};

}  // namespace davsim::model
