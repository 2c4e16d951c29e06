// The vector core as it runs threads, one block at a time. Unlike other work, a block takes effect while it runs, since
// its time hangs on its addresses and it may wait for other cores.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <unordered_set>

#include "model/hardware/memory/bus_interface.h"

namespace davsim::model {

class ThreadExecution : public virtual sc_core::sc_interface {
public:
    // For a ThreadsCall. `ended` is called in the cycle in which it ends, unless the launch is stopped.
    virtual void run(const Command& command, Cycles issued, std::function<void()> ended) = 0;
};

// Its settings are SimtSettings.
class SimtUnit final : public sc_core::sc_module, public ThreadExecution {
public:
    sc_core::sc_port<MemoryAccess> memory{"memory"};

    SimtUnit(const sc_core::sc_module_name& name, CoreId core);
    ~SimtUnit() override;

    void start(Task& task) { task_ = &task; }
    // From another process, once the task has been stopped.
    void interrupt();
    void release();

    void run(const Command& command, Cycles issued, std::function<void()> ended) override;

private:
    struct Job {
        Command command;
        Cycles issued;
        std::function<void()> ended;
    };
    struct Events {
        sc_core::sc_event started, timer;
    };
    // What lasts for a launch.
    struct State;

    void serve();
    void run_block(const void* stack_top);
    uint32_t cache_bytes() const;
    Cycles start_of(const ThreadBlock& block);
    // False if the launch has been stopped meanwhile.
    bool sleep_until(Cycles cycle);

    CoreId core_;
    Task* task_ = nullptr;
    std::optional<Job> job_;
    std::unique_ptr<Events> events_;
    std::unique_ptr<State> state_;
};

}  // namespace davsim::model
