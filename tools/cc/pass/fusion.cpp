// Finds the vector functions that the vendor's compiler may fuse with the one before. The model decides the rest.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include "tools/cc/pass/loop_inputs.h"
#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

bool is_fusible(const Instruction& instruction, StringRef bracket) {
    return is_runtime_call(instruction, bracket) && !cast<CallBase>(instruction).hasFnAttr(kUnfused);
}

// Registers that V or the clock changes must be read in their place.
bool reads_a_steady_register(const CallBase& call) {
    using enum isa::SpecialRegister;
    if (op_of(call) != isa::ScalarOp::ReadRegister) return false;
    const auto* name = dyn_cast<ConstantInt>(call.getArgOperand(3));
    return name != nullptr &&
           !is_contained({Ar, MergeStatus, SystemCounter}, static_cast<isa::SpecialRegister>(name->getZExtValue()));
}

// Arithmetic on scalars can move in front of the fused function. Copies, flags and accesses to UB or GM cannot.
bool can_move_aside(const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr) return !llvm::isa<ReturnInst>(instruction);
    return llvm::isa<IntrinsicInst>(call) || reads_a_steady_register(*call) ||
           is_runtime_call(*call, "davsim_buffer_note") || is_runtime_call(*call, "davsim_value_note") ||
           is_runtime_call(*call, "davsim_state_note");
}

// The one vector function that begins on every path from `end`, with nothing in its way.
CallBase* sure_successor(CallBase& end) {
    CallBase* successor = nullptr;
    SmallPtrSet<const BasicBlock*, 8> seen;
    for (SmallVector<Instruction*> starts{end.getNextNode()}; !starts.empty();) {
        Instruction* step = starts.pop_back_val();
        BasicBlock* block = step->getParent();
        while (step != nullptr && can_move_aside(*step)) step = step->getNextNode();
        if (step != nullptr) {
            if (!is_fusible(*step, "davsim_vector_begin") || (successor != nullptr && successor != step))
                return nullptr;
            successor = cast<CallBase>(step);
            continue;
        }
        for (BasicBlock* next : successors(block)) {
            // A library's check of its arguments ends the kernel, and the vendor's build has none.
            if (!llvm::isa<UnreachableInst>(next->getTerminator()) && seen.insert(next).second)
                starts.push_back(&next->front());
        }
    }
    return successor;
}

}  // namespace

std::vector<CallBase*> find_fusible_functions(Function& function) {
    std::vector<std::pair<const CallBase*, CallBase*>> neighbours;
    for (CallBase* end : instructions_of<CallBase>(function)) {
        if (!is_fusible(*end, "davsim_vector_end")) continue;
        if (CallBase* begin = sure_successor(*end)) neighbours.emplace_back(end, begin);
    }
    if (neighbours.empty()) return {};

    // Control flow is equivalent if, besides, the second never runs without the first.
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    std::vector<CallBase*> begins;
    for (const auto& [end, begin] : neighbours) {
        if (dominators.dominates(end, begin) &&
            loops.getLoopFor(end->getParent()) == loops.getLoopFor(begin->getParent()))
            begins.push_back(begin);
    }
    return begins;
}

void mark_fusible_functions(ArrayRef<CallBase*> begins) {
    for (CallBase* begin : begins) {
        IRBuilder<> builder(begin);
        call_runtime(builder, "davsim_vector_follows");
    }
}

}  // namespace davsim::cc
