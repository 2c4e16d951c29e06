// The calls that are left in device code after inlining.
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>

#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

// Library functions whose results are exact, and so the same on every host.
bool is_exact(StringRef name) {
    return is_contained({"sqrt", "sqrtf", "abs", "labs", "llabs", "fmod", "fmodf", "printf", "snprintf"}, name);
}

}  // namespace

bool check_calls(Function& function) {
    bool good = true;
    for (const CallBase* call : instructions_of<CallBase>(function)) {
        const Function* callee = call->getCalledFunction();
        if (callee == nullptr || !callee->isDeclaration() || callee->isIntrinsic()) continue;
        if (is_runtime_function(*callee) || callee->hasFnAttribute(kDevice) || is_exact(callee->getName())) continue;
        print_error(call->getDebugLoc(), "device code calls '" + demangle(callee->getName()) +
                                             "', which is neither defined in this file nor declared __aicore__");
        good = false;
    }
    return good;
}

// They keep their frames on a shadow stack. The simulator sees to it that the host's has room, and so for arrays too.
void bracket_calls(Function& function) {
    for (AllocaInst* array : instructions_of<AllocaInst>(function)) {
        if (array->isStaticAlloca()) continue;
        IRBuilder<> builder(array);
        call_runtime(builder, "davsim_stack_array",
                     {builder.CreateZExtOrTrunc(array->getArraySize(), builder.getInt64Ty()),
                      builder.getInt64(function.getDataLayout().getTypeAllocSize(array->getAllocatedType()))});
    }
    for (CallInst* call : instructions_of<CallInst>(function)) {
        if (llvm::isa<IntrinsicInst>(call) || call->isInlineAsm() || is_runtime_call(*call)) continue;
        if (call->hasFnAttr(kWorkKind)) continue;  // it has no sites
        IRBuilder<> builder(call);
        call_runtime(builder, "davsim_enter");
        builder.SetInsertPoint(call->getParent(), std::next(call->getIterator()));
        builder.SetCurrentDebugLocation(call->getDebugLoc());
        call_runtime(builder, "davsim_leave");
    }
}

}  // namespace davsim::cc
