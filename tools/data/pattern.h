// Finds what a tensor's mismatches have in common, which often names the bug.
#pragma once

#include <algorithm>
#include <limits>

#include "tools/data/tensor.h"

namespace davsim::data {

// The least and the greatest of some numbers.
struct Extent {
    uint64_t least = std::numeric_limits<uint64_t>::max();
    uint64_t most = 0;

    void add(uint64_t number) {
        least = std::min(least, number);
        most = std::max(most, number);
    }
    uint64_t size() const { return most - least + 1; }
    bool is_single() const { return least == most; }
};

// A row runs along the last dimension, and rows are counted through all the others.
class Pattern {
public:
    Pattern(isa::Type type, const Shape& shape);

    // In rising order of index, with the two codes.
    void add(uint64_t index, uint64_t got, uint64_t expected, uint64_t ulps);
    // Empty if they have nothing in common.
    std::string describe() const;

private:
    bool is_cluster(uint64_t part, uint64_t whole) const;
    std::string places() const;
    std::string values() const;

    isa::Type type_;
    uint64_t elements_;
    uint64_t width_;
    uint64_t count_ = 0;
    uint64_t stride_ = 0;
    Extent indices_, columns_, codes_, differences_, ulps_;
};

}  // namespace davsim::data
