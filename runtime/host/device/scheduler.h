// The queues of the streams. Work waits in them until the host needs its results, so that all that was submitted by
// then runs side by side, in the same way on every run.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <thread>

#include "acl/acl_base.h"
#include "model/hardware/simulator.h"

namespace davsim::host {

class Scheduler {
public:
    // Called once all before it on its stream is done, and then again and again until it says that it is done too.
    using Work = std::function<bool()>;

    Scheduler(const model::Settings& settings, const model::GlobalMemory& gm) : settings_(settings), gm_(gm) {}

    // The chip is built when a program first needs it.
    model::Simulator& simulator();
    // For bytes of GM that the host has written or freed.
    void drop_from_l2(uint64_t address, uint64_t bytes);
    // The cycles in which the chip has had work.
    model::Cycles now() const { return now_; }

    void enqueue(aclrtStream stream, Work work);
    // Calls `step` after the steps before it, and with `needs_idle_chip` not before the chip is idle.
    void afterwards(bool needs_idle_chip, std::function<void()> step);

    // These are false if the work waits for an event whose record is yet to be submitted.
    bool run_until(const std::function<bool()>& condition);
    bool finish(aclrtStream stream);
    bool finish_all();

    // Gives how many pieces of work it had.
    size_t drop(aclrtStream stream);
    std::optional<aclrtStream> any_busy_stream() const;

private:
    struct Entry {
        Work work;
        uint64_t number;  // in the order of submission
        std::thread::id submitter;
    };

    bool advance_streams(bool of_all_threads);
    bool chip_is_busy() const { return simulator_ && !simulator_->idle(); }
    void run_chip();
    void take_due_steps();

    const model::Settings& settings_;
    const model::GlobalMemory& gm_;
    std::optional<model::Simulator> simulator_;
    model::Cycles now_ = 0;
    std::map<aclrtStream, std::deque<Entry>> queues_;  // none is empty
    uint64_t submitted_ = 0;
    std::deque<std::pair<bool, std::function<void()>>> steps_;
};

}  // namespace davsim::host
