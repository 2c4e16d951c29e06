// Tells the checks what a program means by its use of CTRL and the vector mask, which their values do not show.
#include "davsim/state_notes.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Support/KnownBits.h>

#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using isa::SpecialRegister;
using isa::StateNote;

// Among the arguments of davsim_issue.
constexpr unsigned kIssuedOp = 1, kIssuedRegister = 3, kIssuedValue = 4;
constexpr uint64_t kMaskModeBit = uint64_t{1} << 56;

void note_state(IRBuilder<>& builder, StateNote note, Value* first = nullptr, Value* second = nullptr) {
    const auto word = [&](Value* value) {
        return value != nullptr ? builder.CreateZExt(value, builder.getInt64Ty()) : builder.getInt64(0);
    };
    // It must not stand in the optimiser's way, or it would change the count of scalar work.
    call_runtime(builder, "davsim_state_note",
                 {builder.getInt32(static_cast<uint32_t>(note)), word(first), word(second)})
        ->setOnlyAccessesInaccessibleMemory();
}

bool accesses_register(const Value& value, isa::ScalarOp op, SpecialRegister name) {
    const auto has = [&](unsigned index, auto wanted) {
        const auto* given = dyn_cast<ConstantInt>(cast<CallBase>(value).getArgOperand(index));
        return given != nullptr && given->getZExtValue() == static_cast<uint64_t>(wanted);
    };
    return is_runtime_call(value, "davsim_issue") && has(kIssuedOp, op) && has(kIssuedRegister, name);
}

// The bits of `value` that are copies of the same bits of CTRL. What cannot be followed counts as set on purpose.
uint64_t bits_kept_from_ctrl(const Value& value, int depth = 8) {
    if (accesses_register(value, isa::ScalarOp::ReadRegister, SpecialRegister::Ctrl)) return UINT64_MAX;
    const auto* made = dyn_cast<Instruction>(&value);
    if (made == nullptr || depth == 0) return 0;
    uint64_t kept = 0;
    if (made->isBitwiseLogicOp()) {
        for (const Value* operand : made->operands()) kept |= bits_kept_from_ctrl(*operand, depth - 1);
    } else if (llvm::isa<PHINode, SelectInst>(made)) {
        kept = UINT64_MAX;
        for (const Value* choice : drop_begin(made->operands(), llvm::isa<SelectInst>(made) ? 1 : 0))
            kept &= bits_kept_from_ctrl(*choice, depth / 2);
    }
    if (kept == 0) return 0;
    const KnownBits known = computeKnownBits(made, made->getModule()->getDataLayout());
    return kept & ~(known.Zero | known.One).getZExtValue();
}

// SetVectorMask names a mode, though it sets none. NORMAL is the default, so it tells only where it shapes the mask.
void note_meant_mode(IRBuilder<>& builder, const Function& function, StringRef name) {
    if (name.contains("(AscendC::MaskMode)1>")) {
        note_state(builder, StateNote::MaskIsCount);
    } else if (function.arg_size() == 1) {
        note_state(builder, StateNote::MaskIsLanes);
    }
}

// The vendor's calls on tensors take a mask and then a byte of repeats. The bundled ones make this note themselves.
Argument* mask_argument_of(Function& function) {
    for (unsigned index = 1; index + 1 < function.arg_size(); ++index) {
        const Type* type = function.getArg(index)->getType();
        if ((type->isPointerTy() || type->isIntegerTy(64)) && function.getArg(index + 1)->getType()->isIntegerTy(8))
            return function.getArg(index);
    }
    return nullptr;
}

void note_masked_call(IRBuilder<>& builder, Argument& mask, StringRef name) {
    if (!name.contains("(AscendC::LocalTensor<")) return;
    Value* repeats = mask.getParent()->getArg(mask.getArgNo() + 1);
    if (mask.getType()->isIntegerTy()) {
        if (name.contains("unsigned long, unsigned char"))
            note_state(builder, StateNote::CallsWithNumber, &mask, repeats);
    } else if (name.contains("unsigned long*, unsigned char") || name.contains("unsigned long const*, unsigned char")) {
        note_state(builder, StateNote::CallsWithBits, builder.CreateLoad(builder.getInt64Ty(), &mask), repeats);
    }
}

}  // namespace

void note_mask_arguments(Function& function, StringRef symbol) {
    if (!symbol.starts_with("_ZN7AscendC")) return;
    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation(location_of(function));
    if (symbol.contains("13SetVectorMaskI")) {
        note_meant_mode(builder, function, demangle(symbol));
    } else if (Argument* mask = mask_argument_of(function)) {
        note_masked_call(builder, *mask, demangle(symbol));
    }
}

void note_register_uses(Function& function) {
    using enum isa::ScalarOp;
    // The analysis runs only if it is asked something.
    DominatorTree dominators(function);
    AssumptionCache assumptions(function);
    DemandedBits demanded(function, assumptions, dominators);
    for (CallInst* call : instructions_of<CallInst>(function)) {
        if (!is_runtime_call(*call, "davsim_issue")) continue;
        IRBuilder<> builder(call);
        if (accesses_register(*call, WriteRegister, SpecialRegister::Ctrl)) {
            if (const uint64_t kept = bits_kept_from_ctrl(*call->getArgOperand(kIssuedValue)); kept != 0)
                note_state(builder, StateNote::KeepsCtrlBits, builder.getInt64(kept));
        } else if (accesses_register(*call, ReadRegister, SpecialRegister::Ctrl)) {
            if (demanded.getDemandedBits(call) == kMaskModeBit) note_state(builder, StateNote::TestsMaskMode);
        } else if (accesses_register(*call, ReadRegister, SpecialRegister::VectorMaskLow) ||
                   accesses_register(*call, ReadRegister, SpecialRegister::VectorMaskHigh)) {
            note_state(builder, StateNote::ReadsMask, call->getArgOperand(kIssuedRegister));
        }
    }
}

}  // namespace davsim::cc
