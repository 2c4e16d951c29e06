#include "runtime/host/device/device.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "runtime/host/device/denials.h"
#include "runtime/host/device/out_of_memory.h"
#include "runtime/host/journal/publish.h"

namespace davsim::host {
namespace {

thread_local bool holds_device = false;
std::atomic<bool> has_device = false;

}  // namespace

Device::Device() {
    if (checks.host_access) catch_denials();
    has_device = true;
}

// The first one also makes the device, for which there may be no memory either.
Device::Lock::Lock() {
    static std::once_flag once;
    std::call_once(once, catch_out_of_memory);
    holds_device = true;
    instance().mutex_.lock();
}

Device::Lock::~Lock() {
    holds_device = false;
    instance().mutex_.unlock();
}

bool Device::is_locked_by_this_thread() { return holds_device; }

bool Device::is_in_use() { return has_device; }

void* Device::allocate(uint64_t bytes) {
    void* const address = gm.allocate(bytes);
    if (address == nullptr) return nullptr;
    const model::GlobalMemory::Allocation& allocation = *gm.find(reinterpret_cast<uint64_t>(address));
    allocated_bytes_ += allocation.size;
    tell(model::Allocated{allocation});
    host_checks.allocated({allocation.address, allocation.requested});
    return address;
}

bool Device::release(std::string_view call, void* address) {
    const auto found = gm.allocations().find(reinterpret_cast<uint64_t>(address));
    if (found == gm.allocations().end()) return false;
    allocated_bytes_ -= found->second.size;
    host_checks.frees(call, {found->second.address, found->second.requested});
    tell(model::Freed{found->second});
    // A read may have strayed into the margins.
    constexpr uint64_t kMargin = model::GlobalMemory::kMargin;
    scheduler.drop_from_l2(found->second.address - kMargin, found->second.size + 2 * kMargin);
    return gm.release(address);
}

void Device::release_all() {
    while (!gm.allocations().empty())
        release("aclrtResetDevice", reinterpret_cast<void*>(gm.allocations().begin()->first));
}

void Device::enqueue(aclrtStream stream, Scheduler::Work work) {
    if (std::exchange(working_process_, getpid()) == 0) std::atexit(finish_at_exit);
    scheduler.enqueue(stream, std::move(work));
    if (exiting_) drain(stream);
}

bool Device::wait_for(aclrtStream stream) {
    if (!scheduler.finish(stream)) return false;
    host_checks.host_waited(host_checks.clock_of(stream));
    return true;
}

void Device::close(aclrtStream stream) {
    drain(stream);
    wait_for(stream);
}

void Device::drain(aclrtStream stream) {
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

aclError Device::fail(std::string_view call, const CallError& error, Refusal refusal) const {
    const bool is_error = refusal == Refusal::LosesData && checks.host_access;
    publish({model::FindingKind::FailedCall,
             is_error ? model::Severity::Error : model::Severity::Warning,
             describe_failure(call, error.status, error.what()),
             1,
             {model::host_site(host_lines()(), "the call")}},
            suppressions);
    return remember(call, error.status, error.what());
}

aclError Device::fail(std::string_view call, const std::bad_alloc& error) const {
    const model::Finding finding =
        model::finding_of(error, {model::host_site(host_lines()(), fmt::format("the call of {}", call))});
    publish(finding);
    return remember(call, ACL_ERROR_RT_MEMORY_ALLOCATION, finding.message);
}

void Device::finish_at_exit() {
    Device& device = instance();
    // A signal's handler may end the program in the middle of a call.
    if (holds_device || device.working_process_ != getpid()) return;
    const Lock lock;
    device.exiting_ = true;
    while (const auto stream = device.scheduler.any_busy_stream()) device.drain(*stream);
}

}  // namespace davsim::host
