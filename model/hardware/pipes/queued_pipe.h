// A pipe that takes commands from a bounded queue, starts them in order and finishes them in order.
#pragma once

#include <memory>
#include <optional>

#include "model/base/containers/fifo.h"
#include "model/hardware/flags/flags.h"

namespace davsim::model {

class CommandQueue : public virtual sc_core::sc_interface {
public:
    virtual isa::Pipe pipe() const = 0;
    virtual bool full() const = 0;
    virtual bool idle() const = 0;
    // Fires the next time that full() or idle() may have changed.
    virtual sc_core::sc_event& progress() = 0;

    virtual void push(Command command) = 0;
    // Whether work that is queued or under way conflicts with this scalar access.
    virtual bool conflicts_with(isa::Space space, uint64_t address, uint64_t bytes, bool write) const = 0;
};

class QueuedPipe : public sc_core::sc_module, public CommandQueue {
public:
    sc_core::sc_port<FlagAccess> flags{"flags"};

    QueuedPipe(const sc_core::sc_module_name& name, PipeId id) : sc_module(name), id_(id) {}

    void start(Task& task);
    // Once nothing more can happen: the wait that this pipe is stuck in, if any.
    std::optional<Blockage> blockage() const;
    const PipeResult& counters() const { return counters_; }
    // Drops whatever a fault has left undone.
    void release();

    isa::Pipe pipe() const final { return id_.pipe; }
    bool full() const final { return state_->queue.size() >= depth_; }
    bool idle() const final { return state_->queue.empty() && drained(); }
    sc_core::sc_event& progress() final {
        state_->is_watched = true;
        return state_->progress;
    }
    void push(Command command) final;
    bool conflicts_with(isa::Space space, uint64_t address, uint64_t bytes, bool write) const final;

protected:
    // The slot of work whose end is not known. It holds the pipe until end_open_work().
    static constexpr Cycles kOpen = ~Cycles{0};
    static constexpr Slot kOpenSlot{kOpen, kOpen, kOpen};

    // For the pipe's own kind of work, which takes effect in finish(). Both may throw isa::Fault. Work that waits
    // for unit flags has no slot yet.
    virtual std::optional<Slot> try_start(const Command& command, Cycles issued) = 0;
    virtual void finish(const Command& command) = 0;

    void end_open_work();

    PipeId id() const { return id_; }
    Task& task() const { return *task_; }
    Cycles work_done() const { return state_->work_done; }
    // Where a fault lies, if not at its command's site.
    void blame(const isa::Site* site) { state_->site = site; }

private:
    struct Timed {
        Command command;
        Cycles cycle;
    };

    struct PendingSet {
        Set what;
        SignalHandle signal;
    };

    struct State {
        Fifo<Timed> queue;      // with the cycle of its issue
        Fifo<Timed> under_way;  // with the cycle of its end
        Fifo<PendingSet> sets;
        Cycles next_start = 0;
        Cycles work_done = 0;  // when all the work started so far will have finished
        const isa::Site* site = nullptr;
        bool is_watched = false;
        sc_core::sc_event wake;
        sc_core::sc_event progress;
    };

    bool drained() const { return state_->under_way.empty() && state_->sets.empty(); }
    void spawn();
    void advance();
    bool try_take(Timed& queued, Cycles now);
    bool try_take_work(Timed& queued, Cycles now);
    void finish_due(Cycles now);

    PipeId id_;
    Task* task_ = nullptr;
    std::unique_ptr<State> state_;

    // Settings
    uint32_t depth_ = 0;
    Cycles flag_latency_ = 0;

    PipeResult counters_{id_.pipe};
};

}  // namespace davsim::model
