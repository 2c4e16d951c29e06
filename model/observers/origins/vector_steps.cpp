// Follows lanes back through a vector function.
#include "model/observers/origins/wanted_lanes.h"

namespace davsim::model::origins {
namespace {

using isa::Port;

bool may_matter(const Execution& execution) {
    const isa::VectorInstruction& instruction = execution.instruction;
    const VectorRun& run = execution.run;
    // A mask of all lanes decides nothing.
    if (instruction.op == isa::VectorOp::Pset && isa::Pattern{instruction.variant} == isa::Pattern::All) return false;
    if (run.wanted.contains(execution.value_of(Port::Result)) ||
        run.wanted.contains(execution.value_of(Port::SecondResult)))
        return true;
    if (execution.row.op_class != isa::VectorClass::Store) return false;
    const isa::VectorFootprint runs = isa::footprint(instruction);
    return runs.count == 0 || run.ub_wants.any_in(runs.address, runs.address + runs.extent());
}

class VectorStep {
public:
    VectorStep(Walk& walk, size_t effect, const Execution& execution)
        : walk_(walk), effect_(effect), execution_(execution), run_(execution.run), lanes_(execution) {}

    // False if no wanted lane passes through it.
    bool take() {
        const std::span results = lanes_.results();
        if (results.empty()) return false;
        // Among many lanes, one that is off says most.
        const auto off = std::ranges::find_if(results, [&](const Lane& lane) { return is_off(lane); });
        const bool is_routine =
            execution_.row.family == isa::VectorFamily::Predicates
                ? off == results.end()
                : results.front().port != Port::Ub && execution_.row.first_result == isa::RegisterKind::Align;
        const std::string detail = describe(execution_, lanes_, off != results.end() ? *off : results.front());
        const Steps::Id step =
            walk_.steps.add(walk_.history.effects()[effect_], run_.call.function->sites[execution_.index],
                            isa::describe(execution_.instruction), detail + and_more(results.size()), is_routine);
        if (!execution_.moves()) note_odd_results(step);
        settle_results();
        want_sources(step);
        return true;
    }

private:
    using Lane = WantedLanes::Lane;

    bool is_off(const Lane& result) const {
        if (result.port == Port::Ub) return !lanes_.written().contains(result.offset) && lanes_.is_masked_off(result);
        return execution_.is_predicate(result.port) && !execution_.is_on(result.port, result.offset);
    }

    void note_odd_results(Steps::Id step) {
        for (const Lane& lane : lanes_.results()) {
            const Element result = execution_.element_in(lane.port, lane.offset, lane.type);
            if (result.is_finite()) continue;
            std::vector<Element> operands = {execution_.scalar};
            for (const Port port : {Port::A, Port::B, Port::C})
                std::ranges::copy(lanes_.operands_of(lane, port), std::back_inserter(operands));
            // With no data it is meant, as where a maximum starts from -inf.
            if (operands.size() == 1) operands.push_back(result);
            if (walk_.steps.note_odd_result(step, describe(execution_, lanes_, lane), result, operands)) return;
        }
    }

    void settle_results() {
        for (const Port port : {Port::Result, Port::SecondResult}) run_.wanted.erase(execution_.value_of(port));
        for (const uint32_t address : lanes_.written()) run_.ub_wants.erase(address, address + 1);
        const auto pass_over = [](uint64_t, uint64_t, std::optional<Want>& want) {
            if (want) want->passed_over = true;
        };
        for (const WantedLanes::Link& link : lanes_.links()) {
            if (link.to_port == Port::Ub && !lanes_.written().contains(link.to))
                run_.ub_wants.update(link.to, link.to + link.to_bytes, pass_over);
        }
    }

    void want_sources(Steps::Id step) {
        for (const WantedLanes::Link& link : lanes_.links()) {
            if (link.from_port == Port::Nothing) continue;
            if (link.from_port == Port::Ub) {
                run_.ub_wants.assign(link.from, link.from + link.from_bytes, Want{link.type, step, effect_});
            } else if (const isa::Value value = execution_.value_of(link.from_port); value == isa::kUnwritten) {
                walk_.steps.alert(step, "it reads a register that nothing has written");
            } else {
                VectorRun::WantedBytes& wanted = run_.wanted[value];
                wanted.type = link.type;
                for (uint32_t byte = 0; byte < link.from_bytes; ++byte) wanted.bytes.set(link.from + byte);
            }
        }
    }

    Walk& walk_;
    size_t effect_;
    const Execution& execution_;
    VectorRun& run_;
    const WantedLanes lanes_;
};

}  // namespace

void step_back(Walk& walk, size_t index, const VectorEffect& call) {
    walk.replay.take_back();
    const CoreId core = walk.history.effects()[index].pipe.core;
    Wants& wants = walk.wants_in(core, {isa::Space::UB});
    const auto is_wanted = [&](const isa::Region& region) {
        return wants.any_in(region.address, region.address + region.extent());
    };
    if (std::ranges::none_of(call.function->reach.writes, is_wanted)) return;

    VectorRun run(call, walk.replay.ub_of(core), wants);
    std::set<std::pair<const isa::Site*, uint64_t>> scalars;
    for (uint32_t at = run.squeezes.size(); at-- > 0;) {
        const Execution execution{run, at};
        if (!may_matter(execution) || !VectorStep(walk, index, execution).take()) continue;
        const isa::Site* site = call.function->sites[at];
        if (scalars.emplace(site, execution.scalar.code).second)
            walk.want(walk.history.scalar_inputs().of_operand(call.loads, site, execution.instruction),
                      execution.scalar.type);
    }
}

}  // namespace davsim::model::origins
