// Whatever a kernel learns from outside, it notes, and its shadow asks for in the same order.
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>

#include "tools/cc/pass/shadow.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using isa::ShadowCall;
using isa::ValueNote;

void tell(IRBuilder<>& builder, ValueNote note, ArrayRef<Value*> words) {
    Type* number = builder.getInt32Ty();
    std::vector<Value*> arguments{ConstantPointerNull::get(builder.getPtrTy()),
                                  builder.getInt32(static_cast<uint32_t>(note)), builder.getInt32(words.size())};
    for (Value* word : words) arguments.push_back(as_word(builder, word));
    auto* type = FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), number, number}, /*isVarArg=*/true);
    builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction("davsim_value_note", type),
                       arguments);
}

Value* ask_for_word(IRBuilder<>& builder, Type* type) {
    const uint64_t bits = builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type);
    return builder.CreateBitOrPointerCast(builder.CreateTrunc(ask(builder, ShadowCall::Word), builder.getIntNTy(bits)),
                                          type);
}

bool names_device_memory(const Value* space) {
    return static_cast<isa::Space>(cast<ConstantInt>(space)->getZExtValue()) >= isa::Space::GM;
}

bool is_device_atomic(const Instruction& instruction) {
    return llvm::isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) &&
           is_runtime_call(*instruction.getOperand(0), "davsim_atomic");
}

Value* ask_for_atomic_result(IRBuilder<>& builder, const Instruction& atomic) {
    Value* old = ask_for_word(builder, atomic.getOperand(1)->getType());
    if (llvm::isa<AtomicRMWInst>(atomic)) return old;
    return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(atomic.getType()), old, 0),
                                     builder.CreateICmpEQ(old, atomic.getOperand(1)), 1);
}

// Whether it only computes.
bool is_pure(const CallBase& call) {
    const Function* callee = call.getCalledFunction();
    if (callee == nullptr) return false;
    return callee->isIntrinsic() ||
           is_contained({"sqrt", "sqrtf", "abs", "labs", "llabs", "fmod", "fmodf"}, callee->getName());
}

// Whether the kernel ends here, or does what its shadow cannot.
bool ends_shadow(const CallBase& call) {
    if (is_runtime_call(call)) {
        return is_runtime_call(call, "davsim_scalar_error") || is_runtime_call(call, "davsim_unsupported") ||
               issues(call, isa::ScalarOp::Trap);
    }
    const Function* callee = call.getCalledFunction();
    return !call.isInlineAsm() && (callee == nullptr || !is_contained({"printf", "snprintf"}, callee->getName()));
}

// Whether a store there is of a value that the user gave. A library also sends messages with fields left unset.
bool stores_own_value(const DILocation* location, const OwnCode& own) {
    if (location == nullptr || own.holds(location)) return true;
    while (location->getInlinedAt() != nullptr && !own.holds(location->getInlinedAt()))
        location = location->getInlinedAt();
    const StringRef name = location->getScope()->getSubprogram()->getName().split('<').first;
    return is_contained({"SetValue", "WriteGmByPassDCache", "st_dev"}, name);
}

// Gives what stands for the call's result.
Value* replace_call(IRBuilder<>& builder, CallBase& call, const OwnCode& own) {
    if (const std::optional<Mark> mark = mark_of(call)) return mark->value;
    if (issues(call, isa::ScalarOp::ReadRegister)) return ask_for_word(builder, call.getType());
    if (is_runtime_call(call, "davsim_move")) {
        const uint64_t options = (names_device_memory(call.getArgOperand(3)) ? isa::kMoveIsNoted : 0) |
                                 (stores_own_value(call.getDebugLoc(), own) ? isa::kMoveMustBeSet : 0);
        ask(builder, ShadowCall::Move,
            {call.getArgOperand(2), call.getArgOperand(4), call.getArgOperand(5), builder.getInt64(options)});
    } else if (ends_shadow(call)) {
        ask(builder, ShadowCall::Stop);
    }
    return call.getType()->isVoidTy() ? nullptr : Constant::getNullValue(call.getType());
}

}  // namespace

void note_inputs(Function& kernel, Function& shadow, const Frame& frame, ArrayRef<uint64_t> sizes) {
    for (Instruction* instruction : instructions_of(kernel)) {
        if (instruction->isTerminator()) continue;
        IRBuilder<> builder(instruction->getNextNode());
        const auto operand = [&](unsigned index) { return instruction->getOperand(index); };
        if (issues(*instruction, isa::ScalarOp::ReadRegister)) {
            tell(builder, ValueNote::Word, {instruction});
        } else if (is_device_atomic(*instruction)) {
            const bool exchanges = llvm::isa<AtomicCmpXchgInst>(instruction);
            tell(builder, ValueNote::Word, {exchanges ? builder.CreateExtractValue(instruction, 0) : instruction});
        } else if (is_runtime_call(*instruction, "davsim_move") && names_device_memory(operand(3)) &&
                   !names_device_memory(operand(1))) {
            tell(builder, ValueNote::Read, {operand(4), operand(2), operand(5)});
        }
    }
    IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    tell(builder, ValueNote::Shadow, {&shadow, builder.getInt64(frame.bytes)});
    for (const auto& [argument, size] : zip_equal(kernel.args(), sizes)) {
        if (size == 0) {
            tell(builder, ValueNote::Word, {&argument});
        } else {
            tell(builder, ValueNote::Read, {builder.getInt64(0), &argument, builder.getInt64(size)});
        }
    }
}

std::vector<Value*> ask_for_arguments(IRBuilder<>& builder, const Function& kernel, ArrayRef<uint64_t> sizes) {
    std::vector<Value*> arguments;
    for (const auto& [argument, size] : zip_equal(kernel.args(), sizes)) {
        if (size == 0) {
            arguments.push_back(ask_for_word(builder, argument.getType()));
            continue;
        }
        AllocaInst* copy = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size));
        copy->setAlignment(std::max(argument.getParamAlign().valueOrOne(), Align(alignof(std::max_align_t))));
        ask(builder, ShadowCall::Move,
            {copy, builder.getInt64(0), builder.getInt64(size), builder.getInt64(isa::kMoveIsNoted)});
        arguments.push_back(copy);
    }
    return arguments;
}

void detach_from_chip(Function& shadow, const OwnCode& own) {
    const auto replace = [](Instruction& old, Value* result) {
        if (result != nullptr) old.replaceAllUsesWith(result);
        old.eraseFromParent();
    };
    for (Instruction* instruction : instructions_of(shadow)) {
        IRBuilder<> builder(instruction);
        if (is_device_atomic(*instruction)) replace(*instruction, ask_for_atomic_result(builder, *instruction));
    }
    for (CallBase* call : instructions_of<CallBase>(shadow)) {
        IRBuilder<> builder(call);
        if (!is_pure(*call) && !is_runtime_call(*call, kShadowService))
            replace(*call, replace_call(builder, *call, own));
    }
}

}  // namespace davsim::cc
