// Which parts of GM the shared L2 holds.
#pragma once

#include <array>
#include <span>
#include <unordered_map>
#include <vector>

#include "model/base/settings/gm_traffic.h"

namespace davsim::model {

// Any line can go anywhere, so that cycles do not depend on where the host put an allocation. The oldest line makes
// room for a new one, and only then are its written sectors copied to HBM.
class L2Cache {
public:
    // Empties it.
    void reset(const GmSettings& settings);

    // A copy that bypasses L2 uses the lines that are there, and adds none.
    GmTraffic serve(const isa::Operation& operation);
    // For pieces of GM of one size, by their numbers.
    GmTraffic serve(std::span<const uint64_t> pieces, uint64_t piece_bytes, bool written);

private:
    static constexpr uint64_t kPageLines = 256;

    struct Line {
        uint64_t number;
        uint8_t present = 0;  // sectors
        uint8_t written = 0;
    };

    void serve(Sectors run, bool bypasses, GmTraffic& traffic);
    uint32_t* ways_of(uint64_t page);

    GmSettings settings_{};
    size_t capacity_ = 0;
    std::vector<Line> lines_;
    uint32_t oldest_ = 0;
    // Where each line of a page of GM was last put. Another line may have taken that way since.
    std::unordered_map<uint64_t, std::array<uint32_t, kPageLines>> ways_;
    std::pair<uint64_t, uint32_t*> recent_page_{UINT64_MAX, nullptr};
};

}  // namespace davsim::model
