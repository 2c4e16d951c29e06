// Watches a launch, and accounts for every cycle of every pipe. Like the checkers, it changes nothing.
#pragma once

#include <boost/container/flat_map.hpp>

#include "model/fifo.h"
#include "model/profile/instruction_table.h"
#include "model/profile/occupancy.h"
#include "model/profile/path.h"
#include "model/profile/script_writer.h"
#include "model/profile/workload.h"
#include "model/simulate.h"

namespace davsim::model {

// The times of one piece of work, from now on.
struct Slot {
    Cycles unhindered;  // when it would let go of its pipe, were it alone on the chip
    Cycles next_start;  // when the pipe can take more work
    Cycles done;
};

class Profiler {
public:
    Profiler(const Settings& settings, const Launch& launch);

    // What S does. Each call is made at the time that it speaks of.
    void block_started(CoreId core, uint32_t block);
    void spends(CoreId core, const isa::Site* site, Cycles cycles);
    void issued(Lane lane, const Command& command);
    void drained(Lane lane, const isa::Site* site);
    void accessed(CoreId core, const Step::ScalarAccess& access) { script_.add({core, isa::Pipe::S}, access); }
    // S has been held up by a pipe of its core, in the way that `cause` names.
    void resumed(Lane holder, const isa::Site* site, std::string_view cause);

    // What a pipe takes from its queue, or S does at once.
    Path posted(Lane lane, const Command& command, Cycles at);
    void passed(Lane lane, const Command& command, const Postings& postings);
    void started(Lane lane, const Command& command, const Slot& slot);

    // Once the launch has ended.
    Profile profile(const LaunchResult& result);
    std::optional<Script> take_script() { return script_.take(); }

private:
    struct Track {
        Path free;  // to when it can take the next command
        Path taken;
        Path work_done;
        Fifo<Path> ends;  // of its work and its sets, from now on
        Fifo<Path> issued;
        Cycles accounted = 0;  // as busy or stalled
        boost::container::flat_map<std::string_view, Cycles> stalls;
        std::vector<Totals> instructions;
        std::vector<Span> spans;
        Occupancy occupancy;
    };

    struct CoreTrack {
        size_t spans = 0;
        std::optional<Cycles> spans_end;
    };

    static uint32_t index_of(Lane lane) { return Agent::of(lane).index; }
    Track& track_of(Lane lane);
    Totals& totals_of(Lane lane, uint32_t instruction);
    Path last_event(Lane lane);
    void note_end(Lane lane, const Path& end);
    Path take(Lane lane, const Command& command, uint32_t instruction, const Postings& postings);
    void stall(Lane lane, uint32_t instruction, std::string_view cause);
    void keep_busy(Lane lane, uint32_t instruction, Cycles done);
    bool keeps_detail(CoreId core);

    const Settings& settings_;
    const Launch& launch_;
    InstructionTable table_;
    std::vector<std::unique_ptr<Track>> tracks_;
    std::vector<CoreTrack> cores_;
    std::vector<Arrow> arrows_;
    Workload workload_;
    ScriptWriter script_;
};

}  // namespace davsim::model
