// Marks where the user's own code can go wrong, and where it wraps on purpose.
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "tools/cc/pass/shadow.h"
#include "tools/cc/source/narrowed_constants.h"

namespace davsim::cc {
namespace {

using namespace llvm;
namespace pattern = llvm::PatternMatch;
using isa::Arithmetic;

constexpr StringRef kMarkPrefix = "davsim.mark.";
// Sizes and strides are seldom both odd and this large. The constants of hashes are.
constexpr uint64_t kLeastMixer = 1 << 20;
// An unsigned operand this near to 2^32 stands for a negative number.
constexpr uint64_t kNegativeRange = 1 << 28;

CallInst* make_mark(IRBuilder<>& builder, const Mark& mark) {
    Type* type = mark.value->getType();
    Type* number = builder.getInt32Ty();
    const FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
        (kMarkPrefix + Twine(type->getIntegerBitWidth())).str(), type, number, type, number, builder.getInt64Ty(),
        number);
    // The line keeps the optimiser from taking one mark for another.
    const DebugLoc location = builder.getCurrentDebugLocation();
    CallInst* call = builder.CreateCall(callee, {builder.getInt32(static_cast<uint32_t>(mark.meaning)), mark.value,
                                                 builder.getInt32(static_cast<uint32_t>(mark.arithmetic)),
                                                 mark.exact != nullptr ? mark.exact : builder.getInt64(0),
                                                 builder.getInt32(location ? location.getLine() : 0)});
    call->setDoesNotAccessMemory();
    call->setDoesNotThrow();
    call->addFnAttr(Attribute::WillReturn);
    return call;
}

bool is_mixer(const Value* value) {
    const auto* constant = dyn_cast<ConstantInt>(value);
    return constant != nullptr && constant->getValue()[0] && constant->getValue().abs().uge(kLeastMixer);
}

bool scrambles(const Instruction& operation) {
    if (operation.getOpcode() == Instruction::Mul) return any_of(operation.operands(), is_mixer);
    return operation.getOpcode() == Instruction::Xor && !llvm::isa<Constant>(operation.getOperand(1));
}

// As a hash does, to make an index.
bool takes_top_bits(const Value* value) {
    const APInt* shift = nullptr;
    if (match(value, pattern::m_Shr(pattern::m_Value(), pattern::m_APInt(shift))))
        return shift->uge(shift->getBitWidth() / 2);
    return match(value, pattern::m_LShr(pattern::m_Value(), pattern::m_Value()));
}

// A mask that only clears low bits aligns a value, and one that feeds an `or` packs it.
bool reduces(const Instruction& operation) {
    if (operation.getOpcode() == Instruction::URem || operation.getOpcode() == Instruction::SRem) return true;
    if (takes_top_bits(&operation)) return true;
    const auto aligns = [](Value* mask) {
        return match(mask, pattern::m_CombineOr(pattern::m_Negative(), pattern::m_Not(pattern::m_Value())));
    };
    const auto packs = [](const User* user) {
        return match(user, pattern::m_Or(pattern::m_Value(), pattern::m_Value()));
    };
    return operation.getOpcode() == Instruction::And && none_of(operation.operands(), aligns) &&
           none_of(operation.users(), packs);
}

// Whether a narrowing takes one field of a word: it follows a shift by whole bytes, or such a shift takes the rest.
bool unpacks(const TruncInst& narrowing) {
    const auto shifts_bytes = [](const Value* value) {
        const APInt* shift = nullptr;
        return match(value, pattern::m_Shr(pattern::m_Value(), pattern::m_APInt(shift))) && shift->urem(8) == 0;
    };
    const Value* word = narrowing.getOperand(0);
    if (const std::optional<Mark> mark = mark_of(*word)) word = mark->value;
    if (shifts_bytes(word) || takes_top_bits(word) ||
        match(word, pattern::m_BitwiseLogic(pattern::m_Value(), pattern::m_NonNegative())))
        return true;
    const auto* load = dyn_cast<LoadInst>(word);
    return load != nullptr && any_of(load->getPointerOperand()->users(), [&](const User* other) {
               return llvm::isa<LoadInst>(other) && any_of(other->users(), shifts_bytes);
           });
}

std::optional<Arithmetic> arithmetic_of(const Instruction& operation) {
    if (const auto* narrowing = dyn_cast<TruncInst>(&operation)) {
        const bool counts = narrowing->getSrcTy()->getIntegerBitWidth() <= 64 && !unpacks(*narrowing);
        return counts ? std::optional(Arithmetic::Narrowing) : std::nullopt;
    }
    // C++ computes in no fewer than 32 bits, and no size overflows 64.
    if (!llvm::isa<OverflowingBinaryOperator>(operation) || !operation.getType()->isIntegerTy(32)) return std::nullopt;
    if (operation.hasNoSignedWrap()) return Arithmetic::Signed;
    if (operation.getOpcode() == Instruction::Add) return Arithmetic::UnsignedSum;
    return operation.getOpcode() == Instruction::Sub ? Arithmetic::UnsignedDifference : Arithmetic::UnsignedProduct;
}

Value* exact_result(IRBuilder<>& builder, const Instruction& operation, Arithmetic arithmetic) {
    const auto widen = [&](Value* operand) {
        if (arithmetic <= Arithmetic::Signed) return builder.CreateSExt(operand, builder.getInt64Ty());
        Value* raised = builder.CreateAdd(operand, builder.getInt32(kNegativeRange));
        return builder.CreateSub(builder.CreateZExt(raised, builder.getInt64Ty()), builder.getInt64(kNegativeRange));
    };
    Value* first = widen(operation.getOperand(0));
    if (arithmetic == Arithmetic::Narrowing) return first;
    return builder.CreateBinOp(cast<BinaryOperator>(operation).getOpcode(), first, widen(operation.getOperand(1)));
}

void mark_operation(Instruction& operation) {
    IRBuilder<> builder(operation.getNextNode());
    builder.SetCurrentDebugLocation(operation.getDebugLoc());
    Mark mark{Meaning::Result, &operation};
    if (scrambles(operation)) {
        mark.meaning = Meaning::Scrambled;
    } else if (reduces(operation)) {
        mark.meaning = Meaning::Reduced;
    } else if (const std::optional<Arithmetic> arithmetic = arithmetic_of(operation)) {
        mark.arithmetic = *arithmetic;
        mark.exact = exact_result(builder, operation, *arithmetic);
    } else {
        return;
    }
    operation.dropPoisonGeneratingFlags();
    CallInst* call = make_mark(builder, mark);
    operation.replaceUsesWithIf(call, [&](const Use& use) { return use.getUser() != call; });
}

void mark_variable(IntrinsicInst& start_of_life) {
    IRBuilder<> builder(start_of_life.getNextNode());
    builder.SetCurrentDebugLocation(start_of_life.getDebugLoc());
    builder.CreateMemSet(start_of_life.getArgOperand(1), make_mark(builder, {Meaning::Unset, builder.getInt8(0)}),
                         start_of_life.getArgOperand(0), MaybeAlign());
}

// What Clang has left of the constant is known by its value and its statement.
void mark_constant(Function& function, const NarrowedConstant& constant) {
    const APInt left = APInt(64, constant.exact).trunc(constant.bits);
    for (Instruction* user : instructions_of(function)) {
        const DILocation* at = user->getDebugLoc();
        if (at == nullptr || at->getLine() < constant.first_line || at->getLine() > constant.last_line) continue;
        if (llvm::isa<IntrinsicInst, SwitchInst, GetElementPtrInst, AllocaInst>(user) || mark_of(*user)) continue;
        for (Use& operand : user->operands()) {
            const auto* number = dyn_cast<ConstantInt>(operand);
            if (number == nullptr || number->getBitWidth() < constant.bits) continue;
            const bool is_signed = number->isNegative();
            if (number->getValue() != (is_signed ? left.sext(number->getBitWidth()) : left.zext(number->getBitWidth())))
                continue;
            IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
            builder.SetCurrentDebugLocation(DILocation::get(at->getContext(), constant.line, 0, at->getScope()));
            const Mark mark{Meaning::Result, builder.getInt(left), Arithmetic::Narrowing,
                            builder.getInt64(constant.exact)};
            operand.set(builder.CreateIntCast(make_mark(builder, mark), number->getType(), is_signed));
        }
    }
}

}  // namespace

void mark_values(Function& function) {
    const std::vector<Instruction*> original = instructions_of(function);
    for (const NarrowedConstant& constant : recorded_narrowed_constants(function)) mark_constant(function, constant);
    for (Instruction* instruction : original) {
        const Type* type = instruction->getType();
        if (match(instruction, pattern::m_Intrinsic<Intrinsic::lifetime_start>())) {
            mark_variable(*cast<IntrinsicInst>(instruction));
        } else if (llvm::isa<BinaryOperator, TruncInst>(instruction) && type->isIntegerTy() &&
                   is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth())) {
            mark_operation(*instruction);
        }
    }
}

void mark_narrowed_parameters(Function& function) {
    // Clang starts by storing each parameter in a variable.
    SmallPtrSet<const Value*, 8> parameters;
    for (const Argument& argument : function.args()) {
        if (argument.hasOneUse()) parameters.insert(getLoadStorePointerOperand(argument.user_back()));
    }
    for (TruncInst* narrowing : instructions_of<TruncInst>(function)) {
        const auto* read = dyn_cast<LoadInst>(narrowing->getOperand(0));
        const bool is_short = narrowing->getType()->isIntegerTy(8) || narrowing->getType()->isIntegerTy(16);
        if (is_short && read != nullptr && parameters.contains(read->getPointerOperand())) mark_operation(*narrowing);
    }
}

std::optional<Mark> mark_of(const Value& value) {
    const auto* call = dyn_cast<CallInst>(&value);
    const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || !callee->getName().starts_with(kMarkPrefix)) return std::nullopt;
    const auto number = [&](unsigned at) { return cast<ConstantInt>(call->getArgOperand(at))->getZExtValue(); };
    return Mark{static_cast<Meaning>(number(0)), call->getArgOperand(1), static_cast<Arithmetic>(number(2)),
                call->getArgOperand(3)};
}

Value* may_have_wrapped(IRBuilder<>& builder, const Mark& mark) {
    if (mark.arithmetic == Arithmetic::Signed)
        return builder.CreateICmpNE(mark.exact, builder.CreateSExt(mark.value, builder.getInt64Ty()));
    return builder.CreateICmpUGT(mark.exact, builder.getInt64(maxIntN(mark.value->getType()->getIntegerBitWidth())));
}

void fold_marks(Function& function) {
    const std::vector<CallInst*> calls = instructions_of<CallInst>(function);
    for (Value* call : SmallVector<WeakVH>(calls.begin(), calls.end())) {
        const std::optional<Mark> mark = call != nullptr ? mark_of(*call) : std::nullopt;
        if (!mark || !llvm::isa<ConstantInt>(mark->value) || !llvm::isa<ConstantInt>(mark->exact)) continue;
        IRBuilder<> builder(cast<Instruction>(call));
        if (mark->meaning == Meaning::Reduced ||
            (mark->meaning == Meaning::Result && match(may_have_wrapped(builder, *mark), pattern::m_Zero())))
            replaceAndRecursivelySimplify(cast<Instruction>(call), mark->value);
    }
}

}  // namespace davsim::cc
