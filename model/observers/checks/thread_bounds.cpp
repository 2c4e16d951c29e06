#include "model/observers/checks/thread_bounds.h"

#include "model/base/settings/simt_settings.h"
#include "model/observers/checks/memory_id.h"

namespace davsim::model {

ThreadBounds::ThreadBounds(const CheckContext& context)
    : gm_(context.gm),
      launch_(context.launch),
      simt_(*context.settings.simt),
      findings_(context.findings),
      is_chosen_(context.chosen.out_of_bounds),
      ub_bytes_(context.settings.memory_bytes.at(isa::Space::UB)),
      reserved_bytes_(context.settings.reserved_ub_bytes) {
    reserved_bytes_ -= std::min<uint64_t>(launch_.released_ub_bytes, reserved_bytes_);
}

// A vector kernel that asks for no dynamic UB places its buffers itself. If its launch does not even give a size, only
// the smallest data cache is certain to be in their way.
void ThreadBounds::on(const ThreadsStarted& event) {
    const bool is_sized = launch_.threads || launch_.dynamic_ub_bytes;
    cache_begin_ = ub_bytes_ - (is_sized ? event.cache_bytes : simt_.cache.least_bytes);
    const uint64_t dynamic_bytes = launch_.dynamic_ub_bytes.value_or(0);
    own_ub_bytes_ = launch_.threads || dynamic_bytes > 0 ? launch_.static_ub_bytes + dynamic_bytes
                                                         : cache_begin_ - std::min(cache_begin_, reserved_bytes_);
}

void ThreadBounds::on(const WarpRan& event) {
    for (const WarpInstruction& access : event.instructions) {
        const bool in_gm = access.space == isa::Space::GM;
        if (!is_access(access.action) || (!in_gm && !is_chosen_)) continue;
        const Hull hull(access);
        if (in_gm) {
            const GlobalMemory::Allocation& near = *gm_.find(hull.begin);
            if (hull.begin >= near.address && hull.end <= near.address + near.requested) continue;
        } else if (hull.end <= own_ub_bytes_) {
            continue;
        }
        for_each_lane(access.lanes,
                      [&](uint32_t lane) { in_gm ? check_gm(event, access, lane) : check_ub(event, access, lane); });
    }
}

void ThreadBounds::check_gm(const WarpRan& event, const WarpInstruction& access, uint32_t lane) {
    const uint64_t address = access.addresses[lane];
    const GlobalMemory::Allocation& near = *gm_.find(address);
    const auto what = [&](const std::string& thread) {
        return near.describe(address, access.bytes, {thread, kind_of(access.action)});
    };
    if (!near.holds(address, access.bytes)) return report("overread", Severity::Error, event, access, lane, what);
    if (!is_chosen_ || address + access.bytes <= near.address + near.requested) return;
    // A short vector may take in the last element, and a narrow element is updated through the word that holds it.
    const bool has_own_bytes = address < near.address + near.requested;
    if (has_own_bytes && access.action != WarpAction::Store) return;
    report(has_own_bytes ? "rounding" : "past the end", has_own_bytes ? Severity::Warning : Severity::Error, event,
           access, lane, [&](const std::string& thread) {
               return fmt::format("{}, which works only because its size is rounded up to {}", what(thread), near.size);
           });
}

void ThreadBounds::check_ub(const WarpRan& event, const WarpInstruction& access, uint32_t lane) {
    const uint64_t address = access.addresses[lane], end = address + access.bytes;
    if (end <= own_ub_bytes_) return;
    const bool is_certain = launch_.threads || end > cache_begin_;
    // The libraries keep their scratch data in the reserve.
    if (!is_certain && end + reserved_bytes_ > cache_begin_ && library_.holds(access.site)) return;
    report(is_certain ? "outside the block's UB" : "above the kernel's UB",
           is_certain ? Severity::Error : Severity::Warning, event, access, lane, [&](const std::string& thread) {
               return fmt::format(
                   "{} {} {}, but the kernel has {} bytes of static UB and {} of dynamic, and the "
                   "threads' data cache starts at {:#x}; check the index, or ask for more UB at the launch",
                   thread, verb_of(kind_of(access.action)), describe_bytes(gm_, isa::Space::UB, address, access.bytes),
                   launch_.static_ub_bytes, launch_.dynamic_ub_bytes.value_or(0), cache_begin_);
           });
}

void ThreadBounds::report(const char* rule, Severity severity, const WarpRan& event, const WarpInstruction& access,
                          uint32_t lane, const std::function<std::string(const std::string&)>& message) {
    findings_.add({rule, access.site}, 1, [&] {
        return Finding{FindingKind::OutOfBounds,
                       severity,
                       message(event.block.describe(event.warp * isa::kWarpLanes + lane)),
                       1,
                       {finding_site({event.core, isa::Pipe::V}, access.site)}};
    });
}

}  // namespace davsim::model
