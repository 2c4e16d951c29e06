#include "model/vector/recording/fused_functions.h"

#include <algorithm>

#include "isa/vector/table/table.h"
#include "model/vector/compiler/compiled_function.h"
#include "model/vector/compiler/fusing.h"

namespace davsim::model {
namespace {

// Past it the steps are forgotten, which costs time and changes no result.
constexpr size_t kMostFusedInstructions = 1 << 20;
// A guess at where the vendor's compiler runs out of registers for the arguments.
constexpr uint32_t kMostFunctionsInALoop = 16;

uint64_t count_of(VectorCode code, std::initializer_list<isa::VectorClass> classes) {
    return std::ranges::count_if(code, [&](const isa::VectorInstruction& instruction) {
        return std::ranges::count(classes, isa::info(instruction.op).op_class) > 0;
    });
}

uint64_t excess(uint64_t amount, uint64_t over) { return amount - std::min(amount, over); }

}  // namespace

struct FusedFunctions::FusedLoop {
    std::vector<isa::VectorInstruction> code;
    isa::Footprint reach;
    Cycles cycles;  // as a function of its own
    uint32_t functions;
};

VectorShare FusedFunctions::append(Tail& tail, const std::shared_ptr<const VectorFunction>& next) {
    if (known_instructions_ > kMostFusedInstructions) {
        known_.clear();
        known_instructions_ = 0;
    }
    const void* end = tail.loop ? static_cast<const void*>(tail.loop.get()) : tail.function.get();
    auto step = known_.find({end, next.get()});
    if (step == known_.end()) {
        step = known_.emplace(std::pair(end, next.get()), join(tail, next)).first;
        const auto& loop = step->second.after.loop;
        known_instructions_ += next->program.instructions().size() + (loop ? loop->code.size() : 0);
    }
    tail = step->second.after;
    return step->second.share;
}

FusedFunctions::Step FusedFunctions::join(const Tail& tail, const std::shared_ptr<const VectorFunction>& next) const {
    const VectorCode first = tail.loop ? VectorCode(tail.loop->code) : tail.function->program.instructions();
    const VectorCode second = next->program.instructions();
    const isa::Footprint& reach = tail.loop ? tail.loop->reach : tail.function->reach;
    const Cycles before = tail.loop ? tail.loop->cycles : tail.function->cycles;
    const uint32_t functions = tail.loop ? tail.loop->functions : 1;

    Step step{tail, {next}, VectorShare::of(*next)};
    if (!may_fuse(first) || !may_fuse(second)) return step;
    // A call takes at least one cycle, so that the pipe sees it.
    const auto added = [&](Cycles together) { return std::max<Cycles>(1, excess(together, before)); };

    auto code = functions < kMostFunctionsInALoop ? with_loops_fused(first, second) : std::nullopt;
    if (code) {
        const CompiledFunction compiled(*code, CompiledFunction::Registers::Unlimited);
        const Cycles cycles = added(schedules_.cycles_of_compiled(compiled.code()));
        // The vendor's cost model declines a fusion that spills, or that gains nothing.
        if (!compiled.pressure().spills() && cycles < next->cycles) {
            using enum isa::VectorClass;
            step.share = {Fusion::Loops, cycles,
                          excess(count_of(*code, {Compute, Load, Store}), count_of(first, {Compute, Load, Store})),
                          excess(count_of(*code, {Load, Store}), count_of(first, {Load, Store}))};
            FusedLoop loop{std::move(*code), reach, before + cycles, functions + 1};
            loop.reach.reads.insert(loop.reach.reads.end(), next->reach.reads.begin(), next->reach.reads.end());
            loop.reach.writes.insert(loop.reach.writes.end(), next->reach.writes.begin(), next->reach.writes.end());
            step.after.loop = std::make_shared<const FusedLoop>(std::move(loop));
            return step;
        }
    }

    // The vendor calls its synchronisation between them conservative, and on silicon it costs about a drain.
    const std::optional<isa::Barrier> barrier = barrier_between(reach, next->reach);
    const Cycles cycles = added(schedules_.cycles_of_recording(in_sequence(first, barrier, second))) +
                          (barrier ? schedules_.settings().drain_cycles : 0);
    if (cycles < next->cycles) {
        step.share.fusion = Fusion::Functions;
        step.share.cycles = cycles;
    }
    return step;
}

}  // namespace davsim::model
