#include "model/hardware/simt/warp_schedulers.h"

namespace davsim::model {

WarpSchedulers::WarpSchedulers(const Task& task, CoreId core, ThreadPorts& ports, const ThreadBlock& block,
                               double start)
    : task_(task),
      settings_(*task.settings.simt),
      core_(core),
      ports_(ports),
      warps_(block.warps()),
      free_at_(settings_.schedulers),
      start_(start + settings_.start_cycles) {
    for (uint32_t warp = 0; warp < warps_.size(); ++warp) {
        warps_[warp].ready = warps_[warp].counted = start_ + warp * settings_.warp_start_cycles;
        queue(warp);
    }
}

// The compiler marks the loads that need an earlier load's value, and any other instruction is taken to.
double WarpSchedulers::earliest(const WarpState& warp) {
    if (warp.demands.empty()) return warp.ready;
    const Demand& demand = warp.demands.front();
    if (demand.action == WarpAction::Load && (demand.flags & (isa::kAccessDependent | isa::kAccessVolatile)) == 0)
        return warp.ready;
    const bool fences = demand.action == WarpAction::DeviceFence || demand.action == WarpAction::BlockFence;
    return std::max({warp.ready, warp.loaded, fences ? warp.stored : 0});
}

void WarpSchedulers::queue(uint32_t warp) { queue_.push({earliest(warps_[warp]), warp}); }

std::optional<WarpSchedulers::Turn> WarpSchedulers::next() {
    if (queue_.empty()) return std::nullopt;
    const Turn turn = queue_.top();
    queue_.pop();
    return turn;
}

void WarpSchedulers::issue(Turn turn, LaneMask live) {
    WarpState& warp = warps_[turn.warp];
    if (warp.demands.empty() || earliest(warp) > turn.cycle) return;
    const Demand& demand = warp.demands.front();
    double& scheduler = free_at_[turn.warp % free_at_.size()];
    const double start = std::max(turn.cycle, scheduler);
    scheduler = start + demand.slots;
    warp.ready = start + demand.slots * settings_.dependent_cycles;

    const isa::Site* const awaited = warp.awaited;
    ThreadPorts::Service service{};
    switch (demand.action) {
        case WarpAction::Step:
        case WarpAction::Barrier:
        case WarpAction::BlockFence: break;
        case WarpAction::DeviceFence: warp.ready += settings_.cache.miss_latency; break;
        case WarpAction::Exchange:
            warp.ready += demand.flags == kReduces ? settings_.reduction_latency : settings_.exchange_latency;
            break;
        default:
            service = ports_.serve(demand, warp.demands, start);
            warp.ready = std::max(warp.ready, service.taken);
            if (demand.action == WarpAction::Store || (demand.flags & kAccessPosted) != 0) {
                warp.stored = std::max(warp.stored, service.done);
            } else if (service.done > warp.loaded) {
                warp.loaded = service.done;
                warp.awaited = demand.site;
            }
    }

    const auto whole = [](double cycle) { return static_cast<Cycles>(cycle); };
    task_.tell(WarpIssued{.core = core_,
                          .warp = turn.warp,
                          .site = demand.site,
                          .step = demand.step,
                          .action = demand.action,
                          .space = demand.space,
                          .lanes = demand.lanes,
                          .live = live,
                          .instructions = demand.instructions,
                          .waited = whole(turn.cycle) - whole(warp.counted),
                          .waited_for = awaited != nullptr ? awaited : demand.site,
                          .cycles = whole(warp.ready) - whole(turn.cycle),
                          .transactions = demand.transactions,
                          .least_transactions = demand.least_transactions,
                          .misses = service.misses,
                          .collisions = demand.collisions,
                          .spills = demand.spills});
    warp.counted = warp.ready;
    warp.demands.pop_front();
}

void WarpSchedulers::pass_barrier(const isa::Site* site) {
    double last = 0;
    for (const WarpState& warp : warps_) last = std::max(last, warp.ready);
    for (WarpState& warp : warps_) {
        warp.ready = last + settings_.barrier_cycles;
        warp.awaited = site;
    }
}

double WarpSchedulers::end() const {
    double last = start_;
    for (const WarpState& warp : warps_) last = std::max({last, warp.ready, warp.loaded, warp.stored});
    return last;
}

}  // namespace davsim::model
