// Automatic synchronisation covers the accesses that a tensor's accessor makes, and those through the reference that it
// returns. Their pointers pass through a marker, which outlives inlining.
#include <llvm/IR/IntrinsicInst.h>

#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

constexpr StringRef kMarker = "davsim_accessor.";

void mark(Use& use) {
    auto* type = dyn_cast<PointerType>(use->getType());
    if (type == nullptr || type->getAddressSpace() < static_cast<unsigned>(isa::Space::GM)) return;
    auto* user = cast<Instruction>(use.getUser());
    const std::string name = (kMarker + Twine(type->getAddressSpace())).str();
    use.set(IRBuilder<>(user).CreateCall(user->getModule()->getOrInsertFunction(name, type, type), {use.get()}));
}

}  // namespace

void mark_accessor_pointers(Function& accessor) {
    for (Instruction* instruction : instructions_of(accessor)) {
        if (auto* store = dyn_cast<StoreInst>(instruction)) {
            mark(store->getOperandUse(StoreInst::getPointerOperandIndex()));
        } else if (auto* block = dyn_cast<MemIntrinsic>(instruction)) {
            for (Use& argument : block->args()) mark(argument);
        } else if (llvm::isa<LoadInst, ReturnInst>(instruction)) {
            for (Use& operand : instruction->operands()) mark(operand);
        }
    }
}

bool is_accessor_marker(const Value& value) {
    return is_runtime_call(value) && cast<CallBase>(value).getCalledFunction()->getName().starts_with(kMarker);
}

void remove_accessor_markers(Function& function) {
    for (CallBase* call : instructions_of<CallBase>(function)) {
        if (!is_accessor_marker(*call)) continue;
        call->replaceAllUsesWith(call->getArgOperand(0));
        call->eraseFromParent();
    }
}

}  // namespace davsim::cc
