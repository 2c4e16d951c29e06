// ACL graphs. While a stream is being captured, its work is kept here instead of being queued.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "acl/acl_rt_graph.h"

namespace davsim::host {

struct Graph {
    // Queues one piece of work on the stream that stands for the one which it was captured from.
    using Submit = std::function<void(aclrtStream)>;
    // For each captured stream, how many of its launches, copies and fills are over by some point.
    using Progress = std::map<aclrtStream, size_t>;

    struct Task {
        aclrtStream stream;
        std::string name;
        Submit submit;
    };

    aclrtStream origin;  // where the capture began
    aclmdlRICaptureMode mode;
    std::thread::id thread;
    std::vector<Task> tasks = {};
    std::map<aclrtStream, Progress> capturing = {};     // each stream at its latest task; empty once the capture ends
    std::map<aclrtStream, aclrtStream> stand_ins = {};  // the graph's own streams, for all but the origin

    void add_work(aclrtStream stream, std::string name, Submit submit);
    // Puts the stream's later work after `point`, and brings the stream into the capture.
    void order_after(aclrtStream stream, const Progress& point);
    // Whether the origin has waited for all the work.
    bool is_joined() const;
};

// Methods take resolved streams, and throw CallError.
class Graphs {
public:
    void begin(aclrtStream stream, aclmdlRICaptureMode mode);
    // Null unless the stream is being captured.
    std::shared_ptr<Graph> capturing(aclrtStream stream) const;
    std::shared_ptr<Graph> find(aclmdlRI handle) const;
    void destroy(aclmdlRI handle) { live_.erase(handle); }
    void clear() { live_.clear(); }
    aclmdlRI handle_of(const Graph& graph) const;

    // For the calls that wait for a stream, or with null for all of them.
    void refuse_to_wait(aclrtStream stream) const;
    // For the copies and fills that are over when they return.
    void refuse_synchronous_transfer() const;

private:
    std::map<aclmdlRI, std::shared_ptr<Graph>> live_;
    uintptr_t last_handle_ = 0x5004;  // never reused, and never a stream's or an event's
};

}  // namespace davsim::host
