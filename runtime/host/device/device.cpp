#include "runtime/host/device/device.h"

#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "runtime/host/journal/publish.h"

namespace davsim::host {
namespace {

thread_local bool holds_device = false;

}  // namespace

Device::Lock::Lock() {
    instance().mutex_.lock();
    holds_device = true;
}

Device::Lock::~Lock() {
    holds_device = false;
    instance().mutex_.unlock();
}

void* Device::allocate(uint64_t bytes) {
    void* const address = gm.allocate(bytes);
    if (address == nullptr) return nullptr;
    const model::GlobalMemory::Allocation& allocation = *gm.find(reinterpret_cast<uint64_t>(address));
    allocated_bytes_ += allocation.size;
    tell(model::Allocated{allocation});
    return address;
}

bool Device::release(void* address) {
    const auto found = gm.allocations().find(reinterpret_cast<uint64_t>(address));
    if (found == gm.allocations().end()) return false;
    allocated_bytes_ -= found->second.size;
    tell(model::Freed{found->second});
    return gm.release(address);
}

void Device::release_all() {
    while (!gm.allocations().empty()) release(reinterpret_cast<void*>(gm.allocations().begin()->first));
}

void Device::enqueue(aclrtStream stream, Scheduler::Work work) {
    if (std::exchange(working_process_, getpid()) == 0) std::atexit(finish_at_exit);
    scheduler.enqueue(stream, std::move(work));
    if (exiting_) close(stream);
}

void Device::close(aclrtStream stream) {
    if (scheduler.finish(stream)) return;
    publish(model::Finding{
        model::FindingKind::Deadlock,
        model::Severity::Error,
        fmt::format("a stream waits for an event that is never recorded, so the work queued behind that wait never ran "
                    "({} launches, copies or events)",
                    scheduler.drop(stream) - 1),
        1,
        {}});
}

void Device::finish_at_exit() {
    Device& device = instance();
    // A signal's handler may end the program in the middle of a call.
    if (holds_device || device.working_process_ != getpid()) return;
    const Lock lock;
    device.exiting_ = true;
    while (const auto stream = device.scheduler.any_busy_stream()) device.close(*stream);
}

}  // namespace davsim::host
