// Times changed scripts of a launch on the same model, within a budget.
#pragma once

#include <algorithm>
#include <optional>

#include "model/hardware/simulator.h"
#include "model/observers/advice/script.h"
#include "model/observers/checks/sync/race.h"
#include "model/observers/tracing/known_accesses.h"

namespace davsim::model {

class Retimer {
public:
    struct Outcome {
        Cycles cycles;
        std::vector<Race> races;
    };

    // It has the simulator to itself for as long as it lives. `outset` and `accesses` are the launch's own.
    Retimer(Simulator& simulator, const Launch& launch, const Outset& outset, KnownAccesses& accesses);
    Retimer(const Retimer&) = delete;
    Retimer& operator=(const Retimer&) = delete;
    ~Retimer();

    // Block b follows the script's block b modulo their number. Nothing if it hangs, or the budget is spent.
    std::optional<Outcome> run(const Script& script, uint32_t blocks, bool find_races = false);
    std::optional<Cycles> cycles(const Script& script, uint32_t blocks);
    std::optional<Cycles> cycles(const Script& script) { return cycles(script, script.blocks.size()); }

    bool ran_out() const { return ran_out_; }
    // How many blocks the chip runs at once.
    uint32_t resident_blocks() const;
    const Settings& settings() const { return settings_; }

private:
    Simulator& simulator_;
    const Settings& given_settings_;
    Settings settings_;
    const Launch& launch_;
    const Outset& outset_;
    KnownAccesses& accesses_;
    uint64_t budget_;  // in steps, so that a report does not depend on the host's speed
    bool ran_out_ = false;
};

// A change that has been timed.
struct Proposal {
    enum class For { ThisCaller, AllCallers };

    std::string kind;
    const isa::Site* site;  // null for the launch itself
    std::string message;
    Cycles saved;
    For whom = For::ThisCaller;  // if the line is in a helper
};
using Proposals = std::vector<Proposal>;

inline Cycles saving(Cycles before, std::optional<Cycles> after) {
    return after && *after < before ? before - *after : 0;
}

// Calls `change(command)` for each command of a copy of the script.
template <typename Change>
Script with_each_command(Script script, Change change) {
    for (Script::Block& block : script.blocks) {
        for (Steps& steps : block) {
            for (Step& step : steps) {
                if (auto* command = std::get_if<Command>(&step.action)) change(*command);
            }
        }
    }
    return script;
}

template <typename Visit>
void for_each_command(const Script& script, Visit visit) {
    for (const Script::Block& block : script.blocks) {
        for (const Steps& steps : block) {
            for (const Step& step : steps) {
                if (const auto* command = std::get_if<Command>(&step.action)) visit(*command);
            }
        }
    }
}

}  // namespace davsim::model
