// Estimates the registers and the stack that the vendor's compiler would give a thread.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>

#include "tools/cc/pass/threads.h"
#include "tools/cc/rules/rules.h"

namespace davsim::cc {
namespace {

using namespace llvm;

constexpr uint32_t kRegisterBits = 32;

// Conditions live in predicate registers.
uint32_t registers_of(const Value& value) {
    const auto* instruction = dyn_cast<Instruction>(&value);
    Type* type = value.getType();
    if (instruction == nullptr || !type->isSized() || type->isIntOrIntVectorTy(1) || llvm::isa<AllocaInst>(value) ||
        is_launch_constant(value))
        return 0;
    if (type->isPointerTy() && space_in_thread(&value) == isa::Space::UB) return 1;
    return divideCeil(instruction->getDataLayout().getTypeSizeInBits(type).getFixedValue(), kRegisterBits);
}

using LiveValues = DenseMap<const BasicBlock*, SmallPtrSet<const Value*, 16>>;

// An access adds a constant offset itself, so such an address needs only the registers of its base.
const Value* holder_of(const Value* value) {
    const auto* offset = dyn_cast<GetElementPtrInst>(value);
    const bool is_name = llvm::isa<PtrToIntInst>(value) || (offset != nullptr && offset->hasAllConstantIndices());
    return is_name ? holder_of(cast<User>(value)->getOperand(0)) : value;
}

// Walks back from a use to the definition.
void note_life(const Use& use, LiveValues& live_at_end) {
    if (registers_of(*holder_of(use)) == 0) return;
    const auto& value = *cast<Instruction>(holder_of(use));
    const auto* user = cast<Instruction>(use.getUser());
    SmallVector<const BasicBlock*> ends;
    if (const auto* phi = dyn_cast<PHINode>(user)) {
        ends.push_back(phi->getIncomingBlock(use));
    } else if (user->getParent() != value.getParent()) {
        append_range(ends, predecessors(user->getParent()));
    }
    while (!ends.empty()) {
        const BasicBlock* block = ends.pop_back_val();
        if (live_at_end[block].insert(&value).second && block != value.getParent())
            append_range(ends, predecessors(block));
    }
}

uint32_t most_live_in(const BasicBlock& block, SmallPtrSetImpl<const Value*>& live) {
    uint32_t now = 0;
    for (const Value* value : live) now += registers_of(*value);
    uint32_t most = now;
    for (const Instruction& instruction : reverse(block)) {
        if (llvm::isa<PHINode>(instruction)) break;
        if (live.erase(&instruction)) now -= registers_of(instruction);
        for (const Value* operand : instruction.operands()) {
            if (live.insert(holder_of(operand)).second) now += registers_of(*holder_of(operand));
        }
        most = std::max(most, now);
    }
    return most;
}

}  // namespace

bool is_launch_constant(const Value& value) {
    const auto* load = dyn_cast<LoadInst>(&value);
    if (load == nullptr) return false;
    const Value* origin = getUnderlyingObject(load->getPointerOperand(), /*MaxLookup=*/0);
    return origin->getName() == kThreadState ||
           (llvm::isa<Argument>(origin) && load->getFunction()->hasFnAttribute(kThreadEntry));
}

DenseMap<const BasicBlock*, uint32_t> count_live_registers(Function& function) {
    LiveValues live_at_end;
    for (const Instruction& user : instructions(function)) {
        for (const Use& use : user.operands()) note_life(use, live_at_end);
    }
    DenseMap<const BasicBlock*, uint32_t> counts;
    for (const BasicBlock& block : function) counts[&block] = most_live_in(block, live_at_end[&block]);
    return counts;
}

uint32_t count_stack_bytes(Function& function) {
    std::vector<const AllocaInst*> variables;
    for (const AllocaInst* variable : instructions_of<AllocaInst>(function)) {
        if (variable->isStaticAlloca()) variables.push_back(variable);
    }
    return fullest_frame_bytes(function, variables);
}

}  // namespace davsim::cc
