// Where a thread's operators give other results than the host's would.
#include <llvm/IR/IntrinsicInst.h>

#include "tools/cc/pass/threads.h"

namespace davsim::cc {
namespace {

using namespace llvm;

Type* integers_like(Type* type) {
    return type->getWithNewType(Type::getIntNTy(type->getContext(), type->getScalarSizeInBits()));
}

// The manual says this of `/`. Inferred: it does not touch a half, which is a normal number once it is a float.
void flush_subnormal_operands(Instruction& division) {
    Type* type = division.getType();
    if (type->getScalarType()->isHalfTy()) return;
    IRBuilder<> builder(&division);
    const APInt exponent = APFloat::getInf(type->getScalarType()->getFltSemantics()).bitcastToAPInt();
    for (Use& operand : division.operands()) {
        Value* bits = builder.CreateBitCast(operand, integers_like(type));
        Value* is_tiny = builder.CreateIsNull(builder.CreateAnd(bits, exponent));
        Value* zero = builder.CreateAnd(bits, APInt::getSignMask(exponent.getBitWidth()));
        operand = builder.CreateBitCast(builder.CreateSelect(is_tiny, zero, bits), type);
    }
}

bool may_make_nan(const Instruction& operation) {
    if (!operation.getType()->isFPOrFPVectorTy()) return false;
    if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&operation))
        return is_contained<Intrinsic::ID>({Intrinsic::fma, Intrinsic::sqrt}, intrinsic->getIntrinsicID());
    const auto* call = dyn_cast<CallBase>(&operation);
    return call != nullptr ? is_contained({"sqrt", "sqrtf", "fmod", "fmodf"}, call->getCalledOperand()->getName())
                           : llvm::isa<BinaryOperator>(operation);
}

// Hosts differ in a NaN's sign. Inferred: it has every other bit set, as the vector unit's has.
void settle_nan(Instruction& operation) {
    Type* type = operation.getType();
    const SmallVector<Use*> uses(make_pointer_range(operation.uses()));
    IRBuilder<> builder(operation.getNextNode());
    Value* nan = builder.CreateBitCast(
        ConstantInt::get(integers_like(type), APInt::getSignedMaxValue(type->getScalarSizeInBits())), type);
    Value* settled = builder.CreateSelect(builder.CreateFCmpUNO(&operation, &operation), nan, &operation);
    for (Use* use : uses) use->set(settled);
}

}  // namespace

// C++ leaves a value out of range undefined. The chip saturates, and makes 0 of a NaN.
void saturate_conversions(Function& function) {
    for (CastInst* conversion : instructions_of<CastInst>(function)) {
        if (!llvm::isa<FPToSIInst, FPToUIInst>(conversion)) continue;
        IRBuilder<> builder(conversion);
        Value* number = conversion->getOperand(0);
        if (number->getType()->getScalarType()->is16bitFPTy())
            number = builder.CreateFPExt(number, number->getType()->getWithNewType(builder.getFloatTy()));
        const Intrinsic::ID id = llvm::isa<FPToSIInst>(conversion) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
        conversion->replaceAllUsesWith(builder.CreateIntrinsic(conversion->getType(), id, {number}));
        conversion->eraseFromParent();
    }
}

void settle_floats(Function& function) {
    for (Instruction* operation : instructions_of(function)) {
        if (operation->getOpcode() == Instruction::FDiv) flush_subnormal_operands(*operation);
        if (may_make_nan(*operation)) settle_nan(*operation);
    }
}

}  // namespace davsim::cc
