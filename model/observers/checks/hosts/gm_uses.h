// Writes down which bytes of GM a launch touches, line by line.
#pragma once

#include <array>
#include <set>
#include <tuple>

#include "model/base/events/observer.h"
#include "model/observers/checks/hosts/stream_work.h"

namespace davsim::model {

class GmUses final : public Observer {
public:
    // `ticks` is shared by all work.
    GmUses(const GlobalMemory& gm, StreamWork& work, Tick& ticks) : gm_(gm), work_(work), ticks_(ticks) {}

    using Observer::on;
    void on(const Issued& event) override;
    void on(const WorkStarted& event) override;
    void on(const ScalarAccessed& event) override;
    void on(const WarpRan& event) override;
    void on(const LaunchEnded& event) override { work_.sites = event.result.sites; }

private:
    BufferUse& use_of(PipeId pipe, const isa::Site* site, const GlobalMemory::Allocation& holder, AccessKind kind);
    void add(PipeId pipe, const isa::Site* site, const isa::Region& region, AccessKind kind);

    const GlobalMemory& gm_;
    StreamWork& work_;
    Tick& ticks_;
    std::map<std::tuple<const isa::Site*, uint64_t, AccessKind>, BufferUse*> uses_;  // by allocation in the middle
    std::array<BufferUse*, 4> latest_ = {};                                          // by kind
    std::set<const isa::Operation*> polls_;                                          // that have not started
};

}  // namespace davsim::model
