#include "model/findings.h"

#include <systemc>
#include <utility>

namespace davsim::model {
namespace {

std::string_view name_of(isa::FaultKind kind) {
    switch (kind) {
        case isa::FaultKind::OutOfBounds: return "out-of-bounds";
        case isa::FaultKind::Misaligned: return "misaligned";
        case isa::FaultKind::IllegalInstruction: return "illegal-instruction";
        case isa::FaultKind::Unsupported: return "unsupported";
        case isa::FaultKind::FlagMisuse: return "flag-misuse";
        case isa::FaultKind::Deadlock: return "deadlock";
        case isa::FaultKind::Runaway: return "runaway";
        case isa::FaultKind::Trap: return "trap";
    }
    return {};
}

}  // namespace

Frames frames_of(const isa::Site* site) {
    Frames frames;
    for (; site != nullptr; site = site->caller) frames.push_back({site->file, site->line, site->function});
    return frames;
}

std::string place_of(const isa::Site* site) {
    std::string place;
    for (; site != nullptr; site = site->caller) place += fmt::format("{}:{}\n", site->file, site->line);
    return place;
}

FindingSite finding_site(Lane lane, const isa::Site* site, std::string note) {
    return {lane.core.name(), std::string(name_of(lane.pipe)), frames_of(site), std::move(note)};
}

Finding finding_of(const isa::Fault& fault, std::vector<FindingSite> sites) {
    return {std::string(name_of(fault.kind)), Severity::Error, fault.what(), 1, std::move(sites), true};
}

void Findings::add(const Key& key, uint64_t count, const std::function<Finding()>& describe) {
    const auto [entry, is_new_key] = by_key_.try_emplace(key);
    if (is_new_key) {
        const std::string place = fmt::format("{}\n{}\n{}", key.rule, place_of(key.first), place_of(key.second));
        entry->second = by_place_.try_emplace(place, findings_.size()).first->second;
        if (entry->second == findings_.size()) findings_.emplace_back(describe()).count = 0;
    }
    findings_[entry->second].count += count;
}

// A read that races often finds nothing written yet.
std::vector<Finding> Findings::all() const {
    std::vector<Finding> causes, symptoms;
    for (const Finding& finding : findings_)
        (finding.fatal || finding.kind == "uninitialized" ? symptoms : causes).push_back(finding);
    causes.insert(causes.end(), symptoms.begin(), symptoms.end());
    return causes;
}

void Findings::stop(const isa::Fault& fault, FindingSite site) {
    if (!std::exchange(stopped_, true)) findings_.push_back(finding_of(fault, {std::move(site)}));
    sc_core::sc_pause();
}

}  // namespace davsim::model
