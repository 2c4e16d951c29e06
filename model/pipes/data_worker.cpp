#include "model/pipes/data_worker.h"

#include <utility>

namespace davsim::model {
namespace {

// Work is weighed in bytes that take as long to copy. Less than the first is not worth waking a thread for, and the
// second bounds the memory that waiting jobs hold.
constexpr uint64_t kLeastBatch = 8 << 20, kLargestBatch = 256 << 20;
constexpr uint64_t kBytesPerJob = 4096, kProductsPerByte = 4;

}  // namespace

DataWorker::~DataWorker() {
    if (!thread_.joinable()) return;
    wait_while(State::Busy);
    enter(State::Ending);
    thread_.join();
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

void DataWorker::defer(const CoreMemories& memories, const OperationCall& operation) {
    const isa::Work& work = operation->work;
    add({&memories, operation}, work.bytes + uint64_t{work.m} * work.n * work.k / kProductsPerByte);
}

void DataWorker::defer(const CoreMemories& memories, const VectorCall& call) {
    add({&memories, call}, call.function->instructions * isa::kRegisterBytes);
}

void DataWorker::run(const CoreMemories& memories, const VectorCall& call, isa::VectorWatcher* watcher) {
    catch_up();
    execute(memories, call, watcher);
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
    if (!thread_.joinable()) thread_ = std::thread(&DataWorker::serve, this);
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

void DataWorker::finish_all() {
    take_back();
    execute(gathered_);
    gathered_.clear();
    gathered_bytes_ = 0;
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
        if (const auto* operation = std::get_if<OperationCall>(&job.work)) {
            (*operation)->run(*job.memories);
        } else {
            execute(*job.memories, std::get<VectorCall>(job.work), nullptr);
        }
    }
}

void DataWorker::execute(const CoreMemories& memories, const VectorCall& call, isa::VectorWatcher* watcher) {
    registers_.squeeze = memories.squeeze();
    call.function->program.run(memories.ub(), call.ctrl, registers_, watcher);
    memories.squeeze() = registers_.squeeze;
}

}  // namespace davsim::model
