// Makes loops tell the model when they come nearer to their end, so that a long kernel is not taken for an endless one.
//
// A comparison that ends a loop makes progress when its two sides are closer than they have been. That record starts
// afresh only when the loop around it makes progress, so the records fall as the digits of one number do, and an
// endless loop soon runs out of progress, whatever it contains.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

// A bound that is further off than this has most likely wrapped below zero.
constexpr uint64_t kFarthestEnd = uint64_t{1} << 30;

void add_comparisons(Value* condition, const Loop& loop, SmallVectorImpl<ICmpInst*>& comparisons) {
    using namespace PatternMatch;
    if (loop.isLoopInvariant(condition)) return;
    if (Value* first = nullptr, *second = nullptr; match(condition, m_LogicalOp(m_Value(first), m_Value(second)))) {
        add_comparisons(first, loop, comparisons);
        add_comparisons(second, loop, comparisons);
    } else if (auto* comparison = dyn_cast<ICmpInst>(condition)) {
        comparisons.push_back(comparison);
    }
}

Value* distance_between_sides(IRBuilder<>& builder, ICmpInst& comparison) {
    const auto side = [&](unsigned index) {
        Value* value = builder.CreateFreeze(comparison.getOperand(index));
        if (value->getType()->isPointerTy()) return builder.CreatePtrToInt(value, builder.getInt64Ty());
        return builder.CreateIntCast(value, builder.getInt64Ty(), !comparison.isUnsigned());
    };
    Value* left = side(0);
    Value* difference = builder.CreateSub(left, side(1));
    return builder.CreateBinaryIntrinsic(Intrinsic::abs, difference, builder.getFalse());
}

class ProgressReporter {
public:
    explicit ProgressReporter(Function& function)
        : dominators_(function), loops_(dominators_), entry_(&function.getEntryBlock().front()) {}

    void run() {
        for (const Loop* loop : loops_) instrument(*loop);
    }

private:
    using Records = SmallVector<Value*>;

    SmallVector<ICmpInst*> ends_of(const Loop& loop) const {
        SmallVector<ICmpInst*> comparisons;
        SmallVector<BasicBlock*> exiting;
        loop.getExitingBlocks(exiting);
        for (BasicBlock* block : exiting) {
            auto* branch = dyn_cast<BranchInst>(block->getTerminator());
            const bool checks = any_of(successors(block), [](const BasicBlock* next) {
                return llvm::isa<UnreachableInst>(next->getTerminator());
            });
            if (branch != nullptr && branch->isConditional() && !checks && loops_.getLoopFor(block) == &loop)
                add_comparisons(branch->getCondition(), loop, comparisons);
        }
        return comparisons;
    }

    static bool is_vector_loop(const Loop& loop) {
        const BasicBlock* before = loop.getLoopPreheader();
        const Instruction* last = before != nullptr ? before->getTerminator()->getPrevNode() : nullptr;
        return last != nullptr && is_runtime_call(*last, "davsim_vector_loop");
    }

    // Gives the records that start afresh when the loop around this one makes progress.
    Records instrument(const Loop& loop) {
        Records inner, own;
        if (is_vector_loop(loop)) return own;
        for (const Loop* child : loop) inner.append(instrument(*child));
        if (getBooleanLoopAttribute(&loop, kWaitingLoop)) {
            // A wait that nears its time-out brings the kernel no further.
            for (ICmpInst* comparison : ends_of(loop))
                inner.push_back(keep_record(*comparison, {}, "davsim_timed_wait"));
            return inner;
        }
        for (ICmpInst* comparison : ends_of(loop)) own.push_back(keep_record(*comparison, inner, "davsim_progress"));
        return own.empty() ? inner : own;
    }

    Value* keep_record(ICmpInst& comparison, const Records& inner, StringRef flag) {
        IRBuilder<> builder(&comparison);
        Value* farthest = builder.getInt64(kFarthestEnd);
        Value* record = entry_.CreateAlloca(builder.getInt64Ty());
        entry_.CreateStore(farthest, record);

        Value* distance = distance_between_sides(builder, comparison);
        Value* nearer = builder.CreateICmpULT(distance, builder.CreateLoad(builder.getInt64Ty(), record));
        const auto set_if_nearer = [&](Value* variable, Value* value) {
            Value* held = builder.CreateLoad(value->getType(), variable);
            builder.CreateStore(builder.CreateSelect(nearer, value, held), variable);
        };
        set_if_nearer(record, distance);
        for (Value* other : inner) set_if_nearer(other, farthest);
        set_if_nearer(comparison.getModule()->getOrInsertGlobal(flag, builder.getInt8Ty()), builder.getInt8(1));
        return record;
    }

    const DominatorTree dominators_;
    const LoopInfo loops_;
    IRBuilder<> entry_;
};

}  // namespace

// Needs the marks of mark_polls and meter_loops.
void report_progress(Function& function) { ProgressReporter(function).run(); }

}  // namespace davsim::cc
