// Events, and the clock that they read. Work runs as it is submitted, so an event is complete once it is recorded.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "acl/acl_base.h"

namespace davsim::host {

struct Events {
    struct Event {
        uint32_t flags;
        bool waits_for_future_record;                  // if there has been none yet
        std::optional<uint64_t> cycle = std::nullopt;  // of its last record
    };

    uint64_t now = 0;  // the cycles of all launches so far
    std::map<aclrtEvent, Event> live;
    uintptr_t last_handle = 0x5008;  // never reused, and never a stream's
};

}  // namespace davsim::host
