#include "runtime/host/device/graphs.h"

#include <algorithm>

#include "runtime/host/device/status.h"

namespace davsim::host {

void Graph::add_work(aclrtStream stream, std::string name, Submit submit) {
    tasks.push_back({stream, std::move(name), std::move(submit)});
    ++capturing.at(stream)[stream];
}

void Graph::order_after(aclrtStream stream, const Progress& point) {
    Progress& own = capturing[stream];
    for (const auto& [other, count] : point) own[other] = std::max(own[other], count);
}

bool Graph::is_joined() const {
    Progress seen = capturing.at(origin);
    for (auto [stream, progress] : capturing) {
        if (seen[stream] < progress[stream]) return false;
    }
    return true;
}

void Graphs::begin(aclrtStream stream, aclmdlRICaptureMode mode) {
    if (capturing(stream)) throw CallError(ACL_ERROR_RT_STREAM_CAPTURED, "the stream is being captured already");
    const auto graph = std::make_shared<Graph>(Graph{stream, mode, std::this_thread::get_id()});
    graph->order_after(stream, {});
    live_.emplace(reinterpret_cast<aclmdlRI>(last_handle_ += 16), graph);
}

std::shared_ptr<Graph> Graphs::capturing(aclrtStream stream) const {
    for (const auto& [handle, graph] : live_) {
        if (graph->capturing.contains(stream)) return graph;
    }
    return nullptr;
}

std::shared_ptr<Graph> Graphs::find(aclmdlRI handle) const {
    require_pointer(handle, "the graph");
    const auto found = live_.find(handle);
    if (found == live_.end()) throw CallError(ACL_ERROR_RT_PARAM_INVALID, "the graph was destroyed or never captured");
    return found->second;
}

aclmdlRI Graphs::handle_of(const Graph& graph) const {
    return std::ranges::find_if(live_, [&](const auto& entry) { return entry.second.get() == &graph; })->first;
}

void Graphs::refuse_to_wait(aclrtStream stream) const {
    for (const auto& [handle, graph] : live_) {
        if (stream != nullptr ? graph->capturing.contains(stream) : !graph->capturing.empty())
            throw CallError(ACL_ERROR_RT_STREAM_CAPTURED, "a stream that is being captured runs nothing to wait for");
    }
}

void Graphs::refuse_synchronous_transfer() const {
    for (const auto& [handle, graph] : live_) {
        if (graph->capturing.empty() || graph->mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) continue;
        if (graph->mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL || graph->thread == std::this_thread::get_id()) {
            throw CallError(ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
                            "only ACL_MODEL_RI_CAPTURE_MODE_RELAXED allows this while a stream is being captured");
        }
    }
}

}  // namespace davsim::host
