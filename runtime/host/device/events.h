// Events, by which streams wait for one another and programs read the time.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "acl/acl_base.h"
#include "model/observers/checks/hosts/stream_work.h"
#include "runtime/host/device/graphs.h"

namespace davsim::host {

struct Events {
    // One record of an event, from its submission to its turn on its stream.
    struct Record {
        bool submitted = false;  // a wait may come first
        std::optional<uint64_t> cycle = std::nullopt;
        model::StreamClock after = {};  // all that is over once it has a cycle
    };

    // A record in a graph, which each execution makes anew.
    struct Captured {
        std::weak_ptr<Graph> graph;
        Graph::Progress after;
        std::shared_ptr<Record> latest = nullptr;
    };

    struct Event {
        uint32_t flags;
        bool waits_for_future_record;  // if there has been none yet
        std::shared_ptr<Record> latest = nullptr;
        std::shared_ptr<Captured> captured = nullptr;  // if its latest record went into a graph
    };

    std::map<aclrtEvent, Event> live;
    uintptr_t last_handle = 0x5008;  // never reused, and never a stream's
};

}  // namespace davsim::host
