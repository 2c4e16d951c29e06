#include "model/observers/checks/hosts/overreads.h"

#include "model/base/chip/paths.h"

namespace davsim::model {

void Overreads::on(const WorkStarted& event) {
    const isa::Operation* operation = event.command.operation();
    if (operation == nullptr) return;
    for (const isa::Region& region : operation->footprint.reads)
        check(event.pipe, event.command.site, region, info(operation->work.path).subject);
}

void Overreads::on(const ScalarAccessed& event) {
    check({event.core, isa::Pipe::S}, event.access.site, event.access.region(), "scalar code");
}

void Overreads::check(PipeId pipe, const isa::Site* site, const isa::Region& region, std::string_view subject) {
    if (region.memory.space != isa::Space::GM) return;
    const GlobalMemory::Allocation& near = *gm_.find(region.address);
    if (near.holds(region.address, region.extent())) return;
    findings_.add({"overread", site}, 1, [&] {
        return Finding{FindingKind::OutOfBounds,
                       Severity::Error,
                       near.describe(region.address, region.extent(), {subject, AccessKind::Read}),
                       1,
                       {finding_site(pipe, site)}};
    });
}

}  // namespace davsim::model
