#include "model/observers/check_registry.h"

#include "model/observers/checks/buffers/copy_arguments.h"
#include "model/observers/checks/buffers/extents.h"
#include "model/observers/checks/buffers/queues.h"
#include "model/observers/checks/reserved_bytes.h"
#include "model/observers/checks/state/mask_use.h"
#include "model/observers/checks/state/overridden_saturation.h"
#include "model/observers/checks/state/stale_state.h"
#include "model/observers/checks/sync/barrier_use.h"
#include "model/observers/checks/sync/cross_core_use.h"
#include "model/observers/checks/sync/flag_use.h"
#include "model/observers/checks/sync/lock_use.h"
#include "model/observers/checks/sync/race_check.h"
#include "model/observers/checks/uninitialized.h"
#include "model/observers/checks/values/value_check.h"

namespace davsim::model {

std::vector<RegisteredCheck> make_checks() {
    std::vector<RegisteredCheck> all;
    all.push_back({&Checks::out_of_bounds, std::make_unique<EachLaunch<ReservedBytesCheck>>()});
    all.push_back({&Checks::out_of_bounds, std::make_unique<EachLaunch<ExtentCheck>>()});
    all.push_back({&Checks::queue_misuse, std::make_unique<EachLaunch<QueueCheck>>()});
    all.push_back({&Checks::ignored_argument, std::make_unique<EachLaunch<CopyArgumentCheck>>()});
    // It also follows what vector loads find past the ends of buffers.
    all.push_back({&Checks::uninitialized, std::make_unique<UnwrittenGm>(), &Checks::out_of_bounds});
    all.push_back({&Checks::race, std::make_unique<EachLaunch<BarrierUseCheck>>(), &Checks::flag_misuse});
    all.push_back({&Checks::race, std::make_unique<EachLaunch<RaceCheck>>()});
    all.push_back({&Checks::flag_misuse, std::make_unique<EachLaunch<FlagUseCheck>>()});
    all.push_back({&Checks::flag_misuse, std::make_unique<EachLaunch<LockUseCheck>>()});
    all.push_back({&Checks::flag_misuse, std::make_unique<EachLaunch<CrossCoreUseCheck>>()});
    all.push_back({&Checks::ignored_argument, std::make_unique<EachLaunch<OverriddenSaturationCheck>>()});
    all.push_back({&Checks::stale_state, std::make_unique<LeftState>()});
    all.push_back({&Checks::overflow, std::make_unique<EachLaunch<ValueCheck>>(), &Checks::uninitialized});
    // Last, since it reads what the others have found.
    all.push_back({&Checks::stale_state, std::make_unique<EachLaunch<MaskUseCheck>>()});
    return all;
}

}  // namespace davsim::model
