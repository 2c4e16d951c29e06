// Shares a vector function's cycles among its lines, and finds what limits it.
#include "model/vector/analysis/analysis.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "isa/vector/table/table.h"
#include "model/vector/analysis/improvements.h"

namespace davsim::model {
namespace {

using isa::VectorClass;
using Line = VectorAnalysis::Line;

// A resource is the limit if it is this busy, and a hindrance if this share of the cycles would go with it.
constexpr double kBusyShare = 0.7;
constexpr double kHindranceShare = 0.15;

// An instruction is charged the cycles by which it completes after all those before it.
std::vector<Line> lines_of(const TimedFunction& function) {
    const VectorCode code = function.compiled.code();
    std::vector<Line> lines;
    std::map<std::tuple<const isa::Site*, isa::VectorOp, isa::Type, isa::Type, bool>, size_t> places;
    const auto line_of = [&](uint32_t at) -> Line& {
        const isa::VectorInstruction& instruction = code[at];
        const bool spill = function.compiled.origin(at).added;
        const auto [place, is_new] = places.try_emplace(
            {function.site_of(at), instruction.op, instruction.type, instruction.source_type, spill}, lines.size());
        if (is_new) {
            const std::string mnemonic(isa::info(instruction.op).mnemonic);
            lines.push_back(
                {function.site_of(at), spill ? mnemonic + " (spill)" : isa::describe(instruction), 0, 0, 0});
        }
        return lines[place->second];
    };

    Cycles reached = function.settings.startup_cycles;
    for (uint32_t at = 0; at < code.size(); ++at) {
        const Schedule::Instruction& timed = function.schedule.instructions[at];
        Line& line = line_of(at);
        ++line.count;
        line.cycles += std::max(reached, timed.completion) - reached;
        line.conflict_cycles += timed.conflict_cycles;
        reached = std::max(reached, timed.completion);
    }
    for (const BankClash& clash : function.schedule.clashes) ++line_of(clash.waiter).conflict_cycles;
    // Loops are worth a line only where they cost something.
    for (const auto& [key, place] : places) {
        if (isa::info(std::get<isa::VectorOp>(key)).op_class == VectorClass::Marker && lines[place].cycles == 0)
            lines[place].count = 0;
    }
    std::erase_if(lines, [](const Line& line) { return line.count == 0; });
    return lines;
}

struct Cause {
    std::string name;
    double cycles;
};

// The work of a set of like ports or sub-units, some of which only the first can do.
struct Load {
    double all = 0;
    double first_only = 0;
    uint32_t longest_interval = 0;
    const isa::VectorInstruction* slowest = nullptr;

    void add(const isa::VectorInstruction& instruction, const InstructionTiming& timing) {
        all += timing.interval;
        if (timing.first_unit_only) first_only += timing.interval;
        if (timing.interval <= longest_interval) return;
        longest_interval = timing.interval;
        slowest = &instruction;
    }

    double cycles(uint32_t servers) const { return std::max(first_only, all / servers); }
};

// The resource that would take longest even if nothing ever waited.
Cause busiest_resource(VectorCode code, const VectorSettings& settings) {
    std::array<Load, kMostSubUnits> sub_units;
    Load loads, stores;
    double instructions = 0, computations = 0, slots = 0;
    for (const isa::VectorInstruction& instruction : code) {
        const isa::VectorOpInfo& info = isa::info(instruction.op);
        if (info.op_class == VectorClass::Marker || info.op_class == VectorClass::Barrier) continue;
        const InstructionTiming& timing = settings.instructions[settings.instructions.class_of(instruction)];
        ++instructions;
        if (info.op_class == VectorClass::Compute) {
            ++computations;
            sub_units[timing.sub_unit].add(instruction, timing);
        } else {
            (info.op_class == VectorClass::Load ? loads : stores).add(instruction, timing);
            slots += timing.interval * (info.second_result == isa::RegisterKind::Vector ? 2 : 1);
        }
    }
    std::vector<Cause> bounds{{"store port", stores.cycles(settings.ports.stores)},
                              {"load ports", loads.cycles(settings.ports.loads)},
                              {"UB bandwidth", slots / settings.ports.ub_slots}};
    for (const Load& load : sub_units) {
        if (load.slowest != nullptr)
            bounds.push_back({"unit of " + isa::describe(*load.slowest), load.cycles(settings.units.count)});
    }
    bounds.push_back({"issue rate", computations / settings.units.count});
    bounds.push_back({"dispatch", instructions / settings.dispatch.width});
    return *std::ranges::max_element(bounds, {}, &Cause::cycles);
}

// What the function would gain most by being rid of.
Cause worst_hindrance(const TimedFunction& function, const VectorAnalysis& analysis) {
    const VectorCode code = function.compiled.code();
    Cause worst{"", 0};
    const auto consider = [&](const char* name, Cycles without) {
        const double saved = static_cast<double>(function.schedule.cycles) - static_cast<double>(without);
        if (saved > worst.cycles) worst = {name, saved};
    };
    if (analysis.conflict_cycles > 0) consider("bank conflicts", cycles_of(code, function.settings, Banks::Ideal));
    for (const VectorAnalysis::Improvement& improvement : analysis.improvements) {
        if (improvement.kind == "register-spill") consider("register spills", improvement.cycles);
    }
    std::vector<uint32_t> kept;
    for (uint32_t at = 0; at < code.size(); ++at) {
        if (code[at].op != isa::VectorOp::MemBar || function.compiled.origin(at).added) kept.push_back(at);
    }
    if (kept.size() < code.size())
        consider("barriers", cycles_of(reordered(code, kept).instructions, function.settings));
    return worst;
}

std::string limit_of(const TimedFunction& function, const VectorAnalysis& analysis) {
    const Cycles overhead = function.settings.startup_cycles + function.settings.drain_cycles;
    if (function.schedule.cycles <= 2 * overhead) return "start-up";
    const auto cycles = static_cast<double>(function.schedule.cycles - overhead);
    const Cause hindrance = worst_hindrance(function, analysis);
    if (hindrance.cycles >= kHindranceShare * cycles) return hindrance.name;
    const Cause resource = busiest_resource(function.compiled.code(), function.settings);
    return resource.cycles >= kBusyShare * cycles ? resource.name : "dependencies";
}

}  // namespace

VectorAnalysis analyse_vector_function(std::span<const isa::VectorInstruction> recording,
                                       std::span<const isa::Site* const> sites, const VectorSettings& settings) {
    const CompiledFunction compiled(recording);
    const Schedule schedule = schedule_of(compiled.code(), settings);
    const TimedFunction function{recording, sites, settings, compiled, schedule};

    VectorAnalysis analysis;
    analysis.live_vectors = compiled.pressure().live.vectors;
    analysis.live_predicates = compiled.pressure().live.predicates;
    for (uint32_t at = 0; at < compiled.code().size(); ++at) {
        if (compiled.origin(at).added && compiled.code()[at].op != isa::VectorOp::MemBar) ++analysis.spills;
    }
    analysis.lines = lines_of(function);
    for (const Line& line : analysis.lines) analysis.conflict_cycles += line.conflict_cycles;
    analysis.improvements = improvements_of(function);
    analysis.limit = limit_of(function, analysis);
    return analysis;
}

}  // namespace davsim::model
