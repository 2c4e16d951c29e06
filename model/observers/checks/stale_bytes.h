// Finds the bytes that only hold what an earlier round left: those of a buffer fresh from its queue, and those past the
// end of a short load. Poison follows them from there.
#pragma once

#include <map>

#include "model/base/containers/range_map.h"
#include "model/observers/checks/check.h"
#include "model/observers/checks/noted_tensor.h"
#include "model/observers/checks/poison.h"

namespace davsim::model {

class StaleBytes {
public:
    StaleBytes(const CheckContext& context, Poison& poison);

    void start_block(CoreId core);
    void noted(const BufferNoted& event);
    void issued(const Issued& event);

    // These come before Poison sees the access.
    void scalar_access(CoreId core, const isa::Region& region, bool writes);
    void operation_finishes(PipeId pipe, const isa::Site* site, const isa::Operation& operation);
    void vector_function_executes(CoreId core);

    void vector_function_finished(CoreId core, const VectorAccesses& accesses);

private:
    // Commands are numbered as their core issues them.
    struct Pending {
        uint64_t number;
        isa::Pipe pipe;
        const isa::Footprint* footprint;
    };

    // Earlier commands may still be using it, so it turns stale only when a later one comes to it.
    struct Fresh {
        isa::Region region;
        uint64_t first_command;
        const isa::Site* site;
    };

    struct Load {
        isa::Region region;
        uint64_t allocation;
    };

    struct CoreState {
        uint64_t issued = 0;
        std::vector<Pending> pending;  // issued and not finished, oldest first
        std::vector<Fresh> fresh;
        std::map<uint64_t, Load> loads;  // by address in UB, while nothing else has been put there
    };

    template <typename Touches>
    void settle(CoreId core, uint64_t number, Touches touches);
    void follow_load(PipeId pipe, const isa::Site* site, const isa::Operation& operation);
    template <typename Keep>
    void forget_loads(CoreId core, uint64_t begin, uint64_t end, Keep keep);

    const GlobalMemory& gm_;
    Poison& poison_;
    bool enabled_;
    std::vector<CoreState> cores_;
    // By MemoryId. Another core fills these bytes in its own time, which may be before their buffer is taken.
    std::vector<RangeMap<bool>> shared_;
};

}  // namespace davsim::model
