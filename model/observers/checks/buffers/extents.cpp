#include "model/observers/checks/buffers/extents.h"

#include <algorithm>

#include "model/base/chip/memories.h"

namespace davsim::model {
namespace {

// These move whole fractals, whose padding no result need depend on.
bool may_read_padding(isa::Pipe pipe) { return pipe == isa::Pipe::MTE1 || pipe == isa::Pipe::M; }

// The first that starts at or after `extent`'s end, and before `reach`.
const Extent* neighbour_of(const Extent& extent, uint64_t reach, const std::vector<Extent>& layout) {
    const Extent* first = nullptr;
    for (const Extent& other : layout) {
        if (other.space == extent.space && other.kind != isa::ExtentKind::Unbounded && other.begin >= extent.end &&
            other.begin < (first != nullptr ? first->begin : reach))
            first = &other;
    }
    return first;
}

// A kernel that places its own tensors may copy several at once through a bare pointer, but would not cut one.
bool spans_on_purpose(const Extent& first, uint64_t end, const std::vector<Extent>& layout) {
    if (first.kind == isa::ExtentKind::Buffer) return false;
    const Extent* next = neighbour_of(first, end, layout);
    return next == nullptr || next->end <= end;
}

const char* how_it_is_sized(const Extent& extent) {
    return extent.kind == isa::ExtentKind::Tile ? "assigns the tile" : "sizes it";
}

}  // namespace

ExtentCheck::ExtentCheck(const CheckContext& context)
    : findings_(context.findings), knows_accesses_(context.launch.changes_memory()), cores_(context.cores()) {
    context.tracer.follow_strays_of(*this);
    context.tracer.enable();
}

void ExtentCheck::on(const BlockStarted& event) { cores_[event.core.index()].buffers = {}; }

std::optional<ExtentCheck::Operand> ExtentCheck::Scope::owner_of(isa::Space space, uint64_t address) const {
    std::optional<Operand> widest;
    const auto is_wider = [&](const Extent& extent) { return !widest || extent.end > widest->extent.end; };
    for (const Operand& operand : operands) {
        const bool holds = address == operand.address || (address > operand.address && address < operand.extent.end);
        if (operand.extent.space == space && holds && is_wider(operand.extent)) widest = operand;
    }
    if (!has_bare_pointers) return widest;
    for (const Extent& extent : *layout) {
        // A pointer may come from the whole buffer as well as from a part of it.
        if (extent.kind != isa::ExtentKind::Part && extent.holds(space, address) && is_wider(extent))
            widest = Operand{extent.begin, extent};
    }
    return widest;
}

ExtentCheck::Operand ExtentCheck::operand_of(CoreId core, const NotedTensor& tensor, bool is_tile) {
    Buffers& buffers = cores_[core.index()].buffers;
    if (is_tile) return {tensor.address, buffers.extent_of_tile(tensor)};
    const auto [own, buffer] = buffers.source_of(tensor);
    if (own != nullptr) return {tensor.address, *own, buffer != nullptr ? std::optional(buffer->extent) : std::nullopt};
    if (buffer != nullptr) return {tensor.address, buffer->extent};
    return {tensor.address, {tensor.space, tensor.address, tensor.end, isa::ExtentKind::Unbounded, nullptr}};
}

void ExtentCheck::on(const BufferNoted& event) {
    CoreState& core = cores_[event.core.index()];
    const isa::BufferNote note = note_of(event);
    if (note == isa::BufferNote::Passed || note == isa::BufferNote::TilePassed) {
        core.in_call = true;
        const bool is_tile = note == isa::BufferNote::TilePassed;
        core.call.operands.push_back(operand_of(event.core, NotedTensor(event), is_tile));
        const auto shape = fields_of<isa::TileNote>(event);
        if (is_tile && (shape.valid_rows > shape.rows || shape.valid_columns > shape.columns))
            core.call.overfull.push_back({core.call.operands.back().extent, shape, event.site});
    } else if (note == isa::BufferNote::Returned) {
        core.in_call = false;
        core.call.operands.clear();
        core.call.overfull.clear();
    } else if (note == isa::BufferNote::Indexed) {
        check_element(event);
    } else {
        core.buffers.follow(event);
    }
}

void ExtentCheck::check_valid_shapes(CoreId core, const Scope& scope, isa::Space space, uint64_t address) {
    for (const Overfull& each : scope.overfull) {
        if (!each.tile.holds(space, address)) continue;
        findings_.add({"valid shape", each.call}, 1, [&] {
            const PipeId pipe{core, isa::Pipe::S};
            const isa::TileNote& shape = each.shape;
            Finding finding{FindingKind::OutOfBounds,
                            Severity::Error,
                            fmt::format("a tile of {} x {} has a valid shape of {} x {}, which it cannot hold",
                                        shape.rows, shape.columns, shape.valid_rows, shape.valid_columns),
                            1,
                            {finding_site(pipe, each.call, "uses the tile")}};
            if (each.tile.sized != nullptr)
                finding.sites.push_back(finding_site(pipe, each.tile.sized, how_it_is_sized(each.tile)));
            return finding;
        });
    }
}

void ExtentCheck::on(const ScalarAccessed& event) {
    check_valid_shapes(event.core, cores_[event.core.index()].call, event.access.space, event.access.address);
}

void ExtentCheck::check_element(const BufferNoted& event) {
    const auto note = fields_of<isa::IndexedNote>(event);
    const Operand operand = operand_of(event.core, NotedTensor(note.tensor), note.is_tile != 0);
    const uint64_t address = operand.address + note.index * note.element_bits / 8;
    const uint64_t end = address + (note.element_bits + 7) / 8;
    if (end <= operand.limit()) return;
    report({{event.core, isa::Pipe::S}, event.site, "reaches", address, end}, operand,
           *cores_[event.core.index()].buffers.layout());
}

void ExtentCheck::on(const Issued& event) {
    const auto* threads = std::get_if<ThreadsCall>(&event.command.action);
    if (event.command.operation() == nullptr && !std::holds_alternative<VectorCall>(event.command.action) && !threads)
        return;
    CoreState& core = cores_[event.pipe.core.index()];
    Scope scope = core.call;
    // A library may also work in memory that it has laid out itself.
    scope.has_bare_pointers =
        !core.in_call && !library_.holds(threads ? threads->block->function->site : event.command.site);
    scope.layout = core.buffers.layout();
    core.issued[static_cast<size_t>(event.pipe.pipe)].push_back(std::move(scope));
}

void ExtentCheck::on(const WorkFinished& event) {
    const isa::Operation* operation = event.command.operation();
    if (operation == nullptr) return;
    Fifo<Scope>& issued = cores_[event.pipe.core.index()].issued[static_cast<size_t>(event.pipe.pipe)];
    const auto check = [&](const std::vector<isa::Region>& regions, const char* verb) {
        for (const isa::Region& region : regions) {
            check_valid_shapes(event.pipe.core, issued.front(), region.memory.space, region.address);
            const std::optional<Operand> owner = issued.front().owner_of(region.memory.space, region.address);
            const uint64_t end = region.address + region.extent();
            if (!owner || end <= owner->limit()) continue;
            if (issued.front().has_bare_pointers && spans_on_purpose(owner->extent, end, *issued.front().layout))
                continue;
            report({event.pipe, event.command.site, verb, region.address, end}, *owner, *issued.front().layout);
        }
    };
    const isa::Footprint& touched = knows_accesses_ ? operation->touched() : operation->footprint;
    check(touched.writes, "writes");
    if (!may_read_padding(event.pipe.pipe)) check(touched.reads, "reads");
    issued.pop_front();
}

void ExtentCheck::on(const VectorAccessed& event) {
    cores_[event.core.index()].issued[static_cast<size_t>(isa::Pipe::V)].pop_front();
}

std::vector<Stray> ExtentCheck::strays_of(CoreId core, const VectorAccesses& accesses) {
    const Scope& scope = cores_[core.index()].issued[static_cast<size_t>(isa::Pipe::V)].front();
    if (!knows_accesses_) return {};
    if (scope.operands.empty() && (!scope.has_bare_pointers || scope.layout->empty())) return {};
    check_runs(core, scope, accesses, true);
    return check_runs(core, scope, accesses, false);
}

// The runs of one instruction go through one operand for as long as they touch, or keep their stride.
std::vector<Stray> ExtentCheck::check_runs(CoreId core, const Scope& scope, const VectorAccesses& accesses,
                                           bool writes) {
    using Run = VectorAccesses::Run;
    // One line of a library may serve two operands that lie end to end. No other run then accounts for the second.
    const auto next_operand = [&](const Run& run, uint64_t address) -> std::optional<Operand> {
        const auto starts_there = [&](const Run& other) { return &other != &run && other.address == address; };
        const auto others =
            std::ranges::count_if(accesses.reads, starts_there) + std::ranges::count_if(accesses.writes, starts_there);
        if (std::ranges::count(scope.operands, address, &Operand::address) <= others) return std::nullopt;
        return scope.owner_of(isa::Space::UB, address);
    };

    std::vector<Stray> strays;
    std::optional<Operand> owner;
    const Run *first = nullptr, *last = nullptr;
    uint32_t stride = 0;
    for (const Run& run : writes ? accesses.writes : accesses.reads) {
        check_valid_shapes(core, scope, isa::Space::UB, run.address);
        const bool goes_on =
            owner && run.site == last->site && (run.address < owner->limit() || run.address - last->address == stride);
        stride = goes_on ? run.address - last->address : 0;
        last = &run;
        if (!goes_on) {
            owner = scope.owner_of(isa::Space::UB, run.address);
            first = &run;
        }
        const uint64_t end = uint64_t{run.address} + run.bytes;
        while (owner && end > owner->limit()) {
            const auto outside = static_cast<uint32_t>(std::max<uint64_t>(run.address, owner->limit()));
            const std::optional<Operand> next = next_operand(run, outside);
            if (!next || next->limit() <= owner->limit()) {
                const Access access{{core, isa::Pipe::V}, run.site, writes ? "writes" : "reads",
                                    first->address,       end,      !writes};
                if (const uint8_t mark = report(access, *owner, *scope.layout))
                    strays.push_back({{outside, run.address + run.bytes - outside, run.site}, mark});
                break;
            }
            owner = next;
        }
    }
    return strays;
}

uint8_t ExtentCheck::report(const Access& access, const Operand& operand, const std::vector<Extent>& layout) {
    if (operand.extent.kind == isa::ExtentKind::Unbounded) return 0;
    const bool leaves_buffer = operand.buffer && access.end > operand.buffer->end;
    const Extent& left = leaves_buffer ? *operand.buffer : operand.extent;
    const Extent* hit = neighbour_of(left, access.end, layout);
    // The rest of a buffer is the kernel's to use, unless it has given that to another tensor.
    if (operand.buffer && !leaves_buffer && hit == nullptr) return 0;
    const bool harms = hit != nullptr || left.kind == isa::ExtentKind::Buffer;
    const Findings::Key key{harms ? "overrun" : "overrun into a gap", access.site, left.sized};
    const auto finding_of_it = [&] {
        Finding finding{FindingKind::OutOfBounds,
                        harms ? Severity::Error : Severity::Warning,
                        fmt::format("{} {} {} from {:#x} up to {:#x}, which is {} bytes past the end of its {}{}",
                                    !access.thread.empty()             ? access.thread
                                    : access.pipe.pipe == isa::Pipe::S ? "scalar code"
                                                                       : name_of(access.pipe.pipe),
                                    access.verb, name_of(left.space), access.address, access.end, access.end - left.end,
                                    describe(left), hit != nullptr ? ", and runs into the " + describe(*hit) : ""),
                        1,
                        {finding_site(access.pipe, access.site, access.verb)}};
        const PipeId scalar{access.pipe.core, isa::Pipe::S};
        if (left.sized != nullptr) finding.sites.push_back(finding_site(scalar, left.sized, how_it_is_sized(left)));
        if (hit != nullptr && hit->sized != left.sized)
            finding.sites.push_back(finding_site(scalar, hit->sized, "places what it runs into"));
        return finding;
    };
    // A stray's mark hides any other, which a mere warning must not.
    if (harms && access.is_vector_load)
        return VectorMarks::kFirstStray + findings_.hold(key, finding_of_it) % VectorMarks::kStrayMarks;
    findings_.add(key, 1, finding_of_it);
    return 0;
}

}  // namespace davsim::model
