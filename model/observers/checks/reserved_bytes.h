// Warns of accesses that a card allows, to bytes that are not the kernel's.
#pragma once

#include "model/base/containers/range_map.h"
#include "model/observers/checks/check.h"
#include "model/observers/checks/library_sites.h"

namespace davsim::model {

class ReservedBytesCheck final : public Observer {
public:
    explicit ReservedBytesCheck(const CheckContext& context);

    using Observer::on;
    void on(const BufferNoted& event) override;
    void on(const ScalarAccessed& event) override;
    void on(const WorkStarted& event) override;
    void on(const VectorAccessed& event) override;

private:
    // The region lies inside its memory or allocation. `issuer` is `site`, or the vector function that holds it.
    void check(PipeId pipe, const isa::Site* issuer, const isa::Site* site, const isa::Region& region,
               const char* verb);
    bool is_librarys_own(const isa::Site* issuer, const isa::Region& region);

    uint64_t ub_bytes_;
    uint64_t reserved_bytes_;
    const GlobalMemory& gm_;
    Findings& findings_;
    LibrarySites library_;
    RangeMap<bool> kernels_own_;  // reserved bytes in tensors and tiles that the kernel has handed to a library
};

}  // namespace davsim::model
