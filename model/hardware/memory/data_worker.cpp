#include "model/hardware/memory/data_worker.h"

#include <system_error>
#include <utility>

namespace davsim::model {
namespace {

// Work is weighed in bytes that take as long to copy. Less than the first is not worth waking a thread for, and the
// second bounds the memory that waiting jobs hold.
constexpr uint64_t kLeastBatch = 8 << 20, kLargestBatch = 256 << 20;
constexpr uint64_t kBytesPerJob = 4096, kProductsPerByte = 4;

}  // namespace

void DataWorker::end_thread() {
    if (!thread_.joinable()) return;
    wait_while(State::Busy);
    enter(State::Ending);
    thread_.join();
    state_ = State::Idle;
}

void DataWorker::enter(State state) {
    const std::lock_guard lock(mutex_);
    state_ = state;
    changed_.notify_all();
}

void DataWorker::wait_while(State state) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return state_ != state; });
}

void DataWorker::defer(const isa::Memories& memories, const std::shared_ptr<const isa::Operation>& operation) {
    const isa::Work& work = operation->work;
    add(OperationJob{&memories, operation}, work.bytes + uint64_t{work.m} * work.n * work.k / kProductsPerByte);
}

void DataWorker::defer(VectorState state, const VectorCall& call, std::shared_ptr<isa::VectorWatcher> watcher) {
    add(VectorJob{state, call, std::move(watcher)}, call.function->instructions * isa::kRegisterBytes);
}

void DataWorker::run(VectorState state, const VectorCall& call, isa::VectorWatcher* watcher) {
    catch_up();
    execute(state, call, watcher);
}

void DataWorker::add(Job job, uint64_t bytes) {
    gathered_.push_back(std::move(job));
    gathered_bytes_ += kBytesPerJob + bytes;
    if (!threaded_) return finish_all();
    if (gathered_bytes_ < kLeastBatch) return;
    if (gathered_bytes_ < kLargestBatch && state_ == State::Busy) return;
    take_back();
    lend();
}

void DataWorker::lend() {
    try {
        if (!thread_.joinable()) thread_ = std::thread(&DataWorker::serve, this);
    } catch (const std::system_error&) {
        // The host has no room for another thread's stack.
        threaded_ = false;
        return finish_all();
    }
    batch_.swap(gathered_);
    gathered_bytes_ = 0;
    enter(State::Busy);
}

void DataWorker::take_back() {
    if (batch_.empty()) return;
    wait_while(State::Busy);
    batch_.clear();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

// If a job fails, the others are dropped with it, so that none is left for a later launch.
void DataWorker::finish_all() {
    std::vector<Job> jobs = std::exchange(gathered_, {});
    gathered_bytes_ = 0;
    take_back();
    execute(jobs);
    jobs.clear();
    gathered_ = std::move(jobs);
}

void DataWorker::serve() {
    for (wait_while(State::Idle); state_ == State::Busy; wait_while(State::Idle)) {
        try {
            execute(batch_);
        } catch (...) {
            failure_ = std::current_exception();
        }
        enter(State::Idle);
    }
}

void DataWorker::execute(const std::vector<Job>& jobs) {
    for (const Job& job : jobs) {
        if (const auto* copy = std::get_if<OperationJob>(&job)) {
            copy->operation->run(*copy->memories);
        } else {
            const auto& [state, call, watcher] = std::get<VectorJob>(job);
            execute(state, call, watcher.get());
        }
    }
}

void DataWorker::execute(VectorState state, const VectorCall& call, isa::VectorWatcher* watcher) {
    registers_.squeeze = *state.squeeze;
    call.function->program.run(state.ub->bytes(), call.ctrl, registers_, watcher);
    *state.squeeze = registers_.squeeze;
}

}  // namespace davsim::model
