// What the parts of a core reach outside themselves.
#pragma once

#include "model/checks/checkers.h"
#include "model/core_id.h"
#include "model/findings.h"
#include "model/memory/cluster_memories.h"
#include "model/memory/gm_port.h"
#include "model/pipes/data_worker.h"
#include "model/profile/profiler.h"
#include "model/settings.h"
#include "model/sync/cross_core.h"
#include "model/sync/signals.h"
#include "model/sync/unit_flags.h"
#include "model/vector_functions.h"

namespace davsim::model {

struct ChipContext {
    const Settings& settings;
    const Launch& launch;
    GmPort& gm;
    CrossCore& cross_core;
    VectorFunctions& vector_functions;
    DataWorker& data;
    Findings& findings;
    Checkers& checkers;
    Profiler* profiler;  // null unless the launch is profiled
};

struct CoreContext {
    const ChipContext& chip;
    CoreId id;
    const CoreMemories& memories;
    Signals& signals;
    UnitFlags& unit_flags;
    Channel& gm_link;  // where reads and writes take turns, if they do

    // For a set or a release that will take effect in cycle `at`.
    std::shared_ptr<const Posting> posting(isa::Pipe pipe, const Command& command, Cycles at) const {
        const Lane lane{id, pipe};
        return std::make_shared<const Posting>(
            Posting{lane, command.site, chip.checkers.posted(lane),
                    chip.profiler ? chip.profiler->posted(lane, command, at) : Path()});
    }

    // Takes what the command waits for, if it has come.
    bool try_wait(isa::Pipe pipe, const Command& command) const {
        const Wait& wait = std::get<Wait>(command.action);
        const std::optional<Postings> postings = signals.try_wait(wait);
        if (!postings) return false;
        chip.checkers.waited({id, pipe}, wait, *postings);
        if (chip.profiler) chip.profiler->passed({id, pipe}, command, *postings);
        return true;
    }

    void stop(const isa::Fault& fault, isa::Pipe pipe, const isa::Site* site) const {
        chip.findings.stop(fault, finding_site({id, pipe}, site));
    }
};

}  // namespace davsim::model
