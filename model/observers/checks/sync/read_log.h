// Reads of one run each, in order. Each is kept as its difference from its core's last, which in a loop is small.
#pragma once

#include <array>

#include "model/base/containers/varints.h"
#include "model/observers/checks/sync/access_table.h"

namespace davsim::model {

class ReadLog {
public:
    void add(uint32_t core, PackedAccess access, uint64_t address, uint64_t bytes) {
        if (core >= latest_.size()) latest_.resize(core + 1);
        const Entry entry{access.series, access.epoch, address, bytes};
        steps_.push_back(core);
        for (size_t field = 0; field < entry.size(); ++field)
            steps_.push_back(static_cast<int64_t>(entry[field] - latest_[core][field]));
        latest_[core] = entry;
    }

    // Calls `visit(access, address, bytes)` for each.
    template <typename Visit>
    void for_each(Visit visit) const {
        std::vector<Entry> entries(latest_.size());
        for (size_t next = 0; next != steps_.end();) {
            Entry& entry = entries[steps_.read(next)];
            for (uint64_t& field : entry) field += steps_.read(next);
            const auto [series, epoch, address, bytes] = entry;
            visit(PackedAccess{static_cast<uint32_t>(series), static_cast<Epoch>(epoch)}, address, bytes);
        }
    }

    size_t bytes() const { return steps_.end(); }

private:
    using Entry = std::array<uint64_t, 4>;

    Varints steps_;
    std::vector<Entry> latest_;  // by core
};

}  // namespace davsim::model
