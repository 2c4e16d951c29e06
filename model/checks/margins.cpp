#include "model/checks/margins.h"

namespace davsim::model {

Margins::Margins(const Settings& settings, const GlobalMemory& gm, Findings& findings)
    : ub_bytes_(settings.memory_bytes.at(isa::Space::UB)),
      reserved_bytes_(std::min<uint64_t>(settings.reserved_ub_bytes, ub_bytes_)),
      gm_(gm),
      findings_(findings) {}

void Margins::check(Lane lane, const isa::Site* site, const isa::Region& region, const char* verb) {
    const uint64_t end = region.address + region.extent();
    const auto warn = [&](const char* tag, const auto& message) {
        findings_.add({tag, site}, 1, [&] {
            return Finding{"out-of-bounds", Severity::Warning, message(), 1, {finding_site(lane, site)}};
        });
    };
    if (region.memory.space == isa::Space::UB && end > ub_bytes_ - reserved_bytes_) {
        warn("reserved UB", [&] {
            return fmt::format(
                "{} {} UB up to {:#x}, but the {} bytes from {:#x} are reserved for the compiler's spills and the "
                "libraries; if the build releases them, lower memory.ub_reserved",
                name_of(lane.pipe), verb, end, reserved_bytes_, ub_bytes_ - reserved_bytes_);
        });
    }
    if (region.memory.space != isa::Space::GM) return;
    const GlobalMemory::Allocation& holder = *gm_.find(region.address);
    if (end <= holder.address + holder.requested) return;
    warn("rounding", [&] {
        return fmt::format(
            "{} {} up to offset {} of a GM allocation of {} bytes, which works only because its size is "
            "rounded up to {}",
            name_of(lane.pipe), verb, end - holder.address, holder.requested, holder.size);
    });
}

}  // namespace davsim::model
