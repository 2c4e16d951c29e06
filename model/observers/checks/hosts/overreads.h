// Reports reads that stray into the margins of a GM allocation. GM lets them through, so this is on in every launch.
#pragma once

#include "model/observers/checks/check.h"

namespace davsim::model {

class Overreads final : public Observer {
public:
    Overreads(const GlobalMemory& gm, Findings& findings) : gm_(gm), findings_(findings) {}

    using Observer::on;
    void on(const WorkStarted& event) override;
    void on(const ScalarAccessed& event) override;

private:
    void check(PipeId pipe, const isa::Site* site, const isa::Region& region, std::string_view subject);

    const GlobalMemory& gm_;
    Findings& findings_;
};

}  // namespace davsim::model
