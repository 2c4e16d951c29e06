// Makes scalar code tell the model how much work it does, and what its loops are doing.
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "tools/cc/pass/interceptors.h"
#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

constexpr uint32_t kHardwareLoops = 4;

// What would be an instruction on any scalar unit, and not just a name for a register or a place.
bool is_work(const Instruction& instruction) {
    if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction)) return !intrinsic->isAssumeLikeIntrinsic();
    if (const auto* branch = dyn_cast<BranchInst>(&instruction)) return branch->isConditional();
    if (const auto* offset = dyn_cast<GetElementPtrInst>(&instruction)) return !offset->hasAllConstantIndices();
    return !llvm::isa<PHINode, AllocaInst, FreezeInst, ExtractValueInst, InsertValueInst, ReturnInst, UnreachableInst,
                      TruncInst, ZExtInst, SExtInst, BitCastInst, PtrToIntInst, IntToPtrInst, AddrSpaceCastInst>(
               instruction) &&
           !is_runtime_call(instruction);
}

// A division is many steps, unless the compiler can make it a multiplication. The count is fitted to a float's, in
// the vendor's histogram sample, and taken to hold for integers.
uint64_t operations_in(const Instruction& instruction) {
    constexpr uint64_t kDivision = 20;
    const bool divides = instruction.getOpcode() == Instruction::FDiv ||
                         (instruction.isIntDivRem() && !llvm::isa<Constant>(instruction.getOperand(1)));
    if (divides) return kDivision;
    return is_work(instruction) ? 1 : 0;
}

void add_scalar_ops(Instruction& before, uint64_t count) {
    IRBuilder<> builder(&before);
    Value* total = before.getModule()->getOrInsertGlobal("davsim_scalar_ops", builder.getInt64Ty());
    builder.CreateStore(builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), total), builder.getInt64(count)),
                        total);
}

bool calls(const Loop& loop, StringRef name) {
    return any_of(loop.blocks(), [&](const BasicBlock* block) {
        return any_of(*block, [&](const Instruction& instruction) { return is_runtime_call(instruction, name); });
    });
}

// The optimiser leaves some invariant arithmetic inside a loop.
bool varies(const Value* value, const Loop& loop) {
    if (loop.isLoopInvariant(value)) return false;
    if (!llvm::isa<BinaryOperator, CastInst, CmpInst, MinMaxIntrinsic>(value)) return true;
    return any_of(cast<User>(value)->operands(), [&](const Use& operand) { return varies(operand, loop); });
}

bool runs_at_most_once(const Loop& loop, ScalarEvolution& evolution) {
    const auto* repeats = dyn_cast<SCEVConstant>(evolution.getConstantMaxBackedgeTakenCount(&loop));
    // A loop that tests at its top goes back there once more than its body repeats.
    return repeats != nullptr && repeats->getAPInt().ule(loop.isLoopExiting(loop.getLoopLatch()) ? 0 : 1);
}

// A bare `#pragma unroll` asks for the loop to vanish, and `#pragma unroll 1` for it to stay.
bool stays_a_vector_loop(const Loop& loop, ScalarEvolution& evolution) {
    const auto asks = [&](const char* attribute) { return getBooleanLoopAttribute(&loop, attribute); };
    return loop.getLoopLatch() != nullptr && calls(loop, "davsim_vector") && !calls(loop, "davsim_vector_begin") &&
           !asks("llvm.loop.unroll.enable") && !asks("llvm.loop.unroll.full") &&
           (asks("llvm.loop.unroll.disable") || !runs_at_most_once(loop, evolution));
}

// A hardware loop cannot choose between two paths or two scalars. A choice that every iteration makes alike is made
// before the loop.
bool makes_choices(const Loop& loop, const LoopInfo& loops) {
    return any_of(loop.blocks(), [&](const BasicBlock* block) {
        if (loops.getLoopFor(block) != &loop) return false;
        return any_of(*block, [&](const Instruction& instruction) {
            const auto* branch = dyn_cast<BranchInst>(&instruction);
            const bool chooses = branch != nullptr ? branch->isConditional() && !loop.isLoopExiting(block)
                                                   : llvm::isa<SelectInst, SwitchInst>(instruction);
            return chooses && varies(instruction.getOperand(0), loop);
        });
    });
}

struct LoopParts {
    BasicBlock* preheader;
    BasicBlock* header;
    Instruction* back_edge;
    DebugLoc location;
    std::optional<uint32_t> vector_depth;
    uint32_t unroll;
};

LoopParts parts_of(const Loop& loop, const LoopInfo& loops, ScalarEvolution& evolution) {
    LoopParts parts{loop.getLoopPreheader(),
                    loop.getHeader(),
                    loop.getLoopLatch()->getTerminator(),
                    loop.getStartLoc(),
                    std::nullopt,
                    static_cast<uint32_t>(getIntLoopAttribute(&loop, "llvm.loop.unroll.count", 1))};
    if (stays_a_vector_loop(loop, evolution)) {
        parts.vector_depth = 0;
        for (const Loop* outer = loop.getParentLoop(); outer != nullptr; outer = outer->getParentLoop()) {
            *parts.vector_depth += stays_a_vector_loop(*outer, evolution) ? 1 : 0;
        }
        if (*parts.vector_depth >= kHardwareLoops || makes_choices(loop, loops))
            *parts.vector_depth += isa::kSoftwareLoop;
    }
    return parts;
}

void mark_vector_loop(const LoopParts& loop, Instruction* before, isa::VectorOp marker) {
    IRBuilder<> builder(before);
    builder.SetCurrentDebugLocation(loop.location);
    call_runtime(builder, "davsim_vector_loop",
                 {builder.getInt32(static_cast<uint32_t>(marker)), builder.getInt32(*loop.vector_depth),
                  builder.getInt32(loop.unroll)});
}

void count_iterations(const LoopParts& loop) {
    IRBuilder<> builder(loop.header, loop.header->begin());
    PHINode* before = builder.CreatePHI(builder.getInt64Ty(), 2);
    builder.SetInsertPoint(loop.back_edge);
    Value* after = builder.CreateAdd(before, builder.getInt64(1));
    for (BasicBlock* source : predecessors(loop.header))
        before->addIncoming(source == loop.preheader ? builder.getInt64(0) : after, source);

    Value* due = builder.CreateIsNull(builder.CreateURem(after, builder.getInt64(isa::kLongLoop)));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(due, loop.back_edge, /*Unreachable=*/false));
    builder.SetCurrentDebugLocation(loop.location);
    call_runtime(builder, "davsim_long_loop", {after});
}

}  // namespace

void count_scalar_ops(Function& function) {
    const DenseSet<const Instruction*> uncounted = work_for_notes(function);
    for (BasicBlock& block : function) {
        uint64_t count = 0;
        for (Instruction& instruction : block) {
            count += uncounted.contains(&instruction) ? 0 : operations_in(instruction);
            // Inside a vector function, scalar work falls to V's own address and loop hardware.
            if (is_runtime_call(instruction, "davsim_vector")) count = 0;
            const bool calls_out = llvm::isa<CallBase>(instruction) && !llvm::isa<IntrinsicInst>(instruction);
            if (count > 0 && (calls_out || instruction.isTerminator()))
                add_scalar_ops(instruction, std::exchange(count, 0));
        }
    }
}

// Needs loops in LLVM's simplified form, with one way in and one way back.
void meter_loops(Function& function) {
    DominatorTree dominators(function);
    LoopInfo info(dominators);
    const TargetLibraryInfoImpl no_library;
    TargetLibraryInfo library(no_library);
    AssumptionCache assumptions(function);
    ScalarEvolution evolution(function, library, assumptions, dominators, info);
    std::vector<LoopParts> loops;
    for (const Loop* loop : info.getLoopsInPreorder()) {
        if (loop->getLoopPreheader() != nullptr && loop->getLoopLatch() != nullptr)
            loops.push_back(parts_of(*loop, info, evolution));
    }
    for (const LoopParts& loop : loops) {
        if (!loop.vector_depth) continue;
        mark_vector_loop(loop, loop.preheader->getTerminator(), isa::VectorOp::LoopBegin);
        mark_vector_loop(loop, loop.back_edge, isa::VectorOp::LoopNext);
    }
    for (const LoopParts& loop : loops) count_iterations(loop);
}

}  // namespace davsim::cc
