// Holds cross-core flags to the manual's rules. Breaking one is a warning if the vendor's own samples break it too.
#pragma once

#include <array>

#include "model/observers/checks/check.h"

namespace davsim::model {

class CrossCoreUseCheck final : public Observer {
public:
    explicit CrossCoreUseCheck(const CheckContext& context)
        : launch_(context.launch), findings_(context.findings), cores_(context.cores()) {}

    using Observer::on;
    void on(const SyncDecoded& event) override;
    void on(const SetStarted& event) override;
    void on(const WaitPassed& event) override;

private:
    // A core's sets of one id in one mode, which no wait has taken yet.
    struct Open {
        uint64_t count = 0;
        isa::Pipe pipe = isa::Pipe::S;
        const isa::Site* site = nullptr;  // of the last
    };
    using OpenByMode = std::array<Open, static_cast<size_t>(CrossCoreMode::CubeAndVectors) + 1>;

    struct Sent {
        CrossCoreMode mode;
        bool open;
    };

    void check_kernel_type(const SyncDecoded& event, CrossCoreSet set);
    void check_other_modes(CoreId core, CrossCoreSet set, const Signal& signal);

    const Launch& launch_;
    Findings& findings_;
    std::vector<std::array<OpenByMode, Counter::kIds>> cores_;
    BySignal<Sent> sent_;
};

}  // namespace davsim::model
