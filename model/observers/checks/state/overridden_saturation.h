// Warns of a conversion whose own saturation option CTRL overrides, once a value overflows.
#pragma once

#include <unordered_map>

#include "model/observers/checks/state/saturation.h"

namespace davsim::model {

class OverriddenSaturationCheck final : public SaturationObserver {
public:
    explicit OverriddenSaturationCheck(const CheckContext& context)
        : SaturationObserver(context.settings), findings_(context.findings) {}

    using SaturationObserver::on;
    void on(const LaunchEnded& event) override;

private:
    class CastWatcher;

    struct Overflow {
        CoreId core;
        const isa::Site* site;
        isa::VectorInstruction cast;
        const isa::Site* decided_at;  // where the block set the bit that decides in its place, if it did
    };

    bool wants(CoreId core, const VectorCall& call) override;
    Watcher watch(CoreId core, const isa::Site* opening, const std::vector<const isa::Site*>& sites) override;
    bool is_users(const isa::Site* opening);

    Findings& findings_;
    FirstAtEachSite<Overflow> overflows_;
    std::unordered_map<const isa::Site*, bool> users_functions_;
    // Cores run in step, so a call is mostly the same as the one before.
    VectorCall latest_{};
    bool wants_latest_ = false;
};

}  // namespace davsim::model
