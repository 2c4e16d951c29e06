#include "runtime/host/device/scheduler.h"

#include <utility>

#include "runtime/host/device/denials.h"
#include "runtime/host/journal/publish.h"
#include "runtime/host/process/crash_notice.h"
#include "runtime/host/process/process.h"

namespace davsim::host {
namespace {

// A card's queues are bounded too, and hold up a host that runs far ahead.
constexpr size_t kMostQueued = 1024;

}  // namespace

model::Simulator& Scheduler::simulator() {
    if (!simulator_) simulator_.emplace(settings_, gm_);
    return *simulator_;
}

void Scheduler::drop_from_l2(uint64_t address, uint64_t bytes) {
    if (simulator_) simulator_->maintain_l2(model::CacheUpkeep::Drop, address, bytes);
}

void Scheduler::enqueue(aclrtStream stream, Work work) {
    std::deque<Entry>& queue = queues_[stream];
    queue.push_back({std::move(work), submitted_++, std::this_thread::get_id()});
    if (queue.size() < kMostQueued) return;
    run_until([&] { return !queues_.contains(stream) || queues_[stream].size() < kMostQueued; });
}

void Scheduler::afterwards(bool needs_idle_chip, std::function<void()> step) {
    steps_.emplace_back(needs_idle_chip, std::move(step));
}

bool Scheduler::finish(aclrtStream stream) {
    return run_until([&] { return !queues_.contains(stream); });
}

bool Scheduler::finish_all() {
    return run_until([&] { return queues_.empty(); });
}

// When another thread submits is a matter of chance, so its work starts here only if nothing else can.
bool Scheduler::run_until(const std::function<bool()>& condition) {
    for (bool stuck = false; !condition(); take_due_steps()) {
        if (advance_streams(stuck)) {
            stuck = false;
        } else if (chip_is_busy()) {
            run_chip();
            stuck = false;
        } else if (std::exchange(stuck, true)) {
            return false;
        }
    }
    return true;
}

// True if some work was done.
bool Scheduler::advance_streams(bool of_all_threads) {
    std::map<uint64_t, aclrtStream> heads;
    for (const auto& [stream, queue] : queues_) {
        if (of_all_threads || queue.front().submitter == std::this_thread::get_id())
            heads.emplace(queue.front().number, stream);
    }
    for (const auto& [number, stream] : heads) {
        std::deque<Entry>& queue = queues_.at(stream);
        if (!queue.front().work()) continue;
        queue.pop_front();
        if (queue.empty()) queues_.erase(stream);
        return true;
    }
    return false;
}

void Scheduler::run_chip() {
    try {
        const CrashNotice notice(admit_kernel);
        now_ += simulator_->run();
    } catch (const std::exception& failure) {
        // What goes wrong inside a launch ends that launch. After this, the chip itself is beyond use.
        publish(model::finding_of(failure, {}));
        end_with_findings();
    }
}

void Scheduler::take_due_steps() {
    for (; !steps_.empty() && !(steps_.front().first && chip_is_busy()); steps_.pop_front()) steps_.front().second();
}

size_t Scheduler::drop(aclrtStream stream) {
    const auto queue = queues_.extract(stream);
    return queue.empty() ? 0 : queue.mapped().size();
}

std::optional<aclrtStream> Scheduler::any_busy_stream() const {
    return queues_.empty() ? std::nullopt : std::optional(queues_.begin()->first);
}

}  // namespace davsim::host
