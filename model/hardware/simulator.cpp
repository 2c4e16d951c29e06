#include "model/hardware/simulator.h"

#include <new>
#include <stdexcept>

#include "isa/formats/float_environment.h"
#include "model/hardware/chip.h"
#include "model/hardware/common/host_stack.h"

namespace davsim::model {
namespace {

void simulate() {
    try {
        sc_core::sc_start();
    } catch (const sc_core::sc_report& report) {
        // SystemC 2 and 3 give this report different types.
        if (std::string_view(report.get_msg()) == "failed to allocate stack memory") throw std::bad_alloc();
        throw;
    }
}

}  // namespace

Simulator::Simulator(const Settings& settings, const GlobalMemory& gm)
    : clusters_(settings.clusters), chip_(*new Chip("chip", clusters_)) {
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
    configure(settings, gm);
}

void Simulator::configure(const Settings& settings, const GlobalMemory& gm) {
    if (!idle()) throw std::logic_error("the chip cannot be configured while it has work");
    if (settings.clusters > clusters_) {
        throw ConfigError("", fmt::format("chip.clusters is {}, and this process's chip was built with {}",
                                          settings.clusters, clusters_));
    }
    settings_ = &settings;
    gm_ = &gm;
    chip_.clock.restart(settings.clock_mhz);
    chip_.data.allow_threads(settings.host_threads);
}

void Simulator::maintain_l2(CacheUpkeep upkeep, uint64_t address, uint64_t bytes) {
    chip_.memory_system.maintain(*settings_, upkeep, address, bytes);
}

void Simulator::submit(const Launch& launch, const Observers& observers, std::function<void(LaunchResult)> ended) {
    chip_.dispatcher.submit(launch, observers, *settings_, *gm_, std::move(ended));
}

bool Simulator::idle() const { return chip_.dispatcher.idle(); }

Cycles Simulator::run() {
    const Cycles start = chip_.clock.now();
    {
        const isa::DefaultFloatEnvironment floating_point;
        while (!chip_.dispatcher.has_ended_launches()) {
            sc_core::sc_pending_activity() ? simulate() : chip_.dispatcher.stop_oldest_as_deadlocked();
            back_on_host_stack();
        }
    }
    // Asking makes SystemC drop the notifications that were cancelled, which could else sway later ties.
    static_cast<void>(sc_core::sc_pending_activity_at_future_time());
    // Other launches may have gone on in the last delta cycle.
    chip_.data.catch_up();
    // A host may fork between launches.
    if (idle()) chip_.data.end_threads();

    const Cycles cycles = chip_.clock.now() - start;
    for (auto& [ended, result] : chip_.dispatcher.take_ended_launches()) ended(std::move(result));
    return cycles;
}

LaunchResult Simulator::run(const Launch& launch, const Observers& observers) {
    LaunchResult result;
    submit(launch, observers, [&](LaunchResult given) { result = std::move(given); });
    while (!idle()) run();
    return result;
}

}  // namespace davsim::model
