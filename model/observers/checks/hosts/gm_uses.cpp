#include "model/observers/checks/hosts/gm_uses.h"

#include "model/observers/tracing/lanes.h"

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

void GmUses::on(const WarpRan& event) {
    for (const WarpInstruction& access : event.instructions) {
        if (!is_access(access.action) || access.space != isa::Space::GM) continue;
        const bool polls =
            access.action == WarpAction::Load && is_volatile(access) && is_uniform(access.lanes, access.addresses);
        // Null for bytes in a margin, which ThreadBounds reports.
        const auto bitmap_for = [&](AddressRange hull) -> ByteBitmap* {
            const GlobalMemory::Allocation& holder = *gm_.find(hull.begin);
            if (!holder.holds(hull.begin, hull.size())) return nullptr;
            BufferUse& use = use_of({event.core, isa::Pipe::V}, access.site, holder,
                                    polls ? AccessKind::Poll : kind_of(access.action));
            return &use.bytes.bitmap({holder.address, holder.address + holder.size}, hull);
        };
        const Hull hull(access);
        ByteBitmap* const shared = bitmap_for({hull.begin, hull.end});
        if (shared != nullptr && is_one_run(access)) {
            shared->add(hull.begin, hull.end - hull.begin);
            continue;
        }
        for_each_lane(access.lanes, [&](uint32_t lane) {
            const uint64_t address = access.addresses[lane];
            if (ByteBitmap* bitmap = shared != nullptr ? shared : bitmap_for({address, address + access.bytes}))
                bitmap->add(address, access.bytes);
        });
    }
}

BufferUse& GmUses::use_of(PipeId pipe, const isa::Site* site, const GlobalMemory::Allocation& holder, AccessKind kind) {
    BufferUse*& use = uses_[{site, holder.address, kind}];
    ++ticks_;
    if (use == nullptr) {
        use = &work_.uses.emplace_back(BufferUse{
            .buffer = {holder.address, holder.requested}, .kind = kind, .first = ticks_, .site = site, .pipe = pipe});
    }
    use->last = ticks_;
    return *use;
}

void GmUses::add(PipeId pipe, const isa::Site* site, const isa::Region& region, AccessKind kind) {
    BufferUse*& latest = latest_[static_cast<size_t>(kind)];
    if (latest != nullptr && latest->site == site && region.address - latest->buffer.address < latest->buffer.bytes) {
        latest->last = ++ticks_;
    } else {
        latest = &use_of(pipe, site, *gm_.find(region.address), kind);
    }
    BufferUse& use = *latest;
    use.bytes.add(region, pipe.core.index());
    const isa::Region::Repeat& rows = region.repeats.front();
    if (use.writes() && rows.count > 1) use.row_pitches[region.bytes] = rows.stride;
}

}  // namespace davsim::model
