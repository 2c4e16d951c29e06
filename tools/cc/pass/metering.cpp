// Makes scalar code tell the model how much work it does, and what its loops are doing.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

constexpr uint64_t kLongLoop = 1024;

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

// A bare `#pragma unroll` asks for the loop to vanish.
bool stays_a_vector_loop(const Loop& loop) {
    return calls(loop, "davsim_vector") && !calls(loop, "davsim_vector_begin") &&
           !getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") &&
           !getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full");
}

struct LoopParts {
    BasicBlock* preheader;
    BasicBlock* header;
    Instruction* back_edge;
    DebugLoc location;
    std::optional<uint32_t> vector_depth;
    uint32_t unroll;
};

LoopParts parts_of(const Loop& loop) {
    LoopParts parts{loop.getLoopPreheader(),
                    loop.getHeader(),
                    loop.getLoopLatch()->getTerminator(),
                    loop.getStartLoc(),
                    std::nullopt,
                    static_cast<uint32_t>(getIntLoopAttribute(&loop, "llvm.loop.unroll.count", 1))};
    if (stays_a_vector_loop(loop)) {
        parts.vector_depth = 0;
        for (const Loop* outer = loop.getParentLoop(); outer != nullptr; outer = outer->getParentLoop()) {
            *parts.vector_depth += stays_a_vector_loop(*outer) ? 1 : 0;
        }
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

    Value* due = builder.CreateIsNull(builder.CreateURem(after, builder.getInt64(kLongLoop)));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(due, loop.back_edge, /*Unreachable=*/false));
    builder.SetCurrentDebugLocation(loop.location);
    call_runtime(builder, "davsim_long_loop", {after});
}

}  // namespace

void count_scalar_ops(Function& function) {
    for (BasicBlock& block : function) {
        uint64_t count = 0;
        for (Instruction& instruction : block) {
            count += is_work(instruction) ? 1 : 0;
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
    const DominatorTree dominators(function);
    const LoopInfo info(dominators);
    std::vector<LoopParts> loops;
    for (const Loop* loop : info.getLoopsInPreorder()) {
        if (loop->getLoopPreheader() != nullptr && loop->getLoopLatch() != nullptr) loops.push_back(parts_of(*loop));
    }
    for (const LoopParts& loop : loops) {
        if (!loop.vector_depth) continue;
        mark_vector_loop(loop, loop.preheader->getTerminator(), isa::VectorOp::LoopBegin);
        mark_vector_loop(loop, loop.back_edge, isa::VectorOp::LoopNext);
    }
    for (const LoopParts& loop : loops) count_iterations(loop);
}

}  // namespace davsim::cc
