// What a block's scalar code has learnt from outside, in order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "model/base/containers/varints.h"

namespace davsim::model {

class BlockInputs {
public:
    // The source of what was not read from memory.
    static constexpr uint64_t kNoAddress = ~uint64_t{0};

    void add(uint64_t source, std::span<const std::byte> bytes) {
        for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
            Word word{source + at, 0, 1};
            std::memcpy(&word.bits, &bytes[at], std::min(sizeof(uint64_t), bytes.size() - at));
            if (latest_.source == word.source && latest_.bits == word.bits) {
                ++latest_.repeats;
            } else {
                store_latest();
                latest_ = word;
            }
        }
    }

    // False if the next input is from elsewhere, or there is none. None may be added any more.
    bool take(uint64_t source, std::span<std::byte> bytes) {
        for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
            if (next_.repeats == 0 && !load_next()) return false;
            if (next_.source != source + at) return false;
            std::memcpy(&bytes[at], &next_.bits, std::min(sizeof(uint64_t), bytes.size() - at));
            --next_.repeats;
        }
        return true;
    }

private:
    struct Word {
        uint64_t source = 0, bits = 0;
        uint64_t repeats = 0;  // a loop that polls reads the same many times
    };

    void store_latest() {
        if (latest_.repeats == 0) return;
        const uint64_t step = latest_.source - std::exchange(stored_source_, latest_.source);
        for (const uint64_t number : {step, latest_.bits, latest_.repeats})
            words_.push_back(static_cast<int64_t>(number));
        latest_.repeats = 0;
    }

    bool load_next() {
        store_latest();
        if (place_ == words_.end()) return false;
        next_.source += words_.read(place_);
        next_.bits = words_.read(place_);
        next_.repeats = words_.read(place_);
        return true;
    }

    Varints words_;  // each with the step from the source before
    uint64_t stored_source_ = 0;
    Word latest_, next_;
    size_t place_ = 0;  // of the word after `next_`
};

}  // namespace davsim::model
