// The part of UB that holds lines of GM for threads. It decides time only: data always comes from GM itself.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace davsim::model {

// Any line can go anywhere, so that cycles do not depend on where the host put an allocation. The oldest makes room.
class LineCache {
public:
    // Empties it.
    void reset(uint32_t lines) {
        ways_.assign(lines, {});
        chains_.assign(std::bit_ceil(4 * lines), kNone);
        oldest_ = 0;
    }
    uint32_t lines() const { return ways_.size(); }

    // The cycle from which the line's bytes are there, or null without the line.
    double* find(uint64_t line) {
        for (uint16_t way = chain_of(line); way != kNone; way = ways_[way].next) {
            if (ways_[way].line == line) return &ways_[way].filled;
        }
        return nullptr;
    }

    // Of a line that it lacks.
    void add(uint64_t line, double filled) {
        const uint16_t way = oldest_;
        if (++oldest_ == ways_.size()) oldest_ = 0;
        if (ways_[way].line != kNoLine) remove(ways_[way].line);
        ways_[way] = {line, filled, std::exchange(chain_of(line), way)};
    }

    void remove(uint64_t line) {
        for (uint16_t* link = &chain_of(line); *link != kNone; link = &ways_[*link].next) {
            if (ways_[*link].line != line) continue;
            ways_[*link].line = kNoLine;
            *link = ways_[*link].next;
            return;
        }
    }

private:
    static constexpr uint16_t kNone = UINT16_MAX;
    static constexpr uint64_t kNoLine = UINT64_MAX;

    struct Way {
        uint64_t line = kNoLine;
        double filled = 0;
        uint16_t next = kNone;
    };

    uint16_t& chain_of(uint64_t line) { return chains_[(line * 0x9E3779B97F4A7C15 >> 40) & (chains_.size() - 1)]; }

    std::vector<Way> ways_;
    std::vector<uint16_t> chains_;  // the first way with each hash
    uint16_t oldest_ = 0;
};

}  // namespace davsim::model
