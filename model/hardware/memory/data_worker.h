// Computes and copies on other host threads, while the model goes on ahead. Timing needs no data, so the model waits
// only before it looks at some, and then it helps. The bytes are those that the order of simulated time would give.
#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "model/hardware/memory/data_jobs.h"

namespace davsim::model {

class DataWorker {
public:
    DataWorker() = default;
    DataWorker(const DataWorker&) = delete;
    DataWorker& operator=(const DataWorker&) = delete;
    ~DataWorker() { end_threads(); }

    // With the model's own. 0 means as many as the host has cores.
    void allow_threads(uint32_t count);
    // They start again when there is enough to do.
    void end_threads();

    // These take effect some time before catch_up() returns, so they must not be able to fault.
    void defer(uint32_t cluster, const isa::Memories& memories, const std::shared_ptr<const isa::Operation>& operation);
    void defer(VectorState state, const VectorCall& call, std::shared_ptr<isa::VectorWatcher> watcher = nullptr);

    // After this, and until the next defer(), the caller has the memories to itself.
    void catch_up() {
        if (!batch_.empty() || !gathered_.empty()) finish_all();
    }

    // At once, after all that was deferred. Throws isa::Fault.
    void run(VectorState state, const VectorCall& call, isa::VectorWatcher* watcher);

private:
    void add(DataJob job, uint64_t bytes);
    bool is_busy();
    void lend();
    void take_back();
    void finish_all();
    void serve();
    void work(std::unique_lock<std::mutex>& lock, isa::RegisterFile& registers);

    uint32_t most_helpers_ = 0;
    std::vector<DataJob> gathered_;
    uint64_t gathered_bytes_ = 0;
    std::vector<DataJob> batch_;  // lent to the threads, which only read it, until it is taken back
    isa::RegisterFile registers_;
    std::vector<std::thread> helpers_;

    std::mutex mutex_;  // for the rest
    std::condition_variable has_work_, is_done_;
    std::vector<Strand> strands_;
    size_t taken_ = 0, finished_ = 0;
    bool is_ending_ = false;
    std::exception_ptr failure_;
};

}  // namespace davsim::model
