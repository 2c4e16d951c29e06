// The places where a script synchronises, and the ways to change one.
#pragma once

#include <set>
#include <string>

#include "model/observers/advice/script.h"

namespace davsim::model {

// All the waits or barriers at one place in the source, with the sets that they take.
struct SyncPoint {
    enum class Kind { Flag, Lock, CrossCore, Barrier, BarrierAll };

    Kind kind;
    const isa::Site* site;
    bool on_cube;
    isa::Pipe from, to;
    uint64_t ids = 0;  // a bit for each flag or lock that it uses; ping-pong takes two
    std::set<const isa::Site*> set_sites = {};
};

// A script in which each point has flags of its own, so that changing one leaves the others as they are. Buffer locks
// have become flags too.
class SyncScript {
public:
    using Pairs = std::set<std::pair<isa::Pipe, isa::Pipe>>;

    SyncScript(const Script& script, uint32_t resident_blocks);

    const Script& unchanged() const { return base_->script; }
    // Of the first `blocks` blocks.
    Script script(size_t blocks) const;
    const std::vector<SyncPoint>& points() const { return points_; }
    bool is_removed(size_t point) const { return edits_[point].removed; }

    void remove(size_t point) { edits_[point].removed = true; }
    // Each wait takes the set before its own, as it would with twice the buffers.
    void add_credit(size_t point) { edits_[point].credit = true; }
    // Puts a flag for each pair, or a barrier where both are one pipe, in place of a barrier on all pipes. Each becomes
    // a point of its own.
    void narrow(size_t point, const Pairs& pairs);

private:
    static constexpr uint32_t kNone = UINT32_MAX;

    struct Edit {
        bool removed = false;
        bool credit = false;
        std::vector<uint32_t> replacements = {};
    };

    // The script never changes, and copies share it.
    struct Base {
        Script script;
        std::vector<std::array<std::vector<uint32_t>, kCoresPerCluster>> points;  // of each step
    };

    class Sorter;

    Steps edited(const Steps& steps, const std::vector<uint32_t>& points, bool credits_cores) const;

    std::shared_ptr<const Base> base_;
    std::vector<SyncPoint> points_;
    std::vector<Edit> edits_;
    uint32_t resident_blocks_;
};

}  // namespace davsim::model
