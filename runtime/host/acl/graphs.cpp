// ACL's calls that capture and execute graphs.
#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "acl/acl_rt.h"
#include "runtime/host/device/device.h"

using namespace davsim::host;

namespace {

std::shared_ptr<Graph> find_complete(const Device& device, aclmdlRI handle) {
    std::shared_ptr<Graph> graph = device.graphs.find(handle);
    if (!graph->capturing.empty()) throw CallError(ACL_ERROR_RT_MODEL_CAPTURED, "the graph is still being captured");
    return graph;
}

void execute(Device& device, const Graph& graph, aclrtStream queue) {
    for (const auto& [captured, stand_in] : graph.stand_ins) device.streams.resolve(stand_in);
    for (const Graph::Task& task : graph.tasks)
        task.submit(task.stream == graph.origin ? queue : graph.stand_ins.at(task.stream));
    // The program never sees the graph's own streams, so their failures are this one's.
    for (const auto& [captured, stand_in] : graph.stand_ins) {
        device.enqueue(queue, [&device, queue, side = stand_in] {
            if (!device.streams.is_live(side)) return true;
            if (auto failure = device.streams.take_failure(side)) device.streams.add_failure(queue, *failure);
            return true;
        });
    }
}

nlohmann::json trace_of(const Graph& graph) {
    nlohmann::json events = nlohmann::json::array();
    std::map<aclrtStream, size_t> numbers = {{graph.origin, 0}};
    for (const Graph::Task& task : graph.tasks) {
        const size_t stream = numbers.emplace(task.stream, numbers.size()).first->second;
        events.push_back(
            {{"name", task.name}, {"ph", "X"}, {"pid", 0}, {"tid", stream}, {"ts", events.size()}, {"dur", 1}});
    }
    return events;
}

}  // namespace

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
    return device_call(__func__, [&](Device& device) {
        if (stream == nullptr)
            throw CallError(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the default stream cannot be captured");
        if (static_cast<unsigned>(mode) > ACL_MODEL_RI_CAPTURE_MODE_RELAXED)
            throw CallError(ACL_ERROR_RT_PARAM_INVALID,
                            fmt::format("{} is no mode of capture", static_cast<int>(mode)));
        device.graphs.begin(device.streams.resolve(stream), mode);
    });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* graph) {
    return device_call(__func__, [&](Device& device) {
        require_pointer(status, "the place for the status");
        const std::shared_ptr<Graph> open = device.graphs.capturing(device.streams.resolve(stream));
        *status = open ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
        if (graph != nullptr) *graph = open ? device.graphs.handle_of(*open) : nullptr;
    });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* graph) {
    return device_call(__func__, Refusal::LosesData, [&](Device& device) {
        require_pointer(graph, "the place for the graph");
        *graph = nullptr;
        const std::shared_ptr<Graph> open = device.graphs.capturing(device.streams.resolve(stream));
        if (!open) throw CallError(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "the stream is not being captured");
        if (open->origin != stream)
            throw CallError(ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "the capture began on another stream");
        if (open->mode != ACL_MODEL_RI_CAPTURE_MODE_RELAXED && open->thread != std::this_thread::get_id())
            throw CallError(ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD, "the capture began on another thread");
        if (!open->is_joined()) {
            device.graphs.destroy(device.graphs.handle_of(*open));
            throw CallError(ACL_ERROR_RT_STREAM_UNJOINED,
                            "the stream has not waited for all the work of another that joined its capture");
        }
        for (const auto& [captured, progress] : std::exchange(open->capturing, {})) {
            if (captured != open->origin) open->stand_ins.emplace(captured, device.streams.create_stream());
        }
        *graph = device.graphs.handle_of(*open);
    });
}

aclError aclmdlRIExecuteAsync(aclmdlRI graph, aclrtStream stream) {
    return device_call(__func__, Refusal::LosesData, [&](Device& device) {
        aclrtStream queue = device.streams.resolve(stream);
        if (device.graphs.capturing(queue))
            throw CallError(ACL_ERROR_RT_STREAM_CAPTURED, "a stream that is being captured cannot execute a graph");
        execute(device, *find_complete(device, graph), queue);
    });
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI graph, const char* path, uint32_t flags) {
    return device_call(__func__, [&](Device& device) {
        require_pointer(path, "the path");
        if (flags != ACL_MDLRI_DEBUG_JSON_PRINT_SUMMARY)
            throw CallError(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "davsim writes only the summary of a graph");
        const nlohmann::json trace = trace_of(*device.graphs.find(graph));
        if (!(std::ofstream(path) << trace.dump(1) << '\n' << std::flush))
            throw CallError(ACL_ERROR_RT_PARAM_INVALID, fmt::format("cannot write '{}'", path));
    });
}

aclError aclmdlRIDestroy(aclmdlRI graph) {
    return device_call(__func__, [&](Device& device) {
        const std::shared_ptr<Graph> complete = find_complete(device, graph);
        device.graphs.destroy(graph);
        for (const auto& [captured, stand_in] : complete->stand_ins) device.streams.destroy_stream(stand_in);
    });
}
