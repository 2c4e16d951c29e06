// Instructions alone do not tell a second call of a function from a second round of a loop inside it.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "davsim/buffer_notes.h"
#include "model/base/results/library_code.h"
#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

bool issues_commands(const BasicBlock* block) {
    return any_of(*block, [](const Instruction& call) {
        return is_runtime_call(call, "davsim_issue") || is_runtime_call(call, "davsim_vector_begin") ||
               is_runtime_call(call, "davsim_threads_call");
    });
}

}  // namespace

void note_rounds(Function& function) {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    for (const Loop* loop : loops.getLoopsInPreorder()) {
        const DILocation* location = loop->getStartLoc();
        if (location == nullptr || none_of(loop->blocks(), issues_commands) ||
            model::is_library_file(path_of(*location)))
            continue;
        IRBuilder<> builder(loop->getHeader(), loop->getHeader()->getFirstInsertionPt());
        builder.SetCurrentDebugLocation(location);
        Type* number = builder.getInt32Ty();
        auto* type = FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), number, number}, /*isVarArg=*/true);
        builder.CreateCall(function.getParent()->getOrInsertFunction("davsim_buffer_note", type),
                           {ConstantPointerNull::get(builder.getPtrTy()),
                            builder.getInt32(static_cast<uint32_t>(isa::BufferNote::Round)), builder.getInt32(0)});
    }
}

}  // namespace davsim::cc
