#include "model/base/results/finding.h"

#include <new>
#include <utility>

namespace davsim::model {
namespace {

FindingKind kind_of(isa::FaultKind fault) {
    switch (fault) {
        case isa::FaultKind::OutOfBounds: return FindingKind::OutOfBounds;
        case isa::FaultKind::Misaligned: return FindingKind::Misaligned;
        case isa::FaultKind::IllegalInstruction: return FindingKind::IllegalInstruction;
        case isa::FaultKind::Unsupported: return FindingKind::Unsupported;
        case isa::FaultKind::FlagMisuse: return FindingKind::FlagMisuse;
        case isa::FaultKind::Deadlock: return FindingKind::Deadlock;
        case isa::FaultKind::Runaway: return FindingKind::Runaway;
        case isa::FaultKind::Trap: return FindingKind::Trap;
    }
    return FindingKind::InternalError;
}

}  // namespace

std::string_view name_of(FindingKind kind) {
    switch (kind) {
        case FindingKind::OutOfBounds: return "out-of-bounds";
        case FindingKind::Misaligned: return "misaligned";
        case FindingKind::IllegalInstruction: return "illegal-instruction";
        case FindingKind::Unsupported: return "unsupported";
        case FindingKind::FlagMisuse: return "flag-misuse";
        case FindingKind::Deadlock: return "deadlock";
        case FindingKind::Runaway: return "runaway";
        case FindingKind::Trap: return "trap";
        case FindingKind::Race: return "race";
        case FindingKind::Uninitialized: return "uninitialized";
        case FindingKind::QueueMisuse: return "queue-misuse";
        case FindingKind::Overflow: return "overflow";
        case FindingKind::StaleState: return "stale-state";
        case FindingKind::IgnoredArgument: return "ignored-argument";
        case FindingKind::HostAccess: return "host-access";
        case FindingKind::InvalidLaunch: return "invalid-launch";
        case FindingKind::FailedCall: return "failed-call";
        case FindingKind::OutOfMemory: return "out-of-memory";
        case FindingKind::InternalError: return "internal-error";
    }
    return {};
}

std::string_view name_of(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

FindingSite finding_site(PipeId pipe, const isa::Site* site, std::string note) {
    return {pipe.core.name(), std::string(name_of(pipe.pipe)), frames_of(site), std::move(note)};
}

Finding finding_of(const std::exception& failure, std::vector<FindingSite> sites) {
    Finding finding{FindingKind::InternalError, Severity::Error, failure.what(), 1, std::move(sites), true};
    if (const auto* fault = dynamic_cast<const isa::Fault*>(&failure)) {
        finding.kind = kind_of(fault->kind);
    } else if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) {
        finding.kind = FindingKind::OutOfMemory;
        finding.message =
            "the host has run out of memory, so the run is incomplete; give davsim more memory, use smaller data, or "
            "run fewer jobs at once; --no-profile and --checks off need less";
    } else {
        finding.message.insert(0, "davsim itself failed: ");
    }
    return finding;
}

}  // namespace davsim::model
