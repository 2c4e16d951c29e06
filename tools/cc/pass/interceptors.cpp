#include "tools/cc/pass/interceptors.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "tools/cc/pass/runtime_calls.h"

namespace davsim::cc {
namespace {

using namespace llvm;

constexpr StringRef kBufferNote = "davsim_buffer_note";

class InterceptedCall {
public:
    explicit InterceptedCall(CallBase& call) : call_(call), builder_(&call) {}

    void add(const Interceptor& interceptor) {
        for (const Interceptor::Note& note : interceptor.before) emit(note);
        if (interceptor.after.empty()) return;
        if (auto* invoke = dyn_cast<InvokeInst>(&call_)) {
            BasicBlock* next = invoke->getNormalDest();
            if (next->getSinglePredecessor() == nullptr) next = SplitEdge(invoke->getParent(), next);
            builder_.SetInsertPoint(next->getFirstInsertionPt());
        } else {
            builder_.SetInsertPoint(call_.getNextNode());
        }
        builder_.SetCurrentDebugLocation(call_.getDebugLoc());
        for (const Interceptor::Note& note : interceptor.after) emit(note);
    }

private:
    void emit(const Interceptor::Note& note) {
        if (any_of(note.words, [&](const NoteWord& word) { return takes_time(word); })) return;
        std::vector<Value*> arguments = {ConstantPointerNull::get(builder_.getPtrTy()),
                                         builder_.getInt32(static_cast<uint32_t>(note.note)),
                                         builder_.getInt32(note.words.size())};
        for (const NoteWord& word : note.words) arguments.push_back(value_of(word));
        auto* type = FunctionType::get(builder_.getVoidTy(),
                                       {builder_.getPtrTy(), builder_.getInt32Ty(), builder_.getInt32Ty()}, true);
        builder_.CreateCall(call_.getModule()->getOrInsertFunction(kBufferNote, type), arguments);
    }

    // As a load from GM or UB would.
    bool takes_time(const NoteWord& word) const {
        return word.source == NoteWord::Source::Argument && !word.loads.empty() &&
               call_.getArgOperand(word.number)->getType()->getPointerAddressSpace() != 0;
    }

    Value* value_of(const NoteWord& word) {
        if (word.source == NoteWord::Source::Constant) return builder_.getInt64(word.number);
        Value* value = word.source == NoteWord::Source::Argument ? call_.getArgOperand(word.number) : result();
        for (const NoteWord::Load& load : word.loads) {
            Value* place = builder_.CreateConstInBoundsGEP1_64(builder_.getInt8Ty(), value, load.offset);
            value = builder_.CreateLoad(load.type, place);
        }
        Type* type = builder_.getInt64Ty();
        return value->getType()->isPointerTy() ? builder_.CreatePtrToInt(value, type)
                                               : builder_.CreateZExtOrTrunc(value, type);
    }

    Value* result() {
        if (call_.hasStructRetAttr()) return call_.getArgOperand(0);
        if (result_ == nullptr) {
            result_ = IRBuilder<>(&call_.getFunction()->getEntryBlock().front()).CreateAlloca(call_.getType());
            builder_.CreateStore(&call_, result_);
        }
        return result_;
    }

    CallBase& call_;
    IRBuilder<> builder_;
    Value* result_ = nullptr;  // a copy of one that comes in registers
};

// Adds all that the instructions need, directly or not.
void add_operands(SetVector<Instruction*>& instructions) {
    for (size_t next = 0; next < instructions.size(); ++next) {
        for (Value* operand : instructions[next]->operands()) {
            if (auto* needed = dyn_cast<Instruction>(operand)) instructions.insert(needed);
        }
    }
}

}  // namespace

void intercept_library_calls(Module& module, const LibraryCalls& calls) {
    for (Function* caller : calls.callers) {
        for (CallBase* call : instructions_of<CallBase>(*caller)) {
            const auto* callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
            if (const auto found = calls.interceptors.find(callee); found != calls.interceptors.end())
                InterceptedCall(*call).add(found->second);
        }
    }
    if (Function* note = module.getFunction(kBufferNote)) {
        note->setOnlyAccessesInaccessibleMemory();
        note->setDoesNotThrow();
        note->setWillReturn();
    }
}

DenseSet<const Instruction*> work_for_notes(Function& function) {
    SetVector<Instruction*> for_notes, for_kernel;
    for (Instruction& instruction : instructions(function)) {
        if (is_runtime_call(instruction, kBufferNote)) {
            for_notes.insert(&instruction);
        } else if (instruction.mayHaveSideEffects() || instruction.isTerminator()) {
            for_kernel.insert(&instruction);
        }
    }
    if (for_notes.empty()) return {};
    add_operands(for_notes);
    add_operands(for_kernel);
    DenseSet<const Instruction*> only;
    for (Instruction* instruction : for_notes) {
        if (!for_kernel.contains(instruction)) only.insert(instruction);
    }
    return only;
}

}  // namespace davsim::cc
