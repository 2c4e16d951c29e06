// Puts conflicts into words, with what cures each.
#pragma once

#include <map>
#include <set>

#include "model/observers/checks/findings.h"
#include "model/observers/checks/library_sites.h"
#include "model/observers/checks/sync/conflict.h"
#include "model/observers/checks/sync/race.h"

namespace davsim::model {

// What would order the two pipes. On one core, the earlier access must be the first in the program.
std::string remedy_for(const Conflict& conflict, bool both_write);

class RaceReports {
public:
    RaceReports(const GlobalMemory& gm, Findings& findings) : gm_(gm), findings_(findings) {}

    void race(const Conflict& conflict, uint64_t count = 1);
    void unguarded_accumulation(const Conflict& conflict);
    // Says nothing of two lines that have a race already.
    void equal_writes(const Conflict& conflict, uint64_t count);

    // A dump waits for all pipes, on a card too. So a race across it does no harm until the dump is taken out.
    void note_dump(CoreId core, Epoch epoch, const isa::Site* site) { dumps_[{core.index(), epoch}] = site; }

    // Races in the scalar buffer wait for this, and are dropped if it is never called.
    void release_scalar_buffers();

    // One for each finding, whatever its severity.
    const std::vector<Race>& found() const { return found_; }

private:
    enum class Harm { Certain, AccumulatesUnderUnitFlags, EqualBytes, HiddenByDump };

    struct Held {
        std::string_view rule;
        Conflict conflict;
        Harm harm;
        uint64_t count;
    };

    bool is_high_level_calls_table(const Conflict& conflict);
    const isa::Site* dump_between(const Conflict& conflict) const;
    void add(std::string_view rule, const Conflict& conflict, Harm harm, uint64_t count);
    void publish(std::string_view rule, Conflict conflict, Harm harm, uint64_t count);
    Finding describe(const Conflict& conflict, Harm harm) const;

    const GlobalMemory& gm_;
    Findings& findings_;
    LibrarySites library_;
    std::vector<Race> found_;
    std::vector<Held> held_;
    std::set<std::pair<std::string, std::string>> racing_lines_;
    std::map<std::pair<uint32_t, Epoch>, const isa::Site*> dumps_;  // by core
};

}  // namespace davsim::model
