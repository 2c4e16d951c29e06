// The bytes that some instructions wrote into one memory, as they wrote them.
#pragma once

#include <span>

#include "model/base/containers/range_map.h"
#include "model/observers/watch/watch.h"

namespace davsim::model {

class WrittenBytes {
public:
    void write(uint64_t address, std::span<const std::byte> bytes);
    bool any_in(uint64_t begin, uint64_t end) const { return written_.any_in(begin, end); }

    // The last value of each byte, in as few arrays as its gaps allow. They take their origin and type from `like`.
    std::vector<WrittenArray> arrays(const WrittenArray& like) const;

private:
    static constexpr uint64_t kPageBytes = 4096;

    void append(uint64_t begin, uint64_t end, std::vector<std::byte>& bytes) const;

    RangeMap<bool> written_;
    std::map<uint64_t, std::array<std::byte, kPageBytes>> pages_;
};

}  // namespace davsim::model
