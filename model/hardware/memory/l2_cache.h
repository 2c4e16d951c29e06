// Which parts of GM the shared L2 holds.
#pragma once

#include <array>
#include <random>
#include <span>
#include <unordered_map>
#include <vector>

#include "model/base/settings/gm_traffic.h"

namespace davsim::model {

// A new line takes the place of the least recently used among a few, so lines start to leave before L2 is full. Only
// then are their written sectors copied to HBM.
class L2Cache {
public:
    // What the ways hold until a line is put there.
    enum class Leftovers : uint8_t {
        OfOthers,
        AllItsOwn,   // every line that the launch will ask for
        LastItsOwn,  // the end of a run of the same launch, which is pushed out before it is wanted again
    };

    // Empties it.
    void reset(const GmSettings& settings, Leftovers leftovers);
    bool holds_lines() const { return held_ > 0; }

    // A copy that bypasses L2 uses the lines that are there, and adds none.
    GmTraffic serve(const isa::Operation& operation);
    // For pieces of GM of one size, by their numbers.
    GmTraffic serve(std::span<const uint64_t> pieces, uint64_t piece_bytes, bool written);
    // The number of the latest call of serve(), which is that of the fills that it asked for.
    uint32_t fills() const { return fills_; }

    void maintain(CacheUpkeep upkeep, uint64_t address, uint64_t bytes);

private:
    static constexpr uint64_t kPageLines = 256;
    static constexpr uint64_t kNoLine = (uint64_t{1} << 48) - 1;

    struct Line {
        uint64_t number : 48 = kNoLine;
        uint64_t present : 8 = 0;  // sectors
        uint64_t written : 8 = 0;
        uint32_t fill = 0, used = 0;  // calls of serve()
    };

    void begin_serving();
    void serve(Sectors run, bool bypasses, GmTraffic& traffic);
    uint32_t* ways_of(uint64_t page);
    bool holds(uint32_t way, uint64_t number) const { return way < lines_.size() && lines_[way].number == number; }
    uint32_t draw();
    // The end of lines_ stands for any way that still has a leftover.
    uint32_t choose_victim();
    // Gives the way, and adds what had to leave to the traffic.
    uint32_t make_room(uint64_t number, bool to_write, GmTraffic& traffic);
    void fetch(uint64_t sectors, GmTraffic& traffic) const;

    GmSettings settings_{};
    Leftovers leftovers_{};
    size_t capacity_ = 0;
    std::vector<Line> lines_;
    size_t held_ = 0;  // of those, the ones that have not been dropped
    std::minstd_rand hash_;
    std::array<uint32_t, 32> draws_{};
    uint32_t next_draw_ = 0;
    uint32_t fills_ = 0;
    // Where each line of a page of GM was last put. Another line may have taken that way since.
    std::unordered_map<uint64_t, std::array<uint32_t, kPageLines>> ways_;
    std::pair<uint64_t, uint32_t*> recent_page_{kNoLine, nullptr};  // of this call of serve()
};

}  // namespace davsim::model
