// What a warp's instructions ask of the hardware: slots of a scheduler, passes over UB's banks, and lines of GM.
#pragma once

#include <span>
#include <vector>

#include "model/base/settings/simt_settings.h"
#include "model/hardware/simt/trace.h"

namespace davsim::model {

struct Demand {
    const isa::Site* site;
    const isa::ThreadStep* step;
    LaneMask lanes;
    WarpAction action;
    isa::Space space;
    uint8_t bytes, flags;
    double slots = 1;
    uint32_t instructions = 1;
    uint32_t spills = 0;
    uint32_t first_line = 0;
    uint8_t transactions = 0, least_transactions = 0;  // of each of its instructions
    uint8_t collisions = 0;
    bool has_gaps = false;  // between its lanes' bytes
};

// The demands that a warp has made and the schedulers have not yet met.
class Demands {
public:
    // Replaces those that it had. Each thread has so many `registers`.
    void assign(std::span<const WarpInstruction> instructions, const SimtSettings& settings, uint32_t registers);

    bool empty() const { return next_ == demands_.size(); }
    const Demand& front() const { return demands_[next_]; }
    void pop_front() { ++next_; }

    // For an access to GM, in the order of its lanes.
    std::span<const uint64_t> lines_of(const Demand& demand) const {
        return std::span(lines_).subspan(demand.first_line, demand.transactions);
    }
    // For an atomic there, how many times it updates each of those.
    std::span<const uint64_t> turns_of(const Demand& demand) const {
        return std::span(lines_).subspan(demand.first_line + demand.transactions, demand.transactions);
    }

private:
    void add_gm_access(const WarpInstruction& access, const SimtSettings& settings, Demand& demand);

    std::vector<Demand> demands_;
    std::vector<uint64_t> lines_;
    size_t next_ = 0;
};

// Whether L2 takes a whole warp's updates of a line at once.
constexpr bool is_posted(const Demand& atomic) { return (atomic.flags & kAccessPosted) != 0 && atomic.bytes <= 4; }

}  // namespace davsim::model
