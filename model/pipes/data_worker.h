// Computes and copies on a second host thread, in the order of simulated time, while the model goes on ahead.
// Timing needs no data, so the model waits only before it looks at some.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "model/memory/cluster_memories.h"
#include "model/pipes/command.h"

namespace davsim::model {

class DataWorker {
public:
    explicit DataWorker(bool threaded) : threaded_(threaded) {}
    DataWorker(const DataWorker&) = delete;
    DataWorker& operator=(const DataWorker&) = delete;
    ~DataWorker();

    // These take effect some time before catch_up() returns, so they must not be able to fault.
    void defer(const CoreMemories& memories, const OperationCall& operation);
    void defer(const CoreMemories& memories, const VectorCall& call);

    // After this, and until the next defer(), the caller has the memories to itself.
    void catch_up() {
        if (!batch_.empty() || !gathered_.empty()) finish_all();
    }

    // At once, after all that was deferred. Throws isa::Fault.
    void run(const CoreMemories& memories, const VectorCall& call, isa::VectorWatcher* watcher);

private:
    struct Job {
        const CoreMemories* memories;
        std::variant<OperationCall, VectorCall> work;
    };

    enum class State : uint8_t { Idle, Busy, Ending };

    void enter(State state);
    void wait_while(State state);
    void add(Job job, uint64_t bytes);
    void lend();
    void take_back();
    void finish_all();
    void serve();
    void execute(const std::vector<Job>& jobs);
    void execute(const CoreMemories& memories, const VectorCall& call, isa::VectorWatcher* watcher);

    bool threaded_;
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
