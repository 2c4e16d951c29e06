// The checks of the host's own code: what it does to memory, and in which order with its streams.
#pragma once

#include "model/base/chip/global_memory.h"
#include "model/base/events/observer.h"
#include "model/base/results/check_selection.h"
#include "model/observers/checks/hosts/partial_outputs.h"
#include "model/observers/checks/hosts/stream_order.h"
#include "runtime/host/choices/suppressions.h"
#include "runtime/host/device/pinned_memory.h"

namespace davsim::host {

class HostChecks {
public:
    using Work = std::shared_ptr<model::StreamWork>;

    HostChecks(model::Checks checks, const Suppressions& suppressions, model::GlobalMemory& gm, PinnedMemory& pinned)
        : checks_(checks), suppressions_(suppressions), gm_(gm), pinned_(pinned) {}

    void allocated(const model::HostBuffer& buffer);
    // `call` is about to free it.
    void frees(std::string_view call, const model::HostBuffer& buffer);

    // As in StreamOrder.
    Work submit(model::StreamId stream, model::StreamWork what);
    void start(const Work& work) { order_.start(work); }
    void finish(const Work& work);
    // Null if no check needs the launch's accesses.
    std::unique_ptr<model::Observer> watch(const Work& launch);
    // A launch has left out some of its writes.
    void excuse_outputs() { outputs_.excuse_all(); }

    // As in own_hosts.h. Only after this is the last launch kept, with all that it wrote.
    void begin_program();
    const Work& last_launch() const { return last_launch_; }

    model::StreamClock clock_of(model::StreamId stream) { return order_.clock_of(stream); }
    void stream_waited(model::StreamId stream, const model::StreamClock& clock) { order_.learn(stream, clock); }
    void host_waited(const model::StreamClock& clock);
    void host_waited_for_all();

    // Host code has been denied these bytes. False if that is none of davsim's doing; otherwise it may try again.
    bool denied(model::AddressRange range);
    void changed(const PinnedMemory::Guard& guard);

private:
    void report_trespass(const PinnedMemory::Guard& guard, std::optional<model::FindingSite> site);
    void report(model::Finding finding);

    model::Checks checks_;
    const Suppressions& suppressions_;
    model::GlobalMemory& gm_;
    PinnedMemory& pinned_;
    model::StreamOrder order_;
    model::PartialOutputs outputs_;
    std::map<std::string, model::Finding> first_findings_;  // by kind and lines
    bool keeps_launch_ = false;
    Work last_launch_;
};

// The lines of the host's code that are running now, for when a finding needs them.
std::function<model::Frames()> host_lines();

}  // namespace davsim::host
