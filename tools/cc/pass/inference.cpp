// Works out the type of a kernel that names none, from the pipes that it reaches.
#include <llvm/ADT/SetVector.h>

#include "tools/cc/pass/threads.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using isa::ScalarOp;

struct Reach {
    bool vector_work = false;
    bool matrix_work = false;
};

// Copies from GM prove nothing, because a library may choose between UB and L1 at run time.
Reach reach_of(Function* kernel) {
    Reach reach;
    SetVector<Function*> functions;
    if (kernel != nullptr) functions.insert(kernel);
    for (size_t next = 0; next < functions.size(); ++next) {
        for (CallBase* call : instructions_of<CallBase>(*functions[next])) {
            if (Function* callee = call->getCalledFunction()) functions.insert(callee);
            reach.vector_work |= is_runtime_call(*call, "davsim_vector_begin") || is_runtime_call(*call, kStartThreads);
            if (!is_runtime_call(*call, "davsim_issue")) continue;
            if (const auto* number = dyn_cast<ConstantInt>(call->getArgOperand(1))) {
                const auto op = static_cast<ScalarOp>(number->getZExtValue());
                reach.vector_work |= op == ScalarOp::CopyUbToGm || op == ScalarOp::CopyUbToL1 ||
                                     (op >= ScalarOp::SortGroups && op <= ScalarOp::CopyNd);
                reach.matrix_work |= isa::is_matrix_work(op);
            }
        }
    }
    return reach;
}

}  // namespace

KernelType infer_type(Function* as_vector, Function* as_cube) {
    if (!reach_of(as_cube).matrix_work) return kVectorOnly;
    return reach_of(as_vector).vector_work ? kMixed : kCubeOnly;
}

}  // namespace davsim::cc
