#include "model/simulate.h"

#include <algorithm>
#include <memory>

#include "isa/float_environment.h"
#include "model/vector_core.h"

namespace davsim::model {
namespace {

// SystemC elaborates once for each context, so each launch gets a context of its own. IEEE 1666 does not offer this;
// the reference implementation does.
class FreshContext {
public:
    FreshContext() : outer_(sc_core::sc_curr_simcontext), outer_default_(sc_core::sc_default_global_context) {
        sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = own_ = new sc_core::sc_simcontext;
    }
    FreshContext(const FreshContext&) = delete;
    FreshContext& operator=(const FreshContext&) = delete;
    ~FreshContext() {
        delete own_;
        sc_core::sc_curr_simcontext = outer_;
        sc_core::sc_default_global_context = outer_default_;
    }

private:
    sc_core::sc_simcontext* outer_;
    sc_core::sc_simcontext* outer_default_;
    sc_core::sc_simcontext* own_;
};

// Only the cores that the launch needs are built.
class Chip : public sc_core::sc_module {
public:
    Chip(const sc_core::sc_module_name& name, const Settings& settings, GlobalMemory& gm, Blocks& blocks)
        : sc_module(name),
          gm_("gm", gm, settings.gm_bytes_per_cycle),
          vector_functions_(settings.vector),
          context_{settings, gm_, vector_functions_, std::nullopt} {
        blocks.taken = std::min(blocks.count, settings.vector_cores);
        for (uint32_t index = 0; index < blocks.taken; ++index) {
            cores_.push_back(
                std::make_unique<VectorCore>(fmt::format("aiv{}", index).c_str(), context_, index, blocks));
        }
    }

    void report(LaunchResult& result) const {
        for (const auto& core : cores_) {
            result.cores.push_back(core->result());
            result.cycles = std::max(result.cycles, result.cores.back().cycles);
        }
        result.time_us = static_cast<double>(result.cycles) / context_.settings.clock_mhz;
        result.vector_functions = vector_functions_.results();
        if (const std::optional<Finding> finding = context_.fault ? context_.fault : deadlock())
            result.findings.push_back(*finding);
    }

private:
    // With no event left, a core that has not finished never will. The first such core stands for them all.
    std::optional<Finding> deadlock() const {
        const auto stuck = [](const auto& core) { return !core->finished(); };
        const auto first = std::ranges::find_if(cores_, stuck);
        if (first == cores_.end()) return std::nullopt;
        std::vector<FindingSite> sites = (*first)->blockages();
        const isa::Fault fault(isa::FaultKind::Deadlock,
                               fmt::format("a wait can never end: {} {}", sites.front().pipe, sites.front().note));
        Finding finding = finding_of(fault, std::move(sites));
        finding.count = std::ranges::count_if(cores_, stuck);
        return finding;
    }

    GmPort gm_;
    VectorFunctions vector_functions_;
    ChipContext context_;
    std::vector<std::unique_ptr<VectorCore>> cores_;
};

}  // namespace

LaunchResult simulate(const Settings& settings, GlobalMemory& gm, const Launch& launch) {
    const isa::DefaultFloatEnvironment floating_point;
    const FreshContext context;
    Blocks blocks{launch.program, launch.blocks, __builtin_frame_address(0)};
    Chip chip("chip", settings, gm, blocks);
    sc_core::sc_start();

    LaunchResult result;
    result.kernel = launch.kernel;
    result.blocks = launch.blocks;
    chip.report(result);
    return result;
}

}  // namespace davsim::model
