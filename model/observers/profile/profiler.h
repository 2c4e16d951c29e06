// Accounts for every cycle of every pipe, and finds the critical path.
#pragma once

#include <boost/container/flat_map.hpp>

#include "model/base/containers/fifo.h"
#include "model/base/events/observer.h"
#include "model/observers/checks/findings.h"
#include "model/observers/profile/cause_chain.h"
#include "model/observers/profile/instruction_table.h"
#include "model/observers/profile/occupancy.h"
#include "model/observers/profile/thread_profiler.h"
#include "model/observers/profile/timeline_recorder.h"
#include "model/observers/profile/workload.h"

namespace davsim::model {

class Profiler final : public Observer {
public:
    Profiler(const Settings& settings, const GlobalMemory& gm, const Launch& launch, KnownAccesses& accesses);

    using Observer::on;
    void on(const BlockStarted& event) override;
    void on(const BlockEnded& event) override { cores_[event.core.index()].in_block = false; }
    void on(const ScalarWorks& event) override;
    void on(const ScalarAccessed& event) override { cores_[event.core.index()].scalar_site = nullptr; }
    void on(const ScalarResumed& event) override;
    void on(const Issued& event) override;
    void on(const Drained& event) override;
    void on(const SetStarted& event) override;
    void on(const WaitPassed& event) override;
    void on(const BarrierPassed& event) override;
    void on(const WorkStarted& event) override;
    void on(const ThreadsStarted& event) override { threads_.start(event); }
    void on(const WarpRan& event) override { threads_.ran(event); }
    void on(const WarpIssued& event) override { threads_.issued(event); }
    void on(const ThreadsEnded& event) override;

    // Once the launch has ended or failed.
    Profile profile(const LaunchResult& result, const Findings& findings);

private:
    struct Queued {
        CauseChain issue;
        uint32_t instruction;
        bool is_wait;
    };

    struct Track {
        CauseChain free;  // to when it can take the next command
        CauseChain taken;
        CauseChain work_done;
        Fifo<CauseChain> ends;  // of its work and its sets, from now on
        Fifo<Queued> issued;
        Cycles accounted = 0;  // as busy or stalled
        boost::container::flat_map<Stall, Cycles> stalls;
        std::vector<Totals> instructions;
        std::optional<uint32_t> running_threads;  // their instruction
        Occupancy occupancy;
    };

    struct CoreTrack {
        bool in_block = false;
        const isa::Site* scalar_site = nullptr;  // the instruction that S has begun and not yet finished
    };

    Track& track_of(PipeId pipe) { return tracks_[pipe.index()]; }
    Totals& totals_of(PipeId pipe, uint32_t instruction);
    const CauseChain& last_event(PipeId pipe);
    void note_end(PipeId pipe, const CauseChain& end);
    uint32_t next_instruction(PipeId pipe) { return track_of(pipe).issued.front().instruction; }
    static void wait_for_issue(Track& track);
    void take(PipeId pipe, const Command& command, const Signals& signals);
    void stall(PipeId pipe, uint32_t instruction, Stall cause);
    void keep_busy(PipeId pipe, uint32_t instruction, Cycles done);
    bool is_near_mapped_ub(CoreId core) const { return timeline_.is_in_first_cluster(core) && core.sub_block == 0; }
    std::vector<PipeId> listed_pipes(const LaunchResult& result);
    PipeProfile profile_of(PipeId pipe, Cycles launch_cycles, Cycles horizon);
    void add_critical_path(const LaunchResult& result, Profile& profile);

    // In profiler_failures.cpp.
    void break_off(const LaunchResult& result);
    bool leave_at_head(PipeId pipe, Cycles end);
    void leave_waiting(PipeId pipe, uint32_t instruction, Cycles end);
    Mark mark_failure(const LaunchResult& result);
    Mark mark_race(const TimedFinding& race, Cycles end);

    const Settings& settings_;
    const Launch& launch_;
    Cycles now_ = 0;  // of the event in hand
    InstructionTable table_;
    CauseChain::Pool links_;
    std::vector<Track> tracks_;
    std::vector<CoreTrack> cores_;
    BySignal<CauseChain> sets_;
    TimelineRecorder timeline_;
    Workload workload_;
    ThreadProfiler threads_;
    KnownAccesses& accesses_;
    uint64_t thread_calls_ = 0;
};

}  // namespace davsim::model
