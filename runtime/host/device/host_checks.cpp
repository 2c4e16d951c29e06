#include "runtime/host/device/host_checks.h"

#include <fmt/core.h>

#include "model/observers/checks/hosts/gm_uses.h"
#include "runtime/host/journal/publish.h"
#include "runtime/host/process/call_stack.h"

namespace davsim::host {

using model::FindingKind;
using model::StreamWork;

std::function<model::Frames()> host_lines() {
    return [stack = CallStack()] { return stack.frames(); };
}

void HostChecks::allocated(const model::HostBuffer& buffer) {
    if (checks_.uninitialized) outputs_.allocated(buffer);
}

void HostChecks::frees(std::string_view call, const model::HostBuffer& buffer) {
    outputs_.freed(buffer);
    StreamWork what{StreamWork::Kind::Free, std::string(call), host_lines()};
    what.uses.push_back({buffer, model::AccessKind::Write});
    what.uses.back().bytes.add({{}, buffer.address, buffer.bytes});
    const Work work = submit(model::kHostStream, std::move(what));
    start(work);
    finish(work);
    order_.forget(buffer);
}

HostChecks::Work HostChecks::submit(model::StreamId stream, StreamWork what) {
    Work work = order_.submit(stream, std::move(what));
    if (stream == model::kHostStream || !checks_.host_access) return work;
    for (const model::BufferUse& use : work->uses) {
        if (use.buffer.pinned) pinned_.guard(work, use);
    }
    return work;
}

void HostChecks::finish(const Work& work) {
    for (model::Finding& finding : order_.finish(work)) {
        if (finding.kind == FindingKind::Race ? checks_.race : checks_.host_access) report(std::move(finding));
    }
    if (std::optional<model::Finding> finding = outputs_.follow(work)) report(std::move(*finding));
}

std::unique_ptr<model::Observer> HostChecks::watch(const Work& launch) {
    if (keeps_launch_) last_launch_ = launch;
    if (!keeps_launch_ && !checks_.race && !checks_.host_access && !checks_.uninitialized) return nullptr;
    return std::make_unique<model::GmUses>(gm_, *launch, order_.ticks());
}

void HostChecks::begin_program() {
    outputs_ = {};
    first_findings_.clear();
    keeps_launch_ = true;
    last_launch_ = nullptr;
}

void HostChecks::host_waited(const model::StreamClock& clock) {
    pinned_.lift([&](const PinnedMemory::Guard& guard) { return clock.covers(guard.copy->id); });
    order_.learn(model::kHostStream, clock);
}

void HostChecks::host_waited_for_all() { host_waited(order_.clock_of_all()); }

bool HostChecks::denied(model::AddressRange range) {
    const auto here = [] { return model::host_site(CallStack().frames(), "the access"); };
    if (const std::optional<PinnedMemory::Guard> guard = pinned_.protector_of(range)) {
        report_trespass(*guard, here());
        pinned_.lift([&](const PinnedMemory::Guard& each) { return each.copy == guard->copy; });
        return true;
    }
    const model::GlobalMemory::Allocation* allocation = gm_.find(range.begin);
    if (allocation == nullptr || !gm_.expose(range.begin)) return false;
    report({FindingKind::HostAccess,
            model::Severity::Error,
            fmt::format("host code goes through a device pointer, to offset {} of a GM allocation of {} bytes, which "
                        "a card does not allow; copy the data with aclrtMemcpy",
                        static_cast<int64_t>(range.begin - allocation->address), allocation->requested),
            1,
            {here()}});
    return true;
}

void HostChecks::changed(const PinnedMemory::Guard& guard) { report_trespass(guard, std::nullopt); }

void HostChecks::report_trespass(const PinnedMemory::Guard& guard, std::optional<model::FindingSite> site) {
    const model::BufferUse& use = *guard.use;
    model::Finding finding{
        FindingKind::HostAccess,
        model::Severity::Error,
        fmt::format("{} {} {}, and host code {} them while the copy may still be queued or running; call "
                    "aclrtSynchronizeStream first",
                    guard.copy->name, verb_of(use.kind), use.buffer.describe(use.bytes.hull()),
                    site && use.writes() ? "uses" : "changes"),
        1,
        {}};
    add_sites(finding, *guard.copy, use);
    if (site) finding.sites.push_back(std::move(*site));
    report(std::move(finding));
}

// A loop repeats its mistake at other offsets, and that is one finding.
void HostChecks::report(model::Finding finding) {
    std::string key(name_of(finding.kind));
    for (const model::FindingSite& site : finding.sites) {
        key += '\n' + site.note;
        for (const model::Frame& frame : site.frames) key += fmt::format("\n{}:{}", frame.file, frame.line);
    }
    const auto [first, is_new] = first_findings_.try_emplace(std::move(key));
    if (is_new) first->second = std::move(finding);
    publish(first->second, suppressions_);
}

}  // namespace davsim::host
