// Finds misuse of event flags. It goes by program order, so its findings do not hang on timing.
#pragma once

#include <map>

#include "model/observers/checks/check.h"
#include "model/observers/checks/library_sites.h"

namespace davsim::model {

class FlagUseCheck final : public Observer {
public:
    explicit FlagUseCheck(const CheckContext& context)
        : most_counts_(context.settings.most_counts), findings_(context.findings), cores_(context.cores()) {}

    using Observer::on;
    void on(const SyncDecoded& event) override;
    void on(const BlockEnded& event) override;
    void on(const CountLeft& event) override;

private:
    struct State {
        int64_t lead = 0;  // sets less waits
        const isa::Site* last_set = nullptr;
    };

    void set(CoreId core, const isa::Site* site, Flag flag);
    void wait(CoreId core, const isa::Site* site, Flag flag);

    uint32_t most_counts_;
    Findings& findings_;
    std::vector<std::map<Flag, State>> cores_;
    std::map<std::pair<size_t, Counter>, uint32_t> counts_left_;  // by core
    LibrarySites library_;
};

}  // namespace davsim::model
