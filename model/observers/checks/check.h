// What a check is given, and how it comes to watch a launch. check_registry.cpp lists the checks.
#pragma once

#include <memory>

#include "model/base/events/observer.h"
#include "model/base/results/check_selection.h"
#include "model/observers/checks/findings.h"
#include "model/observers/tracing/access_tracer.h"

namespace davsim::model {

struct CheckContext {
    const Settings& settings;
    const GlobalMemory& gm;
    const Launch& launch;
    Findings& findings;
    AccessTracer& tracer;  // enable it to be told of VectorAccessed
    Checks chosen{};

    uint32_t cores() const { return settings.clusters * kCoresPerCluster; }
};

// Lasts as long as the device, and sees what the host does.
class Check : public Observer {
public:
    // Gives the observer of one launch.
    virtual std::unique_ptr<Observer> watch(const CheckContext& context) = 0;
};

// For a check that carries nothing from one launch to the next.
template <typename LaunchObserver>
class EachLaunch final : public Check {
public:
    std::unique_ptr<Observer> watch(const CheckContext& context) override {
        return std::make_unique<LaunchObserver>(context);
    }
};

}  // namespace davsim::model
