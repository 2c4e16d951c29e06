// A copy or a fill that has been checked, and how it takes its place among the streams' work.
#pragma once

#include <optional>

#include "runtime/host/device/device.h"

namespace davsim::host {

struct Transfer {
    // Where the rows start.
    struct End {
        uint64_t address = 0;
        uint64_t pitch = 0;
        // None for pageable memory, which is any that ACL did not allocate.
        std::optional<model::HostBuffer> buffer = std::nullopt;

        bool is_on_device() const { return buffer && !buffer->pinned; }
    };

    End to = {};
    std::optional<End> from = std::nullopt;  // none for a fill
    uint64_t width = 0, height = 0;
    int32_t value = 0;  // of a fill

    // These take the name of the ACL call.
    void perform_now(Device& device, std::string_view call) const;
    void perform_on(Device& device, aclrtStream stream, std::string_view call) const;
};

}  // namespace davsim::host
