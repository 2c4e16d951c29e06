// The memory of aclrtMallocHost, and the guards that keep the host off the parts that a queued copy uses.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "model/observers/checks/hosts/stream_work.h"

namespace davsim::host {

// Pages that a copy has to itself are protected, so that the host faults there. The host may use the rest of a page
// that it shares with a copy, so there a checksum tells whether it has changed the copy's bytes.
class PinnedMemory {
public:
    struct Guard {
        std::shared_ptr<const model::StreamWork> copy;
        const model::BufferUse* use;
        model::AddressRange range;
        std::optional<size_t> checksum;  // for a part of one page
    };

    // `changed` is told of each checksum that no longer holds.
    explicit PinnedMemory(std::function<void(const Guard&)> changed) : changed_(std::move(changed)) {}

    // Null if the host has no room.
    void* allocate(uint64_t bytes);
    void release(const model::HostBuffer& buffer);
    // The allocation that holds this byte.
    std::optional<model::HostBuffer> find(uint64_t address) const;

    void guard(const std::shared_ptr<const model::StreamWork>& copy, const model::BufferUse& use);
    // A guard that protects some of these bytes.
    std::optional<Guard> protector_of(model::AddressRange range) const;
    void lift(const std::function<bool(const Guard&)>& is_over);
    // Lets davsim's own `access` through to these bytes.
    void reach(model::AddressRange range, const std::function<void()>& access);

private:
    void protect(model::AddressRange pages) const;
    void verify(const Guard& guard) const;

    std::function<void(const Guard&)> changed_;
    std::map<uint64_t, uint64_t> sizes_;  // by address
    std::vector<Guard> guards_;
};

}  // namespace davsim::host
