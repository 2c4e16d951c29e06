#include "model/observers/profile/workload.h"

#include "model/base/chip/paths.h"
#include "model/base/settings/path_timing.h"

namespace davsim::model {

void Workload::add(uint32_t instruction, const Command& command, bool near_mapped_ub) {
    if (const auto* call = std::get_if<VectorCall>(&command.action)) {
        const VectorFunction& function = *call->function;
        vector_.operations += function.arithmetic.operations;
        vector_.cycles += static_cast<double>(function.arithmetic.instructions) / settings_.vector.units.count;
        if (!near_mapped_ub) return;
        if (const VectorAccesses* accesses = accesses_.of(function)) {
            for (const VectorAccesses::Run& run : accesses->writes) claim_ub(instruction, run.address, run.bytes);
        } else {
            for (const isa::Region& region : function.reach.writes) claim_ub(instruction, region.address, region.bytes);
        }
        return;
    }

    const isa::Operation& operation = *command.operation();
    const isa::Work& work = operation.work;
    if (work.path == isa::Path::Mmad) {
        cube_.operations += uint64_t{2} * work.m * work.n * work.k;
        cube_.cycles += static_cast<double>(work.m) * work.n * work.k / settings_.cube.side / settings_.cube.side /
                        mmad_depth(work, settings_.cube);
    } else if (info(work.path).reaches_gm) {
        Demand& demand = info(work.path).pipe == isa::Pipe::MTE2 ? gm_reads_ : gm_writes_;
        demand.operations += work.bytes;
        demand.cycles += static_cast<double>(work.bytes) / settings_.path(work.path).bytes_per_cycle;
    }
    for (const isa::Region& region : operation.footprint.writes) {
        if (near_mapped_ub && region.memory == isa::Memory{isa::Space::UB})
            claim_ub(instruction, region.address, region.extent());
    }
}

// No path of the core limits what threads move, so their bytes need no cycles here.
void Workload::add_threads(uint32_t instruction, uint64_t gm_bytes, std::span<const ThreadReach> reaches,
                           bool near_mapped_ub) {
    gm_reads_.operations += gm_bytes;
    for (const ThreadReach& reach : reaches) {
        if (near_mapped_ub && reach.space == isa::Space::UB && reach.kind != AccessKind::Read)
            claim_ub(instruction, reach.begin, reach.end - reach.begin);
    }
}

void Workload::claim_ub(uint32_t instruction, uint64_t address, uint64_t bytes) {
    const uint64_t end = address + bytes;
    if (end > settings_.memory_bytes.at(isa::Space::UB)) return;  // its reach is not known, or it is about to fault
    // Whole blocks, so that rows with ragged ends make one range.
    ub_writers_.update(address / isa::kBlockBytes * isa::kBlockBytes,
                       (end + isa::kBlockBytes - 1) / isa::kBlockBytes * isa::kBlockBytes,
                       [&](uint64_t, uint64_t, uint32_t& writer) { writer = writer == 0 ? instruction + 1 : writer; });
}

Roofline Workload::roofline(uint32_t cube_cores, uint32_t vector_cores, uint64_t hbm_bytes) const {
    Roofline roofline;
    roofline.gm_bytes = gm_reads_.operations + gm_writes_.operations;
    // Reads and writes have paths of their own, and the slower one sets the pace.
    const double cycles = std::max(gm_reads_.cycles, gm_writes_.cycles) / std::max(1U, cube_cores + vector_cores);
    // What L2 serves does not count against HBM.
    const double hbm_share =
        static_cast<double>(std::max<uint64_t>(1, hbm_bytes)) / std::max<uint64_t>(1, roofline.gm_bytes);
    roofline.gm_peak_per_cycle =
        std::min(settings_.gm.l2_bytes_per_cycle, settings_.gm.hbm_bytes_per_cycle / std::min(1.0, hbm_share));
    if (cycles > 0) roofline.gm_peak_per_cycle = std::min(roofline.gm_peak_per_cycle, roofline.gm_bytes / cycles);

    const auto add_unit = [&](const char* name, const Demand& demand, uint32_t cores) {
        if (demand.operations > 0)
            roofline.units.push_back({name, demand.operations, demand.operations / demand.cycles * cores});
    };
    add_unit("cube", cube_, cube_cores);
    add_unit("vector", vector_, vector_cores);
    return roofline;
}

std::vector<UbRange> Workload::ub() const {
    std::vector<UbRange> ranges;
    ub_writers_.for_each(0, UINT64_MAX, [&](uint64_t begin, uint64_t end, uint32_t writer) {
        ranges.push_back({begin, end - begin, writer - 1});
    });
    return ranges;
}

}  // namespace davsim::model
