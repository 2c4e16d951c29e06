#include "model/hardware/memory/memory_system.h"

#include <cstring>
#include <set>

#include "model/base/chip/paths.h"
#include "model/base/settings/path_timing.h"

namespace davsim::model {
namespace {

// Of the allocations that its arguments point into.
uint64_t buffer_bytes(const Launch& launch, const GlobalMemory& gm) {
    std::set<const GlobalMemory::Allocation*> buffers;
    uint64_t bytes = 0;
    for (size_t at = 0; at + sizeof(uint64_t) <= launch.arguments.size(); at += sizeof(uint64_t)) {
        uint64_t word = 0;
        std::memcpy(&word, &launch.arguments[at], sizeof word);
        const GlobalMemory::Allocation* buffer = gm.find(isa::without_hint(word));
        if (buffer != nullptr && buffers.insert(buffer).second) bytes += buffer->size;
    }
    return bytes;
}

}  // namespace

void MemorySystem::maintain(const Settings& settings, CacheUpkeep upkeep, uint64_t address, uint64_t bytes) {
    if (settings_ == nullptr) cache_.reset(settings.gm, L2Cache::Leftovers::OfOthers);
    settings_ = &settings;
    cache_.maintain(upkeep, address, bytes);
}

Outset MemorySystem::begin(const Launch& launch, const Settings& settings, const GlobalMemory& gm, bool alone) {
    if (alone) come_to_rest(settings);
    if (launch.repeats != nullptr) {
        set_aside_ = std::exchange(cache_, *launch.repeats->l2);
        return {launch.repeats->start};
    }
    const Start start = alone ? prepare_cache(launch, gm) : Start::Kept;
    return {start, launch.keeps_outset ? std::make_shared<L2Cache>(cache_) : nullptr};
}

void MemorySystem::end(const Launch& launch) {
    if (launch.repeats != nullptr) cache_ = std::move(set_aside_);
}

void MemorySystem::come_to_rest(const Settings& settings) {
    settings_ = &settings;
    origin_ = clock_.now();
    l2_reads_ = l2_writes_ = hbm_ = {};
    fills_.clear();
    links_.assign(size_t{settings.clusters} * kCoresPerCluster, {});
    held_sectors_.clear();
    held_lines_.clear();
    most_held_ = 0;
}

Start MemorySystem::prepare_cache(const Launch& launch, const GlobalMemory& gm) {
    using enum L2Cache::Leftovers;
    const Start wanted = settings_->start;
    const bool is_first = !std::exchange(has_launched_, true) && wanted == Start::First;
    if (wanted == Start::Warm) {
        cache_.reset(settings_->gm, buffer_bytes(launch, gm) <= settings_->gm.l2_bytes ? AllItsOwn : LastItsOwn);
        return wanted;
    }
    const bool is_cold = wanted == Start::Cold || !cache_.holds_lines();
    if (is_cold) cache_.reset(settings_->gm, OfOthers);
    if (is_first) return Start::First;
    return is_cold ? Start::Cold : Start::Kept;
}

Transfer MemorySystem::transfer(CoreId core, const isa::Operation& operation, const PathSettings& path) {
    const GmSettings& gm = settings_->gm;
    GmTraffic traffic = settings_->skip == Skip::Timing ? GmTraffic{} : cache_.serve(operation);
    if (!path.pays_for_bursts) {
        for (uint64_t* bytes : {&traffic.bytes, &traffic.hbm_read_bytes})
            *bytes = std::min(*bytes, operation.work.bytes);
    }
    Transfer transfer = share(traffic, info(operation.work.path).pipe != isa::Pipe::MTE2);
    transfer.alone = holding_cycles(operation.work, traffic, path, *settings_);
    const Cycles link = links_[core.index()].book(clock_.now() - origin_, gm.one_way_at_a_time ? transfer.alone : 0);
    transfer.through = std::max(transfer.through, link);
    return transfer;
}

Transfer MemorySystem::transfer_lines(const LineRequests& requests) {
    return share(cache_.serve(requests.lines, requests.line_bytes, requests.written), requests.written);
}

Transfer MemorySystem::share(const GmTraffic& traffic, bool written) {
    const GmSettings& gm = settings_->gm;
    const Cycles now = clock_.now() - origin_;
    const double hbm_cost = traffic.hbm_read_bytes + gm.hbm_unread_cost * traffic.hbm_unread_bytes +
                            gm.hbm_write_cost * traffic.hbm_written_bytes;
    const Cycles at_hbm = hbm_.book(now, hbm_cost / gm.hbm_bytes_per_cycle);
    const Cycles at_l2 = (written ? l2_writes_ : l2_reads_).book(now, traffic.bytes / gm.l2_bytes_per_cycle);
    Transfer transfer{.through = std::max(at_l2, at_hbm),
                      .latency = traffic.misses > 0 ? gm.hbm_latency : 0,
                      .hbm_bytes = traffic.hbm_read_bytes + traffic.hbm_written_bytes};

    // A line that another copy has asked for is no sooner there for this one.
    const Cycles filled = wait_for_fill(traffic.latest_fill, now);
    if (filled > transfer.through + transfer.latency) {
        transfer.latency = std::min(gm.hbm_latency, filled - transfer.through);
        transfer.through = filled - transfer.latency;
    }
    if (traffic.hbm_read_bytes > 0) fills_.push_back({cache_.fills(), now + at_hbm + gm.hbm_latency});
    return transfer;
}

// HBM serves them in order.
Cycles MemorySystem::wait_for_fill(uint32_t number, Cycles now) {
    while (!fills_.empty() && fills_.front().arrives <= now) fills_.pop_front();
    const auto fill = std::ranges::lower_bound(fills_, number, {}, &Fill::number);
    return fill != fills_.end() && fill->number == number ? fill->arrives - now : 0;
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
