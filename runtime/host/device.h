// The one simulated device, and the way in which every call reaches it.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string_view>

#include "model/memory/global_memory.h"
#include "model/settings.h"
#include "runtime/host/events.h"
#include "runtime/host/process.h"
#include "runtime/host/profiling.h"
#include "runtime/host/status.h"
#include "runtime/host/streams.h"

namespace davsim::host {

struct Device {
    // Never destroyed, because programs free their memory from the destructors of globals.
    static Device& instance() {
        static Device& device = *new Device;
        return device;
    }

    std::mutex mutex;  // held for a whole call or launch, since SystemC is not thread-safe
    const model::Settings settings = load_settings();
    const model::Checks checks = load_checks();
    const Suppressions suppressions = load_suppressions();
    model::GlobalMemory gm{settings.gm.bytes};
    uint64_t allocated_bytes = 0;                  // of GM
    std::map<uintptr_t, size_t> host_allocations;  // sizes by address
    Streams streams;
    Events events;
    Profiling profiling;
};

inline void require_device(int64_t id) {
    if (id == 0) return;
    throw CallError(ACL_ERROR_RT_INVALID_DEVICEID,
                    "there is no device " + std::to_string(id) + "; davsim has only device 0");
}

// Runs the body of the ACL call `name` with the device locked, and turns a CallError into its status.
template <typename Body>
aclError device_call(std::string_view name, const Body& body) {
    Device& device = Device::instance();
    const std::lock_guard lock(device.mutex);
    try {
        body(device);
        return ACL_SUCCESS;
    } catch (const CallError& error) {
        return remember_and_warn(name, error);
    }
}

}  // namespace davsim::host
