// Gives address registers the counters of the loops around them, which the chip keeps in hardware.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <map>

#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

// A loop around a whole vector function runs on the scalar unit.
bool is_scalar(const Loop& loop) {
    return any_of(loop.blocks(), [](const BasicBlock* block) {
        return any_of(*block, [](const Instruction& call) { return is_runtime_call(call, "davsim_vector_begin"); });
    });
}

Value* make_counter(const Loop& loop) {
    BasicBlock* header = loop.getHeader();
    IRBuilder<> builder(header, header->begin());
    PHINode* counter = builder.CreatePHI(builder.getInt32Ty(), 2);
    builder.SetInsertPoint(header, header->getFirstInsertionPt());
    Value* next = builder.CreateAdd(counter, builder.getInt32(1));
    for (BasicBlock* source : predecessors(header))
        counter->addIncoming(loop.contains(source) ? next : builder.getInt32(0), source);
    return counter;
}

}  // namespace

void supply_loop_counters(Module& module) {
    Function* marker = module.getFunction("davsim_loop_counter");
    if (marker == nullptr) return;
    std::map<Function*, LoopInfo> loops;
    for (User* user : make_early_inc_range(marker->users())) {
        auto* call = cast<CallBase>(user);
        const auto [entry, is_new] = loops.try_emplace(call->getFunction());
        if (is_new) entry->second.analyze(DominatorTree(*call->getFunction()));
        const Loop* loop = entry->second.getLoopFor(call->getParent());
        uint64_t level = cast<ConstantInt>(call->getArgOperand(0))->getZExtValue();
        for (; level > 0 && loop != nullptr; --level) loop = loop->getParentLoop();
        const bool counts = loop != nullptr && !is_scalar(*loop);
        call->replaceAllUsesWith(counts ? make_counter(*loop) : ConstantInt::get(call->getType(), 0));
        call->eraseFromParent();
    }
}

}  // namespace davsim::cc
