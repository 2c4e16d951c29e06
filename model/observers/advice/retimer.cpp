#include "model/observers/advice/retimer.h"

#include "model/observers/advice/replay.h"
#include "model/observers/checks/sync/race_check.h"

namespace davsim::model {
namespace {

constexpr uint64_t kRunsOfTheLongestScript = 10;

}  // namespace

Retimer::Retimer(Simulator& simulator, const Launch& launch, const Outset& outset, KnownAccesses& accesses)
    : simulator_(simulator),
      given_settings_(simulator.settings()),
      settings_(given_settings_),
      launch_(launch),
      outset_(outset),
      accesses_(accesses),
      budget_(kRunsOfTheLongestScript * settings_.limits.advice_instructions) {
    // Counts pile up where waits have been taken out.
    settings_.most_counts = UINT32_MAX;
    simulator.configure(settings_, simulator.gm());
}

Retimer::~Retimer() {
    if (simulator_.idle()) simulator_.configure(given_settings_, simulator_.gm());
}

uint32_t Retimer::resident_blocks() const {
    return settings_.clusters * (launch_.uses_cubes() ? 1 : kVectorsPerCluster);
}

std::optional<Retimer::Outcome> Retimer::run(const Script& script, uint32_t blocks, bool find_races) {
    uint64_t steps = 0;
    for (uint32_t block = 0; block < blocks; ++block) {
        for (const Steps& own : script.blocks[block % script.blocks.size()]) steps += own.size();
    }
    ran_out_ |= steps > budget_;
    if (steps > budget_) return std::nullopt;
    budget_ -= steps;

    const std::function<void()> program = [&] { replay(script); };
    const Launch launch{.kernel = launch_.kernel,
                        .blocks = blocks,
                        .vector_program = launch_.vector_program ? program : nullptr,
                        .cube_program = launch_.cube_program ? program : nullptr,
                        .vectors_per_block = launch_.vectors_per_block,
                        .effects = Effects::TimeAlone,
                        .repeats = &outset_};
    Observers observers;
    Findings findings;
    AccessTracer tracer(settings_, accesses_, observers);
    std::optional<RaceCheck> races;
    if (find_races) {
        observers.add(tracer);
        observers.add(races.emplace(CheckContext{settings_, simulator_.gm(), launch, findings, tracer}));
    }
    const LaunchResult result = simulator_.run(launch, observers);
    if (!result.findings.empty()) return std::nullopt;
    return Outcome{result.cycles, races ? races->found() : std::vector<Race>()};
}

std::optional<Cycles> Retimer::cycles(const Script& script, uint32_t blocks) {
    const std::optional<Outcome> outcome = run(script, blocks);
    return outcome ? std::optional(outcome->cycles) : std::nullopt;
}

}  // namespace davsim::model
