#include "model/observers/checks/hosts/gm_uses.h"

namespace davsim::model {

void GmUses::on(const Issued& event) {
    if (event.polls) polls_.insert(event.command.operation());
}

void GmUses::on(const WorkStarted& event) {
    const isa::Operation* operation = event.command.operation();
    if (operation == nullptr) return;
    const AccessKind read = polls_.erase(operation) > 0 ? AccessKind::Poll : AccessKind::Read;
    const AccessKind write = operation->atomic ? AccessKind::Atomic : AccessKind::Write;
    operation->footprint.for_each_in(isa::Space::GM, [&](const isa::Region& region, bool written) {
        add(event.pipe, event.command.site, region, written ? write : read);
    });
}

void GmUses::on(const ScalarAccessed& event) {
    const ScalarAccess& access = event.access;
    if (access.space == isa::Space::GM) add({event.core, isa::Pipe::S}, access.site, access.region(), access.kind);
}

void GmUses::add(PipeId pipe, const isa::Site* site, const isa::Region& region, AccessKind kind) {
    const GlobalMemory::Allocation& holder = *gm_.find(region.address);
    BufferUse*& use = uses_[{site, holder.address, kind}];
    ++ticks_;
    if (use == nullptr) {
        use = &work_.uses.emplace_back(BufferUse{
            .buffer = {holder.address, holder.requested}, .kind = kind, .first = ticks_, .site = site, .pipe = pipe});
    }
    use->last = ticks_;
    use->bytes.add(region);
    const isa::Region::Repeat& rows = region.repeats.front();
    if (use->writes() && rows.count > 1) use->row_pitches[region.bytes] = rows.stride;
}

}  // namespace davsim::model
