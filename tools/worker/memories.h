// The GM of one launch.
#pragma once

#include <memory>

#include "tools/case/plan.h"
#include "tools/worker/channel.h"

namespace davsim::worker {

// Throws unless an ACL call has succeeded.
void require_success(int status);

// What Python says of an allocation that it has asked for.
struct Memory {
    // `start` is empty if "fill" gives every byte its value.
    Memory(const Json& description, Bytes start);

    // An address that it holds.
    struct Link {
        uint64_t offset;
        size_t target;
        uint64_t target_offset;
    };

    std::string name;
    uint64_t bytes;
    Bytes contents;
    std::optional<uint8_t> fill;
    std::vector<std::pair<uint64_t, uint64_t>> written;  // offsets from and to; the checks count the rest as unwritten
    bool returns;                                        // whether Python wants it back
    std::vector<Link> links;

    bool is_all_written() const { return !written.empty() && written[0].second - written[0].first == bytes; }
    // As the plan needs to know it.
    cases::Region region() const;
};

class Allocations {
public:
    // Allocates and fills the plan's regions, of which `memories` are the first. Puts the addresses into its links.
    Allocations(cases::Plan& plan, const std::vector<Memory>& memories);

    void* operator[](size_t region) const { return addresses_[region].get(); }

private:
    struct Free {
        void operator()(void* address) const;
    };

    std::vector<std::unique_ptr<void, Free>> addresses_;
};

}  // namespace davsim::worker
