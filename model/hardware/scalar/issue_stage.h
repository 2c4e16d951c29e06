// The part of S that takes time: it spends cycles, puts commands into the pipes' queues, and waits. It lives on the
// scalar unit's thread, for one launch.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <variant>

#include "model/hardware/pipes/queued_pipe.h"

namespace davsim::model {

class Processor;

// Thrown through a program that is waiting when its launch is stopped. It is no failure, and so no std::exception.
struct Interrupted {};

class IssueStage {
public:
    // The one whose thread has the host just now, or null.
    static inline Processor* running = nullptr;

    IssueStage(CoreId core, Task& task, FlagAccess& flags, std::span<CommandQueue* const> queues);

    CoreId core() const { return core_; }
    Task& task() const { return task_; }
    FlagAccess& flags() const { return flags_; }

    // Where the program is, or null outside a block's own code.
    const isa::Site* site() const { return site_; }
    void go_to(const isa::Site* site) { site_ = site; }

    // The stage runs ahead of simulated time by the cycles that it has spent, until others could tell.
    void spend(Cycles cycles) { pending_cycles_ += cycles; }
    void spend_operations(uint64_t count) { pending_operations_ += count; }
    void count_instruction() { ++counters_.instructions; }
    Cycles own_time() const { return task_.now() + lead(); }
    // Throws isa::Fault once the launch has gone too long without progress.
    void catch_up();

    void note_progress() { progressed_ = true; }
    // It may be meant to run out, and then its core goes on to work.
    void note_timed_wait() { task_.progress.note_work(task_.now()); }
    // Throws isa::Fault once the launch's cores have polled for too long, with none left to answer.
    void visit_gm(uint64_t address, AccessKind kind) {
        if (runs_long_) watch_access(address, kind);
    }
    // A loop has run `iterations` so far. Throws isa::Fault once too many have brought no progress.
    void check_loop(uint64_t iterations);

    // These may wait, and so throw Interrupted. What names S happens here and now.
    void push(isa::Pipe pipe, Command command, bool polls = false);
    void set(isa::Pipe pipe, const Set& what);
    void wait_for(isa::Pipe pipe, const Wait& what);
    // Pipe::All stands for every pipe.
    void drain(isa::Pipe pipe);
    // This stands in for the flags that the vendor's compiler would have put before the access.
    void wait_for_conflicts(const ScalarAccess& access);

    void start_block(uint32_t block, Cycles delay);
    void end_block();
    void sleep(sc_core::sc_event& event);
    // From another process, once the task has been stopped.
    void interrupt();

    // How many commands have gone into queues.
    uint64_t pushes() const { return pushes_; }
    const PipeResult& counters() const { return counters_; }
    // Once nothing more can happen: what the program is stuck on, unless it has ended.
    std::optional<Blockage> blockage() const;

private:
    struct QueueWait {
        const CommandQueue* queue;
        bool for_room;
    };

    Cycles lead() const { return pending_cycles_ + cycles_for(pending_operations_, ops_per_cycle_); }
    void report_progress(Cycles cycle);
    void watch_access(uint64_t address, AccessKind kind);
    void watch_command(const Command& command, bool polls);
    void sleep(Cycles cycles);
    template <typename Condition>
    void wait_on(CommandQueue& queue, bool for_room, Condition condition);
    void wait_until_idle(CommandQueue& queue);
    CommandQueue& queue_of(isa::Pipe pipe) const { return *by_pipe_[static_cast<size_t>(pipe)]; }

    CoreId core_;
    Task& task_;
    FlagAccess& flags_;
    std::span<CommandQueue* const> queues_;
    std::array<CommandQueue*, kPipeNumbers> by_pipe_{};
    double ops_per_cycle_;

    const isa::Site* site_ = nullptr;
    uint64_t pending_operations_ = 0;
    Cycles pending_cycles_ = 0;
    uint32_t block_ = 0;
    bool progressed_ = false;
    bool runs_long_ = false;
    uint64_t steps_seen_ = 0;  // of the launch's progress
    uint64_t iterations_since_ = 0;
    Cycles last_poll_ = 0;
    Cycles work_ends_ = 0;  // roughly, of what it has queued
    uint64_t last_written_ = 0;
    std::variant<std::monostate, Wait, QueueWait> awaited_;
    sc_core::sc_event timer_;  // unlike a wait for a time, it can be cut short
    sc_core::sc_event* sleeping_on_ = nullptr;

    uint64_t pushes_ = 0;
    PipeResult counters_{isa::Pipe::S};
};

}  // namespace davsim::model
