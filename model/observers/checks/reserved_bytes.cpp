#include "model/observers/checks/reserved_bytes.h"

#include "model/observers/checks/noted_tensor.h"

namespace davsim::model {

ReservedBytesCheck::ReservedBytesCheck(const CheckContext& context)
    : ub_bytes_(context.settings.memory_bytes.at(isa::Space::UB)),
      reserved_bytes_(std::min<uint64_t>(context.settings.reserved_ub_bytes, ub_bytes_)),
      gm_(context.gm),
      findings_(context.findings) {
    reserved_bytes_ -= std::min<uint64_t>(context.launch.released_ub_bytes, reserved_bytes_);
    context.tracer.enable();
}

void ReservedBytesCheck::on(const BufferNoted& event) {
    using enum isa::BufferNote;
    if (const isa::BufferNote note = note_of(event); note != Passed && note != TilePassed && note != Indexed) return;
    const NotedTensor tensor(event);
    if (tensor.space == isa::Space::UB && tensor.address >= ub_bytes_ - reserved_bytes_)
        kernels_own_.assign(tensor.address, std::max<uint64_t>(tensor.end, uint64_t{tensor.address} + 1), true);
}

// The libraries keep their scratch data there.
bool ReservedBytesCheck::is_librarys_own(const isa::Site* issuer, const isa::Region& region) {
    return region.address >= ub_bytes_ - reserved_bytes_ && library_.holds(issuer) &&
           !kernels_own_.any_in(region.address, region.address + 1);
}

void ReservedBytesCheck::on(const ScalarAccessed& event) {
    const ScalarAccess& access = event.access;
    check({event.core, isa::Pipe::S}, access.site, access.site, access.region(),
          access.kind == AccessKind::Write ? "writes" : "reads");
}

void ReservedBytesCheck::on(const WorkStarted& event) {
    const isa::Operation* operation = event.command.operation();
    if (operation == nullptr) return;
    const isa::Site* site = event.command.site;
    for (const isa::Region& region : operation->footprint.reads) check(event.pipe, site, site, region, "reads");
    for (const isa::Region& region : operation->footprint.writes) check(event.pipe, site, site, region, "writes");
}

void ReservedBytesCheck::on(const VectorAccessed& event) {
    const PipeId pipe{event.core, isa::Pipe::V};
    const isa::Site* issuer = event.function.site;
    for (const VectorAccesses::Run& run : event.accesses.reads) check(pipe, issuer, run.site, run.region(), "reads");
    for (const VectorAccesses::Run& run : event.accesses.writes) check(pipe, issuer, run.site, run.region(), "writes");
}

void ReservedBytesCheck::check(PipeId pipe, const isa::Site* issuer, const isa::Site* site, const isa::Region& region,
                               const char* verb) {
    const uint64_t end = region.address + region.extent();
    const auto warn = [&](const char* tag, const auto& message) {
        findings_.add({tag, site}, 1, [&] {
            return Finding{FindingKind::OutOfBounds, Severity::Warning, message(), 1, {finding_site(pipe, site)}};
        });
    };
    if (region.memory.space == isa::Space::UB && end > ub_bytes_ - reserved_bytes_ &&
        !is_librarys_own(issuer, region)) {
        warn("reserved UB", [&] {
            return fmt::format(
                "{} {} UB up to {:#x}, but the {} bytes from {:#x} are reserved for the compiler's spills and the "
                "libraries; --cce-disable-vf-stack-reserved-ubuf and --cce-disable-asc-reserved-ubuf release them",
                name_of(pipe.pipe), verb, end, reserved_bytes_, ub_bytes_ - reserved_bytes_);
        });
    }
    if (region.memory.space != isa::Space::GM) return;
    const GlobalMemory::Allocation& holder = *gm_.find(region.address);
    // What leaves the allocation altogether is for Overreads.
    if (end <= holder.address + holder.requested || !holder.holds(region.address, region.extent())) return;
    warn("rounding", [&] {
        return fmt::format(
            "{} {} up to offset {} of a GM allocation of {} bytes, which works only because its size is "
            "rounded up to {}",
            name_of(pipe.pipe), verb, end - holder.address, holder.requested, holder.size);
    });
}

}  // namespace davsim::model
