// Finds the races of SIMT threads, with one another and with other pipes. Races keeps the pipes' accesses by range, and
// this keeps the threads' by page. Each access is checked against both.
#pragma once

#include <boost/container/flat_map.hpp>

#include "model/observers/checks/sync/gather_log.h"
#include "model/observers/checks/sync/peeks.h"
#include "model/observers/checks/sync/races.h"
#include "model/observers/checks/sync/thread_race_reports.h"
#include "model/observers/checks/sync/thread_shadow.h"

namespace davsim::model {

class ThreadRaces final : private Races::Listener {
public:
    ThreadRaces(uint32_t cores, const GlobalMemory& gm, Findings& findings, Races& pipes);

    void start(const Actor& actor, const ThreadBlock& block);
    void ran(const WarpRan& event);
    void release_barrier(CoreId core) { order_.release_barrier(core); }
    void end(CoreId core) { order_.end(core); }
    void end_launch() { reports_.end_launch(); }

    // What S does tells whether it is waiting for threads.
    void scalar_access(CoreId core, const ScalarAccess& access);
    void scalar_issue(CoreId core) { cores_[core.index()].scalar_reads.clear(); }

private:
    // The lowest bit of a cell's value says that unordered stores have agreed on it.
    static constexpr uint32_t kAgreed = 1;

    // Of the call that is running.
    struct CoreState {
        std::vector<PeekFinder> peeks;                                                // by warp
        boost::container::flat_map<const isa::Site*, std::vector<LaneMask>> storers;  // by warp
        std::vector<std::pair<const isa::Site*, uint64_t>> scalar_reads;              // of UB, since S last did more
    };

    // The instruction in hand.
    struct InHand {
        ThreadOrder::Accessor by;
        CoreState& core;
        const WarpInstruction& instruction;
        uint64_t base;  // of its memory
        Stamp stamp;
        ThreadAccess first_lane;
    };

    // One lane's part of it, within one page.
    struct Touch {
        uint32_t lane;
        uint64_t place, bytes;
    };

    template <AccessKind kKind>
    void check(const InHand& in_hand);
    bool fold_read(const InHand& in_hand);
    void review(const InHand& in_hand, ShadowPage& page, uint64_t place);
    void note_first_write(const InHand& in_hand, ShadowPage& page, uint64_t place);
    void read_or_update(const InHand& in_hand, Touch touch, ShadowPage& page, uint32_t cell, ShadowPage::Plane own);
    void write(const InHand& in_hand, Touch touch, ShadowPage& page, uint32_t cell);
    void check_against(const InHand& in_hand, Touch touch, ThreadAccess earlier);
    bool has_stored_too(const InHand& in_hand, uint32_t lane, ThreadAccess write) const;
    void report(const InHand& in_hand, Touch touch, ThreadAccess earlier, bool equal_values = false);

    // In threads_and_pipes.cpp.
    bool log_gather(const InHand& in_hand);
    void enter_gathers(uint64_t address);
    void check_against_pipes(const InHand& in_hand, Touch touch);
    void accessed(const Actor& actor, const Conflict& place, bool past_cache) override;
    void check_pipe(const Actor& actor, const Conflict& place, bool past_cache, ShadowPage& page, uint64_t begin);

    const GlobalMemory& gm_;
    Races& pipes_;
    ThreadOrder order_;
    ThreadRaceReports reports_;
    PageTable<ShadowPage> pages_;
    std::vector<CoreState> cores_;
    std::unordered_map<const GlobalMemory::Allocation*, GatherLog> gathers_;
};

}  // namespace davsim::model
