// A script that changed ones are compared with. Most changes save nothing, so it is timed only once one seems to.
#pragma once

#include "model/observers/advice/retimer.h"

namespace davsim::model {

// Whether to show that saving.
inline bool is_worthwhile(Cycles saved, Cycles launch_cycles) { return saved * 100 >= launch_cycles; }

class Baseline {
public:
    // The script must outlive it.
    Baseline(const Script& script, Cycles launch_cycles, Retimer& retimer)
        : script_(script), launch_cycles_(launch_cycles), retimer_(retimer) {}

    const Script& script() const { return script_; }

    bool is_worthwhile(Cycles saved) const { return model::is_worthwhile(saved, launch_cycles_); }
    // For an estimate, which leaves out how the cores would then meet in GM.
    bool may_be_worthwhile(Cycles saved) const { return is_worthwhile(2 * saved); }

    // By a changed script that takes these cycles. It may give 0 for a saving that is not worthwhile.
    Cycles saved_by(std::optional<Cycles> changed) {
        // A replay has the chip to itself, and so takes as long as the launch or less.
        if (!may_be_worthwhile(saving(launch_cycles_, changed))) return 0;
        if (!cycles_) cycles_ = retimer_.cycles(script_).value_or(0);
        return saving(*cycles_, changed);
    }
    Cycles saved_by(const Script& changed) { return saved_by(retimer_.cycles(changed)); }

private:
    const Script& script_;
    Cycles launch_cycles_;
    Retimer& retimer_;
    std::optional<Cycles> cycles_;
};

}  // namespace davsim::model
