// All the observers of one launch, and the report that they make of it.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "model/hardware/simulator.h"
#include "model/observers/advice/script_writer.h"
#include "model/observers/check_registry.h"
#include "model/observers/profile/doubts.h"
#include "model/observers/profile/profiler.h"

namespace davsim::model {

class LaunchWatch {
public:
    struct Options {
        Checks checks;
        bool profiles = false;
    };

    // `checks` are the device's. All that it is given must outlive it.
    LaunchWatch(const Settings& settings, const GlobalMemory& gm, const Launch& launch,
                std::span<const RegisteredCheck> checks, Options options);

    void add(std::unique_ptr<Observer> observer);
    const Observers& observers() const { return observers_; }

    // Once the launch has ended.
    LaunchReport report(LaunchResult result);
    // For a report with a profile. It takes many times as long as the launch's own timing, and needs an idle simulator.
    void add_advice(Simulator& simulator, LaunchReport& report, const LaunchLines& lines = nullptr);

private:
    const Launch& launch_;
    Observers observers_;
    Findings findings_;
    KnownAccesses accesses_;
    AccessTracer tracer_;
    Doubts doubts_;
    std::optional<Profiler> profiler_;
    std::optional<ScriptWriter> script_;
    std::vector<std::unique_ptr<Observer>> others_;
};

}  // namespace davsim::model
