// Computes and copies on a second host thread, in the order of simulated time, while the model goes on ahead.
// Timing needs no data, so the model waits only before it looks at some.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "model/base/events/command.h"
#include "model/hardware/memory/on_chip_memory.h"

namespace davsim::model {

// All that a vector function works on.
struct VectorState {
    Ram* ub;
    isa::SqueezeRegisters* squeeze;
};

class DataWorker {
public:
    DataWorker() = default;
    DataWorker(const DataWorker&) = delete;
    DataWorker& operator=(const DataWorker&) = delete;
    ~DataWorker() { end_thread(); }

    void allow_thread(bool allowed) { threaded_ = allowed; }
    // It starts again when there is enough to do.
    void end_thread();

    // These take effect some time before catch_up() returns, so they must not be able to fault.
    void defer(const isa::Memories& memories, const std::shared_ptr<const isa::Operation>& operation);
    void defer(VectorState state, const VectorCall& call, std::shared_ptr<isa::VectorWatcher> watcher = nullptr);

    // After this, and until the next defer(), the caller has the memories to itself.
    void catch_up() {
        if (!batch_.empty() || !gathered_.empty()) finish_all();
    }

    // At once, after all that was deferred. Throws isa::Fault.
    void run(VectorState state, const VectorCall& call, isa::VectorWatcher* watcher);

private:
    struct OperationJob {
        const isa::Memories* memories;
        std::shared_ptr<const isa::Operation> operation;
    };

    struct VectorJob {
        VectorState state;
        VectorCall call;
        std::shared_ptr<isa::VectorWatcher> watcher;
    };

    using Job = std::variant<OperationJob, VectorJob>;

    enum class State : uint8_t { Idle, Busy, Ending };

    void enter(State state);
    void wait_while(State state);
    void add(Job job, uint64_t bytes);
    void lend();
    void take_back();
    void finish_all();
    void serve();
    void execute(const std::vector<Job>& jobs);
    void execute(VectorState state, const VectorCall& call, isa::VectorWatcher* watcher);

    bool threaded_ = false;
    std::vector<Job> gathered_;
    uint64_t gathered_bytes_ = 0;
    std::vector<Job> batch_;  // lent to the thread, which only reads it, until it is taken back

    // While it is busy, the thread has these two and the memories to itself.
    isa::RegisterFile registers_;
    std::exception_ptr failure_;

    std::atomic<State> state_ = State::Idle;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::thread thread_;
};

}  // namespace davsim::model
