#include "model/chip.h"

#include <algorithm>

namespace davsim::model {

Chip::Chip(const sc_core::sc_module_name& name, const Settings& settings, GlobalMemory& gm, Blocks& blocks)
    : sc_module(name),
      blocks_(blocks),
      checkers_(settings, gm, blocks.launch, findings_),
      profiler_(blocks.launch.profiles ? std::make_unique<Profiler>(settings, blocks.launch) : nullptr),
      gm_("gm", gm, settings.gm),
      cross_core_("cross_core", settings, findings_),
      vector_functions_(settings.vector, settings.skip != Skip::Timing),
      context_{settings, blocks.launch, gm_,       cross_core_,    vector_functions_,
               data_,    findings_,     checkers_, profiler_.get()},
      data_(settings.second_thread) {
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

LaunchResult Chip::result() {
    data_.catch_up();
    LaunchResult result;
    result.kernel = blocks_.launch.kernel;
    result.blocks = blocks_.launch.blocks;
    for (const Core& core : cores_) {
        result.cores.push_back(core.result());
        result.cycles = std::max(result.cycles, result.cores.back().cycles);
    }
    result.time_us = static_cast<double>(result.cycles) / context_.settings.clock_mhz;
    result.hbm_bytes = gm_.hbm_bytes();
    result.vector_functions = vector_functions_.results();

    // With no event left, a core that has not finished never will.
    std::vector<Blockage> blockages;
    if (!findings_.stopped()) {
        for (const Core& core : cores_) core.add_blockages(blockages);
        if (blockages.empty()) std::ranges::for_each(cores_, &Core::check_counts_left);
    }
    result.findings = findings_.all();
    if (!blockages.empty()) result.findings.push_back(describe_deadlock(blockages));
    result.races = checkers_.races();
    if (profiler_ && std::ranges::none_of(result.findings, &Finding::fatal))
        result.profile = profiler_->profile(result);
    return result;
}

}  // namespace davsim::model
