#include "model/observers/checks/buffers/queues.h"

#include <algorithm>

#include "model/base/chip/memories.h"

namespace davsim::model {
namespace {

using BufferState = Buffer::State;

struct QueueMistake {
    isa::BufferNote call;
    BufferState state;
    Severity severity;
    const char* message;
};

constexpr std::array<QueueMistake, 6> kQueueMistakes = {{
    {isa::BufferNote::Queued, BufferState::Queued, Severity::Error,
     "EnQue is given a buffer that is already in the queue"},
    {isa::BufferNote::Queued, BufferState::Free, Severity::Error, "EnQue is given a buffer that has been freed"},
    {isa::BufferNote::Freed, BufferState::Free, Severity::Error,
     "FreeTensor is given a buffer that has already been freed"},
    {isa::BufferNote::Freed, BufferState::Queued, Severity::Warning,
     "FreeTensor is given a buffer that is still in the queue; DeQue it first"},
    {isa::BufferNote::Dequeued, BufferState::Taken, Severity::Error,
     "DeQue gives a buffer that is not in the queue, which is empty or was filled past its depth"},
    {isa::BufferNote::Dequeued, BufferState::Free, Severity::Error,
     "DeQue gives a buffer that has been freed; the queue is empty or was filled past its depth"},
}};

bool is_out(const Buffer& buffer) { return buffer.state == BufferState::Taken || buffer.state == BufferState::Queued; }

FindingSite last_change(CoreId core, const Buffer& buffer) {
    const char* verb = buffer.state == BufferState::Free     ? "frees"
                       : buffer.state == BufferState::Queued ? "queues"
                                                             : "takes";
    return finding_site({core, isa::Pipe::S}, buffer.changed,
                        fmt::format("last {} the {}", verb, describe(buffer.extent)));
}

}  // namespace

QueueCheck::QueueCheck(const CheckContext& context)
    : findings_(context.findings), knows_accesses_(context.launch.changes_memory()), cores_(context.cores()) {
    context.tracer.enable();
}

void QueueCheck::on(const BufferNoted& event) {
    CoreState& core = cores_[event.core.index()];
    using enum isa::BufferNote;
    if (note_of(event) == Released) report_leaks(event.core);
    if (note_of(event) == Released || note_of(event) == Allocated) core.indexed.clear();
    core.buffers.follow(event);
    switch (note_of(event)) {
        case Allocating: core.allocating = event.site; break;
        case Allocated:
            core.allocating = nullptr;
            change_state(event, BufferState::Taken);
            break;
        case Untracked: core.allocating = nullptr; break;
        case Queued: change_state(event, BufferState::Queued); break;
        case Dequeued: change_state(event, BufferState::Taken); break;
        case Freed: change_state(event, BufferState::Free); break;
        case Passed:
            if (const Buffer* buffer = free_buffer_of(event)) core.passed.push_back(*buffer);
            [[fallthrough]];
        case TilePassed: core.in_call = true; break;
        case Returned:
            core.in_call = false;
            core.passed.clear();
            break;
        case Indexed:
            if (const Buffer* buffer =
                    fields_of<isa::IndexedNote>(event).is_tile == 0 ? free_buffer_of(event) : nullptr)
                core.indexed.push_back(*buffer);
            break;
        default: break;
    }
}

void QueueCheck::change_state(const BufferNoted& event, BufferState to) {
    const NotedTensor tensor(event);
    Buffer* buffer = cores_[event.core.index()].buffers.holding(tensor.space, tensor.address);
    if (buffer == nullptr || buffer->queue == 0) return;
    for (const QueueMistake& mistake : kQueueMistakes) {
        if (mistake.call != note_of(event) || mistake.state != buffer->state) continue;
        findings_.add({mistake.message, event.site, buffer->changed}, 1, [&] {
            return Finding{FindingKind::QueueMisuse,
                           mistake.severity,
                           mistake.message,
                           1,
                           {finding_site({event.core, isa::Pipe::S}, event.site), last_change(event.core, *buffer)}};
        });
    }
    buffer->state = to;
    buffer->changed = event.site;
    buffer->ever_freed |= to == BufferState::Free;
}

// A tensor that the kernel has placed over a queue's memory is no tensor of that queue.
const Buffer* QueueCheck::free_buffer_of(const BufferNoted& event) {
    const auto [own, buffer] = cores_[event.core.index()].buffers.source_of(NotedTensor(event));
    return own == nullptr && buffer != nullptr && buffer->state == BufferState::Free ? buffer : nullptr;
}

// Those that a bare pointer has no other reason to reach.
QueueCheck::FreeBuffers QueueCheck::free_buffers(CoreId core) {
    Buffers& buffers = cores_[core.index()].buffers;
    FreeBuffers found;
    for (const Buffer& buffer : buffers.all()) {
        const auto aliases = [&](const Extent& other) {
            return other.kind != isa::ExtentKind::Buffer && other.overlaps(buffer.extent);
        };
        if (buffer.state == BufferState::Free && std::ranges::none_of(*buffers.layout(), aliases))
            found.push_back(buffer);
    }
    return found;
}

void QueueCheck::on(const Issued& event) {
    if (const auto* threads = std::get_if<ThreadsCall>(&event.command.action))
        return issue_threads(event.pipe.core, *threads->block);
    const isa::Operation* operation = event.command.operation();
    if (operation == nullptr && !std::holds_alternative<VectorCall>(event.command.action)) return;
    CoreState& core = cores_[event.pipe.core.index()];
    const isa::Site* site = event.command.site;
    Suspects suspects{core.passed, core.in_call};
    if (!core.in_call && !library_.holds(site)) suspects.buffers = free_buffers(event.pipe.core);
    if (operation == nullptr) return core.at_issue.push_back(std::move(suspects));
    for (const Buffer& buffer : suspects.buffers) {
        operation->footprint.for_each_in(buffer.extent.space, [&](const isa::Region& region, bool writes) {
            if (suspects.uses(buffer, region)) report_use(event.pipe, site, buffer, writes);
        });
    }
}

// What only runs into a buffer through a bare pointer is an overrun of another.
bool QueueCheck::Suspects::uses(const Buffer& buffer, const isa::Region& region) const {
    const uint64_t reach = were_passed ? region.extent() : 1;
    return region.address < buffer.extent.end && buffer.extent.begin < region.address + reach;
}

void QueueCheck::on(const ScalarAccessIssued& event) {
    FreeBuffers& indexed = cores_[event.core.index()].indexed;
    const ScalarAccess& access = event.access;
    const auto used = std::ranges::find_if(
        indexed, [&](const Buffer& buffer) { return buffer.extent.holds(access.space, access.address); });
    if (used == indexed.end()) return;
    report_use({event.core, isa::Pipe::S}, access.site, *used, access.kind == AccessKind::Write);
    indexed.erase(used);
}

void QueueCheck::on(const VectorAccessed& event) {
    Fifo<Suspects>& at_issue = cores_[event.core.index()].at_issue;
    const Suspects& suspects = at_issue.front();
    for (const Buffer& buffer : suspects.buffers) {
        if (buffer.extent.space != isa::Space::UB || !(knows_accesses_ || suspects.were_passed)) continue;
        for (const bool writes : {true, false}) {
            for (const VectorAccesses::Run& run : writes ? event.accesses.writes : event.accesses.reads) {
                if (suspects.uses(buffer, run.region()))
                    report_use({event.core, isa::Pipe::V}, run.site, buffer, writes);
            }
        }
    }
    at_issue.pop_front();
}

// Nothing has taken the buffer since, so whatever fills it next is issued later. That cannot overtake a scalar read,
// nor a read of its own pipe.
void QueueCheck::report_use(PipeId pipe, const isa::Site* site, const Buffer& buffer, bool writes,
                            std::string_view thread) {
    const bool is_scalar = pipe.pipe == isa::Pipe::S;
    const bool is_safe = !writes && (is_scalar || (pipe.pipe == isa::Pipe::V && buffer.filled_by_v));
    findings_.add({is_safe ? "read safely after it is freed" : "used after it is freed", site, buffer.changed}, 1, [&] {
        return Finding{FindingKind::QueueMisuse,
                       is_safe ? Severity::Warning : Severity::Error,
                       fmt::format("{} {} a buffer in {} after FreeTensor, {}; free it after its last use",
                                   !thread.empty() ? thread
                                   : is_scalar     ? "scalar code"
                                                   : name_of(pipe.pipe),
                                   is_safe ? "reads" : "uses", name_of(buffer.extent.space),
                                   is_safe ? "which works only as long as no AllocTensor comes between the two"
                                           : "when its queue may hand it out again"),
                       1,
                       {finding_site(pipe, site, "uses it"), last_change(pipe.core, buffer)}};
    });
}

// A buffer that is taken once and kept serves as a TBuf would. It has leaked if its queue's buffers otherwise come
// back, or if one line has taken several.
void QueueCheck::report_leaks(CoreId core) {
    const std::vector<Buffer>& all = cores_[core.index()].buffers.all();
    for (const Buffer& buffer : all) {
        const auto shows_a_cycle = [&](const Buffer& other) {
            return other.queue == buffer.queue &&
                   (other.ever_freed || (&other != &buffer && other.changed == buffer.changed));
        };
        if (!is_out(buffer) || std::ranges::none_of(all, shows_a_cycle)) continue;
        findings_.add({"leaked", buffer.changed}, 1, [&] {
            return Finding{
                FindingKind::QueueMisuse,
                Severity::Warning,
                "a buffer is never given back with FreeTensor; with more such rounds, its queue would run out",
                1,
                {last_change(core, buffer)}};
        });
    }
}

// With no buffer left, the bundled AllocTensor traps, and the vendor's looks for one for ever.
void QueueCheck::on(const LaunchEnded& event) {
    for (uint32_t index = 0; index < cores_.size(); ++index) {
        const isa::Site* site = cores_[index].allocating;
        const CoreId core = CoreId::at(index);
        const auto stopped_here = [&](const Finding& finding) {
            return (finding.kind == FindingKind::Trap || finding.kind == FindingKind::Runaway) &&
                   !finding.sites.empty() && finding.sites.front().core == core.name();
        };
        if (site == nullptr || std::ranges::none_of(event.result.findings, stopped_here)) continue;

        std::vector<FindingSite> sites = {finding_site({core, isa::Pipe::S}, site, "finds no buffer")};
        const std::vector<Buffer>& all = cores_[index].buffers.all();
        for (const Buffer& buffer : all) {
            const auto is_spare = [&](const Buffer& other) { return other.queue == buffer.queue && !is_out(other); };
            if (std::ranges::none_of(all, is_spare)) sites.push_back(last_change(core, buffer));
        }
        if (sites.size() == 1) continue;
        findings_.add({"no buffer left", site}, 1, [&] {
            return Finding{FindingKind::QueueMisuse, Severity::Error,
                           "AllocTensor finds all the buffers of its queue in use; give each back with FreeTensor on "
                           "every path, or give the queue more",
                           1, sites};
        });
    }
}

}  // namespace davsim::model
