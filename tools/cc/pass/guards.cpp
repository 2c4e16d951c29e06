// Scalar code runs natively, so its mistakes would crash the simulator. These guards make findings of them.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using isa::ScalarError;

void fail_if(Value* condition, Instruction& before, ScalarError error) {
    if (const auto* known = dyn_cast<ConstantInt>(condition); known != nullptr && known->isZero()) return;
    IRBuilder<> builder(SplitBlockAndInsertIfThen(condition, &before, /*Unreachable=*/true));
    builder.SetCurrentDebugLocation(before.getDebugLoc());
    call_scalar_error(builder, error);
}

void guard_division(BinaryOperator& division) {
    if (!division.getType()->isIntegerTy()) return;
    IRBuilder<> builder(&division);
    Value* divisor = division.getOperand(1);
    Value* bad = builder.CreateIsNull(divisor);
    const bool is_signed = division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
    if (is_signed && !isa_and_nonnull<Constant>(divisor)) {
        Value* least = builder.getInt(APInt::getSignedMinValue(division.getType()->getIntegerBitWidth()));
        bad = builder.CreateOr(
            bad, builder.CreateAnd(builder.CreateICmpEQ(division.getOperand(0), least),
                                   builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(divisor->getType()))));
    }
    fail_if(bad, division, ScalarError::DivisionByZero);
}

std::optional<uint64_t> size_of_variable(const Value& object, const DataLayout& layout) {
    if (const auto* local = dyn_cast<AllocaInst>(&object)) {
        if (const auto size = local->getAllocationSize(layout)) return size->getFixedValue();
    }
    const auto* global = dyn_cast<GlobalVariable>(&object);
    if (global == nullptr || global->isDeclaration()) return std::nullopt;
    return layout.getTypeAllocSize(global->getValueType()).getFixedValue();
}

// Keeps an access inside the local or global variable that its pointer comes from.
void guard_access(Instruction& access, Value* pointer, Value* bytes) {
    const DataLayout& layout = access.getDataLayout();
    Value* object = getUnderlyingObject(pointer, /*MaxLookup=*/0);
    const std::optional<uint64_t> size = size_of_variable(*object, layout);
    if (!size) return;

    IRBuilder<> builder(&access);
    Type* word = builder.getInt64Ty();
    APInt fixed(64, 0);
    Value* offset =
        pointer->stripAndAccumulateConstantOffsets(layout, fixed, true) == object
            ? builder.getInt(fixed)
            : builder.CreateSub(builder.CreatePtrToInt(pointer, word), builder.CreatePtrToInt(object, word));
    Value* starts_outside = builder.CreateICmpUGT(offset, builder.getInt64(*size));
    Value* ends_outside =
        builder.CreateICmpUGT(builder.CreateZExt(bytes, word), builder.CreateSub(builder.getInt64(*size), offset));
    fail_if(builder.CreateOr(starts_outside, ends_outside), access, ScalarError::OutsideVariable);
}

}  // namespace

void guard_dead_ends(Function& function) {
    for (CallInst* call : instructions_of<CallInst>(function)) {
        IRBuilder<> builder(call);
        const Function* callee = call->getCalledFunction();
        const auto* assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
        if (callee != nullptr && is_contained({"__assert_fail", "abort", "llvm.trap"}, callee->getName())) {
            call_scalar_error(builder, ScalarError::FailedAssertion);
            call->eraseFromParent();
        } else if (assembly != nullptr && StringRef(assembly->getAsmString()).trim().equals_insensitive("nop")) {
            call_runtime(builder, "davsim_idle", {builder.getInt64(1)});
            call->replaceAllUsesWith(PoisonValue::get(call->getType()));
            call->eraseFromParent();
        } else if (assembly != nullptr && !assembly->getAsmString().empty()) {
            call_unsupported(builder, "the assembly " + assembly->getAsmString());
            call->replaceAllUsesWith(PoisonValue::get(call->getType()));
            call->eraseFromParent();
        }
    }
    for (UnreachableInst* end : instructions_of<UnreachableInst>(function)) {
        IRBuilder<> builder(end);
        call_scalar_error(builder, ScalarError::NoReturn);
    }
}

void guard_operations(Function& function) {
    const DataLayout& layout = function.getDataLayout();
    for (Instruction* instruction : instructions_of(function)) {
        IRBuilder<> builder(instruction);
        if (instruction->isIntDivRem()) {
            guard_division(*cast<BinaryOperator>(instruction));
        } else if (Value* pointer = getLoadStorePointerOperand(instruction)) {
            guard_access(*instruction, pointer,
                         builder.getInt64(layout.getTypeStoreSize(getLoadStoreType(instruction))));
        } else if (auto* block = dyn_cast<MemIntrinsic>(instruction)) {
            guard_access(*block, block->getRawDest(), block->getLength());
            if (auto* move = dyn_cast<MemTransferInst>(block))
                guard_access(*move, move->getRawSource(), move->getLength());
        } else if (auto* call = dyn_cast<CallInst>(instruction); call != nullptr && call->isIndirectCall()) {
            fail_if(builder.CreateIsNull(call->getCalledOperand()), *call, ScalarError::NullCall);
        }
    }
}

void zero_unset_values(Function& function) {
    for (Instruction* instruction : instructions_of(function)) {
        for (Use& operand : instruction->operands()) {
            if (llvm::isa<UndefValue>(operand)) operand = Constant::getNullValue(operand->getType());
        }
        auto* variable = dyn_cast<AllocaInst>(instruction);
        if (variable == nullptr) continue;
        // The optimiser forgets what a variable held before its life begins.
        std::vector<Instruction*> births;
        for (User* user : variable->users()) {
            auto* marker = dyn_cast<IntrinsicInst>(user);
            if (marker != nullptr && marker->getIntrinsicID() == Intrinsic::lifetime_start) births.push_back(marker);
        }
        if (births.empty()) births.push_back(variable);
        const uint64_t element = function.getDataLayout().getTypeAllocSize(variable->getAllocatedType());
        for (Instruction* birth : births) {
            IRBuilder<> builder(birth->getNextNode());
            Value* count = builder.CreateZExtOrTrunc(variable->getArraySize(), builder.getInt64Ty());
            Value* bytes = builder.CreateMul(count, builder.getInt64(element));
            builder.CreateMemSet(variable, builder.getInt8(0), bytes, variable->getAlign());
        }
    }
}

}  // namespace davsim::cc
