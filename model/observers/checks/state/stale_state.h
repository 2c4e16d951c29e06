// Warns of an instruction that relies on a mode which an earlier block left changed. davsim starts each block with
// fresh registers, and a card does not.
#pragma once

#include "model/observers/checks/state/saturation.h"

namespace davsim::model {

struct LeftMode {
    uint64_t value;
    std::string kernel;
    std::vector<Frames> changed_at;
};

// Null for a mode that is as it is at the start.
using LeftModes = ByMode<std::shared_ptr<const LeftMode>>;

// Knows what each core's blocks have left behind.
class LeftState final : public Check {
public:
    std::unique_ptr<Observer> watch(const CheckContext& context) override;

private:
    std::vector<LeftModes> cores_;
};

class StaleStateCheck final : public SaturationObserver {
public:
    StaleStateCheck(const CheckContext& context, std::vector<LeftModes>& left)
        : SaturationObserver(context.settings), launch_(context.launch), findings_(context.findings), left_(left) {}

    using SaturationObserver::on;
    void on(const BlockStarted& event) override;
    void on(const BlockEnded& event) override;
    void on(const StateNoted& event) override;
    void on(const Issued& event) override;
    void on(const LaunchEnded& event) override;

private:
    class ResultWatcher;

    // An instruction whose result the modes that were left would have changed.
    struct Difference {
        CoreId core;
        const isa::Site* site;
        isa::VectorInstruction instruction;
        LeftModes left;
    };

    // Null unless the mode was left changed, and this block has not set it.
    const std::shared_ptr<const LeftMode>& stale(CoreId core, Mode mode) const;
    isa::Ctrl ctrl_on_a_card(CoreId core) const;
    void check(PipeId pipe, const isa::Site* site, const isa::Operation& operation);
    void rely(PipeId pipe, const isa::Site* site, std::string_view subject, Mode mode, const LeftMode* left);

    bool wants(CoreId core, const VectorCall& call) override;
    Watcher watch(CoreId core, const isa::Site* opening, const std::vector<const isa::Site*>& sites) override;

    const Launch& launch_;
    Findings& findings_;
    std::vector<LeftModes>& left_;
    FirstAtEachSite<Difference> differences_;
};

}  // namespace davsim::model
