#include "model/hardware/memory/data_worker.h"

#include <system_error>
#include <utility>

namespace davsim::model {
namespace {

// Work is weighed in bytes that take as long to copy. Less than the first is not worth waking a thread for. With the
// second, a cluster does enough at a time for its memories to stay in the host's cache. The third bounds the memory
// that waiting jobs hold.
constexpr uint64_t kLeastShared = 2 << 20, kLeastBatch = 32 << 20, kLargestBatch = 256 << 20;
constexpr uint64_t kBytesPerJob = 4096, kProductsPerByte = 4;

void execute(VectorState state, const VectorCall& call, isa::VectorWatcher* watcher, isa::RegisterFile& registers) {
    registers.squeeze = *state.squeeze;
    call.function->program.run(state.ub->bytes(), call.ctrl, registers, watcher);
    *state.squeeze = registers.squeeze;
}

void execute(const DataJob& job, isa::RegisterFile& registers) {
    if (const auto* copy = std::get_if<OperationJob>(&job)) return copy->operation->run(*copy->memories);
    const auto& [state, call, watcher] = std::get<VectorJob>(job);
    execute(state, call, watcher.get(), registers);
}

}  // namespace

void DataWorker::allow_threads(uint32_t count) {
    most_helpers_ = std::max(1U, count > 0 ? count : std::thread::hardware_concurrency()) - 1;
}

void DataWorker::end_threads() {
    if (helpers_.empty()) return;
    {
        const std::lock_guard lock(mutex_);
        is_ending_ = true;
    }
    has_work_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
    helpers_.clear();
    is_ending_ = false;
}

void DataWorker::defer(uint32_t cluster, const isa::Memories& memories,
                       const std::shared_ptr<const isa::Operation>& operation) {
    const isa::Work& work = operation->work;
    add(OperationJob{cluster, &memories, operation},
        work.bytes + uint64_t{work.m} * work.n * work.k / kProductsPerByte);
}

void DataWorker::defer(VectorState state, const VectorCall& call, std::shared_ptr<isa::VectorWatcher> watcher) {
    add(VectorJob{state, call, std::move(watcher)}, call.function->instructions * isa::kRegisterBytes);
}

void DataWorker::run(VectorState state, const VectorCall& call, isa::VectorWatcher* watcher) {
    catch_up();
    execute(state, call, watcher, registers_);
}

void DataWorker::add(DataJob job, uint64_t bytes) {
    if (most_helpers_ == 0) {
        catch_up();
        return execute(job, registers_);
    }
    gathered_.push_back(std::move(job));
    gathered_bytes_ += kBytesPerJob + bytes;
    if (gathered_bytes_ < kLeastBatch || (gathered_bytes_ < kLargestBatch && is_busy())) return;
    take_back();
    lend();
}

bool DataWorker::is_busy() {
    const std::lock_guard lock(mutex_);
    return finished_ < strands_.size();
}

void DataWorker::lend() {
    batch_.swap(gathered_);
    gathered_bytes_ = 0;
    std::vector<Strand> strands = strands_of(batch_);
    try {
        while (helpers_.size() < std::min<size_t>(most_helpers_, strands.size()))
            helpers_.emplace_back(&DataWorker::serve, this);
    } catch (const std::system_error&) {
        // The host has no room for another thread's stack.
        most_helpers_ = helpers_.size();
    }
    const std::lock_guard lock(mutex_);
    strands_ = std::move(strands);
    taken_ = finished_ = 0;
    has_work_.notify_all();
}

// If a job fails, those that wait are dropped with it, so that none is left for a later launch.
void DataWorker::take_back() {
    if (batch_.empty()) return;
    std::unique_lock lock(mutex_);
    work(lock, registers_);
    is_done_.wait(lock, [&] { return finished_ == strands_.size(); });
    batch_.clear();
    if (!failure_) return;
    gathered_.clear();
    gathered_bytes_ = 0;
    std::rethrow_exception(std::exchange(failure_, nullptr));
}

void DataWorker::finish_all() {
    take_back();
    if (gathered_bytes_ >= kLeastShared) {
        lend();
        return take_back();
    }
    std::vector<DataJob> jobs = std::exchange(gathered_, {});
    gathered_bytes_ = 0;
    for (const DataJob& job : jobs) execute(job, registers_);
    jobs.clear();
    gathered_ = std::move(jobs);
}

void DataWorker::serve() {
    isa::RegisterFile registers;
    std::unique_lock lock(mutex_);
    while (!is_ending_) {
        work(lock, registers);
        has_work_.wait(lock, [&] { return is_ending_ || taken_ < strands_.size(); });
    }
}

// Takes strands until none is left.
void DataWorker::work(std::unique_lock<std::mutex>& lock, isa::RegisterFile& registers) {
    while (taken_ < strands_.size()) {
        const Strand& strand = strands_[taken_++];
        std::exception_ptr failure;
        lock.unlock();
        try {
            for (const DataJob* job : strand) execute(*job, registers);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        if (failure) failure_ = failure;
        if (++finished_ == strands_.size()) is_done_.notify_one();
    }
}

}  // namespace davsim::model
