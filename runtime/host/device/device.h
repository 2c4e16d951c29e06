// The one simulated device, and the way in which every call reaches it.
#pragma once

#include <cstdint>
#include <mutex>
#include <new>
#include <string_view>

#include "model/observers/check_registry.h"
#include "runtime/host/device/events.h"
#include "runtime/host/device/graphs.h"
#include "runtime/host/device/host_checks.h"
#include "runtime/host/device/scheduler.h"
#include "runtime/host/device/status.h"
#include "runtime/host/device/streams.h"
#include "runtime/host/journal/profiling.h"
#include "runtime/host/process/log.h"
#include "runtime/host/process/process.h"

namespace davsim::host {

// What it costs a program to have a call refused.
enum class Refusal { Harmless, LosesData };

class Device {
public:
    // Held for a whole call, since SystemC is not thread-safe.
    class Lock {
    public:
        Lock();
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;
        ~Lock();
    };

    // Never destroyed, because programs free their memory from the destructors of globals.
    static Device& instance() {
        static Device& device = *new Device;
        return device;
    }

    static bool is_locked_by_this_thread();
    // Asking does not make the device, which would fix its config.
    static bool is_in_use();

    // Null if GM has no room.
    void* allocate(uint64_t bytes);
    // False unless `address` starts a live allocation.
    bool release(std::string_view call, void* address);
    void release_all();
    uint64_t allocated_bytes() const { return allocated_bytes_; }

    // Tells the checks what the host does.
    template <typename Event>
    void tell(const Event& event) const {
        for (const model::RegisteredCheck& each : registered_checks) each.check->on(event);
    }

    // What is still queued when the program ends runs then.
    void enqueue(aclrtStream stream, Scheduler::Work work);
    // The host waits for the stream's work, and is then ordered after it. False as for Scheduler::finish.
    bool wait_for(aclrtStream stream);
    // Runs the stream's work now, and orders nothing. Work that can never run is an error.
    void drain(aclrtStream stream);
    // For a stream that is about to go.
    void close(aclrtStream stream);

    // Reports that `call` has failed, and gives its status: a program may ignore that, and go wrong without a word.
    aclError fail(std::string_view call, const CallError& error, Refusal refusal) const;
    aclError fail(std::string_view call, const std::bad_alloc& error) const;

    const model::Settings settings = load_settings();
    const model::Checks checks = load_checks();
    const Suppressions suppressions = load_suppressions();
    const Log log = load_log();
    std::vector<model::RegisteredCheck> registered_checks = model::make_checks();
    model::GlobalMemory gm{settings.gm.bytes, checks.host_access ? model::GlobalMemory::HostAccess::Denied
                                                                 : model::GlobalMemory::HostAccess::Allowed};
    PinnedMemory pinned{[this](const PinnedMemory::Guard& guard) { host_checks.changed(guard); }};
    HostChecks host_checks{checks, suppressions, gm, pinned};
    Streams streams{[this](aclrtStream stream) { close(stream); }};
    Events events;
    Graphs graphs;
    Scheduler scheduler{settings, gm};
    Profiling profiling;
    std::optional<uint32_t> thread_stack_bytes;  // if aclInit was given a size

private:
    Device();

    static void finish_at_exit();

    std::mutex mutex_;
    uint64_t allocated_bytes_ = 0;
    pid_t working_process_ = 0;  // a forked child must not run its parent's work again
    bool exiting_ = false;
};

inline void require_device(int64_t id) {
    if (id == 0) return;
    throw CallError(ACL_ERROR_RT_INVALID_DEVICEID,
                    "there is no device " + std::to_string(id) + "; davsim has only device 0");
}

// For what Scheduler says of work that the host waits for.
inline void require_finished(bool finished) {
    if (finished) return;
    throw CallError(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                    "a stream waits for an event whose record has not been submitted, and davsim cannot wait for "
                    "another thread to submit it");
}

// Runs the body of the ACL call `name` with the device locked, and turns a CallError into its status.
template <typename Body>
aclError device_call(std::string_view name, Refusal refusal, const Body& body) {
    const Device::Lock lock;
    Device& device = Device::instance();
    try {
        body(device);
        return ACL_SUCCESS;
    } catch (const CallError& error) {
        return device.fail(name, error, refusal);
    } catch (const std::bad_alloc& error) {
        return device.fail(name, error);
    }
}

template <typename Body>
aclError device_call(std::string_view name, const Body& body) {
    return device_call(name, Refusal::Harmless, body);
}

}  // namespace davsim::host
