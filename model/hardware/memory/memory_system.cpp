#include "model/hardware/memory/memory_system.h"

#include "model/base/settings/path_timing.h"

namespace davsim::model {

void MemorySystem::reset(const Settings& settings) {
    settings_ = &settings;
    origin_ = clock_.now();
    cache_.reset(settings.gm);
    l2_ = hbm_ = {};
    links_.assign(size_t{settings.clusters} * kCoresPerCluster, {});
    held_sectors_.clear();
    held_lines_.clear();
    most_held_ = 0;
}

Transfer MemorySystem::transfer(CoreId core, const isa::Operation& operation, const PathSettings& path) {
    const GmSettings& gm = settings_->gm;
    GmTraffic traffic = settings_->skip == Skip::Timing ? GmTraffic{} : cache_.serve(operation);
    if (!path.pays_for_bursts) {
        for (uint64_t* bytes : {&traffic.bytes, &traffic.hbm_read_bytes})
            *bytes = std::min(*bytes, operation.work.bytes);
    }
    Transfer transfer = share(traffic);
    transfer.alone = holding_cycles(operation.work, traffic, path, *settings_);
    const Cycles link = links_[core.index()].book(clock_.now() - origin_, gm.one_way_at_a_time ? transfer.alone : 0);
    transfer.through = std::max(transfer.through, link);
    return transfer;
}

Transfer MemorySystem::transfer_lines(const LineRequests& requests) {
    return share(cache_.serve(requests.lines, requests.line_bytes, requests.written));
}

Transfer MemorySystem::share(const GmTraffic& traffic) {
    const GmSettings& gm = settings_->gm;
    const Cycles now = clock_.now() - origin_;
    Transfer transfer{.latency = traffic.misses > 0 ? gm.hbm_latency : 0,
                      .hbm_bytes = traffic.hbm_read_bytes + traffic.hbm_written_bytes};
    const double hbm_cost = traffic.hbm_read_bytes + gm.hbm_write_cost * traffic.hbm_written_bytes;
    // Fills and write-backs pass through L2 too.
    transfer.through = std::max(l2_.book(now, (traffic.bytes + transfer.hbm_bytes) / gm.l2_bytes_per_cycle),
                                hbm_.book(now, hbm_cost / gm.hbm_bytes_per_cycle));
    return transfer;
}

double MemorySystem::take_turns(const AtomicTurns& turns) {
    const auto now = static_cast<double>(clock_.now() - origin_);
    if (held_sectors_.size() > most_held_) {
        for (auto* held : {&held_sectors_, &held_lines_})
            std::erase_if(*held, [&](const auto& entry) { return entry.second <= now; });
        most_held_ = 2 * held_sectors_.size() + 4096;
    }
    const auto hold = [&](double& until, double cycles) {
        return until = std::max(until, now + turns.arrival) + cycles;
    };
    const uint64_t sector = turns.address / settings_->gm.sector_bytes;
    double done = hold(held_sectors_[sector], turns.sector_cycles);
    if (turns.line_cycles > 0)
        done = std::max(done, hold(held_lines_[sector / settings_->gm.sectors_per_line], turns.line_cycles));
    return done - now;
}

}  // namespace davsim::model
