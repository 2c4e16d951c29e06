#include "model/chip.h"

#include <algorithm>

namespace davsim::model {

Chip::Chip(const sc_core::sc_module_name& name, const Settings& settings, GlobalMemory& gm, Blocks& blocks)
    : sc_module(name),
      blocks_(blocks),
      gm_("gm", gm, settings.gm_bytes_per_cycle),
      cross_core_("cross_core", settings, findings_),
      vector_functions_(settings.vector),
      context_{settings, gm_, cross_core_, vector_functions_, findings_} {
    const Launch& launch = blocks.launch;
    for (uint32_t cluster = 0; cluster < settings.clusters && blocks.taken < launch.blocks; ++cluster) {
        memories_.emplace_back(settings);
        if (launch.cube_program) {
            std::vector<CoreId> members = {CoreId::cube(cluster)};
            for (uint32_t sub = 0; sub < launch.vectors_per_block; ++sub)
                members.push_back(CoreId::vector(cluster, sub));
            add_team(members);
            continue;
        }
        for (uint32_t sub = 0; sub < kVectorsPerCluster && blocks.taken < launch.blocks; ++sub) {
            add_team({CoreId::vector(cluster, sub)});
        }
    }
}

void Chip::add_team(const std::vector<CoreId>& members) {
    Team& team = teams_.emplace_back(blocks_, members.size());
    for (const CoreId id : members) {
        cores_.emplace_back(fmt::format("core{}", id.index()).c_str(), context_, id, memories_.back(), team);
    }
}

LaunchResult Chip::result() const {
    LaunchResult result;
    result.kernel = blocks_.launch.kernel;
    result.blocks = blocks_.launch.blocks;
    for (const Core& core : cores_) {
        result.cores.push_back(core.result());
        result.cycles = std::max(result.cycles, result.cores.back().cycles);
    }
    result.time_us = static_cast<double>(result.cycles) / context_.settings.clock_mhz;
    result.vector_functions = vector_functions_.results();
    result.findings = findings_.all();
    if (!findings_.stopped()) {
        if (const std::optional<Finding> finding = deadlock()) result.findings.push_back(*finding);
    }
    return result;
}

// With no event left, a core that has not finished never will. The first such core stands for them all.
std::optional<Finding> Chip::deadlock() const {
    const auto first = std::ranges::find_if(cores_, &Core::in_block);
    if (first == cores_.end()) return std::nullopt;
    std::vector<FindingSite> sites = first->blockages();
    const isa::Fault fault(isa::FaultKind::Deadlock,
                           fmt::format("a wait can never end: {} {}", sites.front().pipe, sites.front().note));
    Finding finding = finding_of(fault, std::move(sites));
    finding.count = std::ranges::count_if(cores_, &Core::in_block);
    return finding;
}

}  // namespace davsim::model
