// ACL's calls for events.
#include <fmt/core.h>

#include "acl/acl_rt.h"
#include "runtime/host/device/device.h"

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

// False if the event's record waits for another that is yet to be submitted.
bool reach(Device& device, const Events::Event& event) {
    if (event.captured) throw CallError(ACL_ERROR_RT_EVENT_CAPTURED, "the event's latest record is part of a graph");
    const std::shared_ptr<const Events::Record> record = event.latest;
    return !record || !record->submitted || device.scheduler.run_until([&] { return record->cycle.has_value(); });
}

// The same, and the host is then ordered after the record.
bool wait_for(Device& device, const Events::Event& event) {
    if (!reach(device, event)) return false;
    if (event.latest) device.host_checks.host_waited(event.latest->after);
    return true;
}

uint64_t cycle_of(Device& device, const Events::Event& event, std::string_view role) {
    if ((event.flags & ACL_EVENT_TIME_LINE) == 0) {
        throw CallError(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                        fmt::format("the {} event was created without ACL_EVENT_TIME_LINE", role));
    }
    require_finished(reach(device, event));
    if (event.latest && event.latest->cycle) return *event.latest->cycle;
    throw CallError(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, fmt::format("the {} event has not been recorded", role));
}

void queue_record(Device& device, aclrtStream queue, std::shared_ptr<Events::Record>& record) {
    if (!record || record->submitted) record = std::make_shared<Events::Record>();
    record->submitted = true;
    const HostChecks::Work work = device.host_checks.submit(queue, {.kind = davsim::model::StreamWork::Kind::Event});
    device.enqueue(queue, [record, work, &device] {
        device.host_checks.start(work);
        device.host_checks.finish(work);
        record->after = work->after;
        record->cycle = device.scheduler.now();
        return true;
    });
}

void queue_wait(Device& device, aclrtStream queue, const std::shared_ptr<Events::Record>& record) {
    device.enqueue(queue, [record, queue, &device] {
        if (record->cycle) device.host_checks.stream_waited(queue, record->after);
        return record->cycle.has_value();
    });
}

void capture_record(Device& device, const std::shared_ptr<Graph>& graph, aclrtStream stream, Events::Event& event) {
    const auto captured = std::make_shared<Events::Captured>(Events::Captured{graph, graph->capturing.at(stream)});
    graph->tasks.push_back({stream, "aclrtRecordEvent",
                            [&device, captured](aclrtStream queue) { queue_record(device, queue, captured->latest); }});
    event.captured = captured;
}

void capture_wait(Device& device, aclrtStream stream, const std::shared_ptr<Events::Captured>& captured) {
    const std::shared_ptr<Graph> graph = captured ? captured->graph.lock() : nullptr;
    const std::shared_ptr<Graph> own = device.graphs.capturing(stream);
    if (!graph || graph->capturing.empty() || (own && own != graph)) {
        throw CallError(ACL_ERROR_RT_CAPTURE_DEPENDENCY,
                        "the record of an event and the wait for it must be in one capture, or both in none");
    }
    graph->order_after(stream, captured->after);
    graph->tasks.push_back({stream, "aclrtStreamWaitEvent",
                            [&device, captured](aclrtStream queue) { queue_wait(device, queue, captured->latest); }});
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
        aclrtStream queue = device.streams.resolve(stream);
        Events::Event& recorded = find(device, event);
        if (const auto graph = device.graphs.capturing(queue)) return capture_record(device, graph, queue, recorded);
        recorded.captured = nullptr;
        device.log.stream_debug(fmt::format("{} queues a record of event {}", queue, event));
        queue_record(device, queue, recorded.latest);
    });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
    return device_call(__func__, [&](Device& device) {
        device.streams.resolve(stream);
        std::shared_ptr<Events::Record>& record = find(device, event).latest;
        if (record && record->submitted) record.reset();
    });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
    return device_call(__func__, [&](Device& device) {
        require_pointer(status, "the place for the status");
        const bool reached = wait_for(device, find(device, event));
        *status = reached ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
    });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
    return device_call(__func__, [&](Device& device) { require_finished(wait_for(device, find(device, event))); });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t /*milliseconds*/) {
    return aclrtSynchronizeEvent(event);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    return device_call(__func__, [&](Device& device) {
        aclrtStream queue = device.streams.resolve(stream);
        Events::Event& awaited = find(device, event);
        if (!awaited.latest && !awaited.captured && !awaited.waits_for_future_record) return;
        if (awaited.captured || device.graphs.capturing(queue)) return capture_wait(device, queue, awaited.captured);
        if (!awaited.latest) awaited.latest = std::make_shared<Events::Record>();
        device.log.stream_debug(fmt::format("{} queues a wait for event {}", queue, event));
        queue_wait(device, queue, awaited.latest);
    });
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
    return device_call(__func__, [&](Device& device) {
        require_pointer(milliseconds, "the place for the time");
        const uint64_t first = cycle_of(device, find(device, start), "start");
        const uint64_t last = cycle_of(device, find(device, end), "end");
        if (last < first)
            throw CallError(ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "the end event was recorded before the start event");
        *milliseconds = static_cast<float>((last - first) / (device.settings.clock_mhz * 1000));
    });
}
