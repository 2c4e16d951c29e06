// ACL's calls for events.
#include <fmt/core.h>

#include "acl/acl_rt.h"
#include "runtime/host/device.h"

using namespace davsim::host;

namespace {

Events::Event& find(Device& device, aclrtEvent event) {
    require_pointer(event, "the event");
    const auto found = device.events.live.find(event);
    if (found != device.events.live.end()) return found->second;
    throw CallError(ACL_ERROR_RT_PARAM_INVALID, fmt::format("event {} was destroyed or never created", event));
}

aclError create(std::string_view call, aclrtEvent* event, const Events::Event& state) {
    return device_call(call, [&](Device& device) {
        require_pointer(event, "the place for the event");
        device.streams.require_current_context();
        *event = reinterpret_cast<aclrtEvent>(device.events.last_handle += 16);
        device.events.live.emplace(*event, state);
    });
}

uint64_t cycle_of(const Events::Event& event, std::string_view role) {
    if ((event.flags & ACL_EVENT_TIME_LINE) == 0) {
        throw CallError(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                        fmt::format("the {} event was created without ACL_EVENT_TIME_LINE", role));
    }
    if (event.cycle) return *event.cycle;
    throw CallError(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, fmt::format("the {} event has not been recorded", role));
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event) {
    return create(__func__, event, {ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE, /*waits_for_future_record=*/true});
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flags) {
    return create(__func__, event, {flags, /*waits_for_future_record=*/true});
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags) {
    return create(__func__, event, {flags, /*waits_for_future_record=*/false});
}

aclError aclrtDestroyEvent(aclrtEvent event) {
    return device_call(__func__, [&](Device& device) {
        find(device, event);
        device.events.live.erase(event);
    });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    return device_call(__func__, [&](Device& device) {
        device.streams.resolve(stream);
        find(device, event).cycle = device.events.now;
    });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
    return device_call(__func__, [&](Device& device) {
        device.streams.resolve(stream);
        find(device, event).cycle.reset();
    });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
    return device_call(__func__, [&](Device& device) {
        require_pointer(status, "the place for the status");
        find(device, event);
        *status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
    });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
    return device_call(__func__, [&](Device& device) { find(device, event); });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t /*milliseconds*/) {
    return device_call(__func__, [&](Device& device) { find(device, event); });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    return device_call(__func__, [&](Device& device) {
        device.streams.resolve(stream);
        const Events::Event& awaited = find(device, event);
        if (awaited.cycle || !awaited.waits_for_future_record) return;
        throw CallError(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                        "the event has not been recorded, and davsim runs work in the order of submission");
    });
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
    return device_call(__func__, [&](Device& device) {
        require_pointer(milliseconds, "the place for the time");
        const uint64_t first = cycle_of(find(device, start), "start");
        const uint64_t last = cycle_of(find(device, end), "end");
        if (last < first)
            throw CallError(ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "the end event was recorded before the start event");
        *milliseconds = static_cast<float>((last - first) / (device.settings.clock_mhz * 1000));
    });
}
