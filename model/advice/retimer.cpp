#include "model/advice/retimer.h"

#include "model/scalar/scalar_unit.h"

namespace davsim::model {
namespace {

constexpr uint64_t kRunsOfTheLongestScript = 10;

}  // namespace

Retimer::Retimer(const Settings& settings, GlobalMemory& gm, const Launch& launch)
    : settings_(settings),
      gm_(gm),
      launch_(launch),
      budget_(kRunsOfTheLongestScript * settings.limits.advice_instructions) {
    // Counts pile up where waits have been taken out.
    settings_.most_counts = UINT32_MAX;
}

uint32_t Retimer::resident_blocks() const {
    return settings_.clusters * (launch_.cube_program ? 1 : kVectorsPerCluster);
}

std::optional<LaunchResult> Retimer::run(const Script& script, uint32_t blocks, bool find_races) {
    uint64_t steps = 0;
    for (uint32_t block = 0; block < blocks; ++block) {
        for (const Steps& own : script.blocks[block % script.blocks.size()]) steps += own.size();
    }
    ran_out_ |= steps > budget_;
    if (steps > budget_) return std::nullopt;
    budget_ -= steps;

    const std::function<void()> program = [&] { ScalarUnit::current()->replay(script); };
    LaunchResult result = simulate(settings_, gm_,
                                   {.kernel = launch_.kernel,
                                    .blocks = blocks,
                                    .vector_program = launch_.vector_program ? program : nullptr,
                                    .cube_program = launch_.cube_program ? program : nullptr,
                                    .vectors_per_block = launch_.vectors_per_block,
                                    .checks = {.race = find_races},
                                    .effects = Effects::None});
    if (std::ranges::any_of(result.findings, &Finding::fatal)) return std::nullopt;
    return result;
}

std::optional<Cycles> Retimer::cycles(const Script& script, uint32_t blocks) {
    const std::optional<LaunchResult> result = run(script, blocks);
    return result ? std::optional(result->cycles) : std::nullopt;
}

}  // namespace davsim::model
