// What the checks of extents and queues make of SIMT threads, which reach buffers through bare pointers.
#include "model/observers/checks/buffers/extents.h"
#include "model/observers/checks/buffers/queues.h"
#include "model/observers/tracing/lanes.h"

namespace davsim::model {

// A line goes through the buffer, tensor or tile in which it starts.
void ExtentCheck::on(const WarpRan& event) {
    CoreState& core = cores_[event.core.index()];
    const Scope& scope = core.issued[static_cast<size_t>(isa::Pipe::V)].front();
    if (scope.operands.empty() && scope.layout->empty()) return;
    for (const WarpInstruction& access : event.instructions) {
        if (!is_access(access.action) || access.space != isa::Space::UB) continue;
        const Hull hull(access);
        auto line = std::ranges::find(core.thread_lines, access.site, &ThreadLine::site);
        if (line == core.thread_lines.end()) {
            line = core.thread_lines.insert(
                line, {access.site, kind_of(access.action), scope.owner_of(isa::Space::UB, hull.begin), hull.begin});
        }
        if (!line->owner) continue;
        if (hull.end <= line->owner->limit()) {
            line->end_inside = std::max(line->end_inside, hull.end);
            continue;
        }
        for_each_lane(access.lanes, [&](uint32_t lane) {
            const uint64_t end = access.addresses[lane] + access.bytes;
            if (end <= line->owner->limit()) {
                line->end_inside = std::max(line->end_inside, end);
            } else if (end > line->end_outside) {
                line->end_outside = end;
                line->thread = event.warp * isa::kWarpLanes + lane;
            }
        });
    }
}

// A line may also choose among buffers. It has overrun one if it ends in none, or has run on a little from the first.
void ExtentCheck::check_thread_lines(CoreId id, const ThreadBlock& block) {
    CoreState& core = cores_[id.index()];
    const Scope& scope = core.issued[static_cast<size_t>(isa::Pipe::V)].front();
    for (const ThreadLine& line : std::exchange(core.thread_lines, {})) {
        if (line.end_outside == 0) continue;
        const uint64_t limit = line.owner->limit();
        const bool runs_on =
            line.end_inside + isa::kBlockBytes > limit && line.end_outside - limit < limit - line.owner->extent.begin;
        if (!runs_on && scope.owner_of(isa::Space::UB, line.end_outside - 1)) continue;
        const std::string thread = block.describe(line.thread);
        Access access{{id, isa::Pipe::V}, line.site, verb_of(line.kind), line.begin, line.end_outside};
        access.thread = thread;
        report(access, *line.owner, *scope.layout);
    }
}

void ExtentCheck::on(const ThreadsEnded& event) {
    check_thread_lines(event.core, event.block);
    cores_[event.core.index()].issued[static_cast<size_t>(isa::Pipe::V)].pop_front();
}

void QueueCheck::issue_threads(CoreId id, const ThreadBlock& block) {
    CoreState& core = cores_[id.index()];
    core.before_threads.push_back(core.in_call || library_.holds(block.function->site) ? core.passed
                                                                                       : free_buffers(id));
}

void QueueCheck::on(const WarpRan& event) {
    for (const Buffer& buffer : cores_[event.core.index()].before_threads.front()) {
        for (const WarpInstruction& access : event.instructions) {
            if (!is_access(access.action) || !buffer.extent.holds(access.space, Hull(access).begin)) continue;
            const PipeId pipe{event.core, isa::Pipe::V};
            report_use(pipe, access.site, buffer, access.action != WarpAction::Load,
                       event.block.describe(first_thread_of(event.warp, access.lanes)));
        }
    }
}

}  // namespace davsim::model
