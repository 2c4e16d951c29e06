#include "model/hardware/memory/memory_system.h"

#include "model/base/settings/path_timing.h"

namespace davsim::model {

void MemorySystem::reset(const Settings& settings) {
    settings_ = &settings;
    origin_ = clock_.now();
    cache_.reset(settings.gm);
    l2_ = hbm_ = {};
    links_.assign(size_t{settings.clusters} * kCoresPerCluster, {});
}

Transfer MemorySystem::transfer(CoreId core, const isa::Operation& operation, const PathSettings& path) {
    const GmSettings& gm = settings_->gm;
    GmTraffic traffic = settings_->skip == Skip::Timing ? GmTraffic{} : cache_.serve(operation);
    if (!path.pays_for_bursts) {
        for (uint64_t* bytes : {&traffic.bytes, &traffic.hbm_read_bytes})
            *bytes = std::min(*bytes, operation.work.bytes);
    }
    const Cycles now = clock_.now() - origin_;
    Transfer transfer{.alone = holding_cycles(operation.work, traffic, path, *settings_),
                      .latency = traffic.misses > 0 ? gm.hbm_latency : 0,
                      .hbm_bytes = traffic.hbm_read_bytes + traffic.hbm_written_bytes};
    const double hbm_cost = traffic.hbm_read_bytes + gm.hbm_write_cost * traffic.hbm_written_bytes;
    // Fills and write-backs pass through L2 too.
    transfer.through = std::max({l2_.book(now, (traffic.bytes + transfer.hbm_bytes) / gm.l2_bytes_per_cycle),
                                 hbm_.book(now, hbm_cost / gm.hbm_bytes_per_cycle),
                                 links_[core.index()].book(now, gm.one_way_at_a_time ? transfer.alone : 0)});
    return transfer;
}

}  // namespace davsim::model
