// The bytes that one line of a kernel, or one copy, has touched.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "isa/operation/operation.h"
#include "model/base/containers/address_set.h"
#include "model/observers/checks/hosts/byte_bitmap.h"

namespace davsim::model {

// Most sets are never looked into, so regions in bursts are only listed until then.
class ByteSet {
public:
    // Cores take turns, and each tends to go on where it left off.
    void add(const isa::Region& region, uint32_t core = 0);
    // For scattered accesses, all of which lie in one allocation. The caller adds those within `hull`.
    ByteBitmap& bitmap(AddressRange allocation, AddressRange hull);

    // From the first byte to the last.
    AddressRange hull() const { return hull_; }
    // The first run of bytes that both have.
    std::optional<AddressRange> first_common(const ByteSet& other) const;

    template <typename Visit>
    void for_each(Visit visit) const {
        runs().for_each(hull_.begin, hull_.end, visit);
    }

private:
    struct Precedes {
        bool operator()(const isa::Region& one, const isa::Region& other) const;
    };

    const AddressSet& runs() const;

    AddressRange hull_{UINT64_MAX, 0};
    mutable std::vector<AddressRange> growing_;  // each core's latest run
    mutable std::set<isa::Region, Precedes> listed_;
    mutable std::optional<ByteBitmap> bitmap_;
    mutable AddressSet runs_;
};

}  // namespace davsim::model
