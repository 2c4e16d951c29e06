// Accounts for every cycle of every pipe, and finds the critical path.
#pragma once

#include <boost/container/flat_map.hpp>

#include "model/base/containers/fifo.h"
#include "model/base/events/observer.h"
#include "model/observers/profile/cause_chain.h"
#include "model/observers/profile/instruction_table.h"
#include "model/observers/profile/occupancy.h"
#include "model/observers/profile/thread_profiler.h"
#include "model/observers/profile/workload.h"

namespace davsim::model {

class Profiler final : public Observer {
public:
    Profiler(const Settings& settings, const GlobalMemory& gm, const Launch& launch, KnownAccesses& accesses);

    using Observer::on;
    void on(const BlockStarted& event) override;
    void on(const ScalarWorks& event) override;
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

    // Once the launch has ended.
    Profile profile(const LaunchResult& result);

private:
    struct Track {
        CauseChain free;  // to when it can take the next command
        CauseChain taken;
        CauseChain work_done;
        Fifo<CauseChain> ends;  // of its work and its sets, from now on
        Fifo<CauseChain> issued;
        Cycles accounted = 0;  // as busy or stalled
        boost::container::flat_map<Stall, Cycles> stalls;
        std::vector<Totals> instructions;
        std::vector<Span> spans;
        Occupancy occupancy;
    };

    struct CoreTrack {
        size_t spans = 0;
        std::optional<Cycles> spans_end;
    };

    Track& track_of(PipeId pipe);
    Totals& totals_of(PipeId pipe, uint32_t instruction);
    CauseChain last_event(PipeId pipe);
    void note_end(PipeId pipe, const CauseChain& end);
    CauseChain take(PipeId pipe, const Command& command, uint32_t instruction, const Signals& signals);
    void stall(PipeId pipe, uint32_t instruction, Stall cause);
    void keep_busy(PipeId pipe, uint32_t instruction, Cycles done);
    bool keeps_detail(CoreId core);
    PipeProfile profile_of(PipeId pipe, Cycles launch_cycles);

    const Settings& settings_;
    const Launch& launch_;
    Cycles now_ = 0;  // of the event in hand
    std::optional<uint32_t> first_cluster_;
    InstructionTable table_;
    std::vector<std::unique_ptr<Track>> tracks_;
    std::vector<CoreTrack> cores_;
    BySignal<CauseChain> sets_;
    std::vector<Arrow> arrows_;
    Workload workload_;
    ThreadProfiler threads_;
    KnownAccesses& accesses_;
    uint64_t thread_calls_ = 0;
};

}  // namespace davsim::model
