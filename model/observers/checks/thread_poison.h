// Follows unwritten bytes through SIMT threads. Their registers are the host's, so a thread that reads marked bytes is
// taken to put them into its next store.
#pragma once

#include <memory>
#include <set>

#include "model/observers/checks/page_table.h"
#include "model/observers/checks/poison.h"
#include "model/observers/tracing/lanes.h"

namespace davsim::model {

// Poison's marks take too long to look up for each lane. So a page with marks is *borrowed* as bytes, and given back
// once it has none left, or another pipe comes to it.
class ThreadPoison {
public:
    ThreadPoison(uint32_t cores, Poison& poison) : poison_(poison), cores_(cores) {}

    void start(CoreId core, const ThreadBlock& block);
    void ran(const WarpRan& event);
    void end(CoreId core, const ThreadBlock& block);
    void end_launch();
    // Before Poison sees an access of another pipe.
    void give_back(CoreId core, const isa::Region& region);

private:
    struct Page {
        bool is_known = false;
        uint32_t marked = 0;  // bytes; only those of GM are counted, whose marks never come back
        std::unique_ptr<uint8_t[]> marks;
    };

    // What a thread has read, and has yet to store.
    struct Taint {
        const isa::Site* load;
        uint8_t mark;
    };

    struct CoreState {
        std::vector<LaneMask> tainted;  // by warp
        std::vector<Taint> taints;      // by thread
        std::vector<uint64_t> ub_pages;
    };

    Page& borrow(CoreId core, isa::Space space, uint64_t base, uint64_t address);
    void give_back_gm(uint64_t address);
    void give_back_ub(CoreId core);
    uint8_t mark_of(CoreId core, const WarpInstruction& access, uint64_t base, uint32_t lane);
    void load(const WarpRan& event, const WarpInstruction& access);
    void store(const WarpRan& event, const WarpInstruction& access);
    void exchange(CoreState& core, uint32_t warp, LaneMask lanes);

    Poison& poison_;
    PageTable<Page> pages_;
    std::vector<CoreState> cores_;
    std::set<uint64_t> gm_pages_;  // that are borrowed
};

}  // namespace davsim::model
