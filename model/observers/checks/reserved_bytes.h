// Warns of accesses that a card allows, to bytes that are not the kernel's.
#pragma once

#include "model/observers/checks/check.h"

namespace davsim::model {

class ReservedBytesCheck final : public Observer {
public:
    explicit ReservedBytesCheck(const CheckContext& context);

    using Observer::on;
    void on(const ScalarAccessed& event) override;
    void on(const WorkStarted& event) override;
    void on(const VectorAccessed& event) override;

private:
    // The region lies inside its memory or allocation.
    void check(PipeId pipe, const isa::Site* site, const isa::Region& region, const char* verb);

    uint64_t ub_bytes_;
    uint64_t reserved_bytes_;
    const GlobalMemory& gm_;
    Findings& findings_;
};

}  // namespace davsim::model
