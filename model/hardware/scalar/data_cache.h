// Which GM lines the scalar unit has at hand. It decides time only: data always comes from GM itself.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <unordered_set>

namespace davsim::model {

// Any line can go anywhere, so that cycles do not depend on where the host put an allocation.
class DataCache {
public:
    DataCache(uint32_t bytes, uint32_t line_bytes) : capacity_(bytes / line_bytes), line_bytes_(line_bytes) {}

    // Brings the bytes in, and gives the number of lines that were missing.
    uint64_t load(uint64_t address, uint64_t bytes) {
        uint64_t misses = 0;
        for (uint64_t line = address / line_bytes_; line * line_bytes_ < address + bytes; ++line) {
            if (!present_.insert(line).second) continue;
            ++misses;
            by_age_.push_back(line);
            if (by_age_.size() > capacity_) {
                present_.erase(by_age_.front());
                by_age_.pop_front();
            }
        }
        return misses;
    }

    void invalidate(uint64_t address) {
        if (present_.erase(address / line_bytes_) > 0) std::erase(by_age_, address / line_bytes_);
    }

    void clear() {
        present_.clear();
        by_age_.clear();
    }

private:
    size_t capacity_;
    uint64_t line_bytes_;
    std::unordered_set<uint64_t> present_;
    std::deque<uint64_t> by_age_;
};

}  // namespace davsim::model
