// Describes each basic block of SIMT code: its place in the order that makes threads meet again, and the instructions
// that the chip would need for it, by source line.
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "tools/cc/pass/threads.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using WorkKind = isa::ThreadWorkKind;

struct Cost {
    WorkKind kind = WorkKind::Simple;
    uint64_t count = 0;
};

// Two 16-bit floats share an instruction.
uint64_t instructions_for(const Type* type) {
    const auto* vector = dyn_cast<FixedVectorType>(type);
    if (vector == nullptr) return 1;
    return divideCeil(vector->getNumElements(), type->getScalarType()->is16bitFPTy() ? 2 : 1);
}

bool is_wide(const Value& value) {
    if (value.getType()->isPointerTy()) return space_in_thread(&value) != isa::Space::UB;
    return value.getType()->getScalarSizeInBits() > 32;
}

Cost plain_cost(const Value& like) {
    return {is_wide(like) ? WorkKind::Wide : WorkKind::Simple, instructions_for(like.getType())};
}

bool fits_one_register(const Value* value) {
    const auto* number = dyn_cast<ConstantInt>(value);
    return number != nullptr ? number->getValue().isSignedIntN(32) : llvm::isa<ZExtInst, SExtInst>(value);
}

// Whether it only picks or joins the registers of a wide value.
bool names_halves(const BinaryOperator& operation) {
    using namespace PatternMatch;
    uint64_t number = 0;
    if (!is_wide(operation)) return false;
    if (match(&operation, m_LogicalShift(m_Value(), m_ConstantInt(number)))) return number % 32 == 0;
    return match(&operation, m_c_DisjointOr(m_ZExt(m_Value()), m_Shl(m_Value(), m_SpecificInt(32)))) ||
           match(&operation, m_And(m_Value(), m_SpecificInt(UINT32_MAX)));
}

// A product that only one sum uses becomes part of a multiply-add.
bool is_fused(const BinaryOperator& product) {
    if (!product.hasOneUse() || is_wide(product)) return false;
    const auto& sum = *cast<Instruction>(product.user_back());
    const auto* first = dyn_cast<Instruction>(sum.getOperand(0));
    const bool has_other_product =
        first != nullptr && first != &product && first->hasOneUse() && first->getOpcode() == product.getOpcode();
    return !has_other_product &&
           is_contained({Instruction::Add, Instruction::FAdd, Instruction::FSub}, sum.getOpcode());
}

Cost cost_of_operator(const BinaryOperator& operation) {
    const uint64_t count = instructions_for(operation.getType());
    const unsigned op = operation.getOpcode();
    if (operation.isIntDivRem()) {
        // A constant divisor makes it a product and a shift, and a remainder needs a further product.
        const uint64_t steps = op == Instruction::URem || op == Instruction::SRem ? 3 : 2;
        if (llvm::isa<Constant>(operation.getOperand(1)))
            return {is_wide(operation) ? WorkKind::WideMultiply : WorkKind::Simple, steps * count};
        return {is_wide(operation) ? WorkKind::WideDivide : WorkKind::Divide, count};
    }
    if (op == Instruction::FDiv || op == Instruction::FRem) return {WorkKind::FloatDivide, count};
    if (names_halves(operation) || ((op == Instruction::Mul || op == Instruction::FMul) && is_fused(operation)))
        return {};
    if (op == Instruction::Mul && is_wide(operation) && !all_of(operation.operand_values(), fits_one_register))
        return {WorkKind::WideMultiply, count};
    return plain_cost(operation);
}

Cost cost_of_intrinsic(const IntrinsicInst& call) {
    const Intrinsic::ID id = call.getIntrinsicID();
    const uint64_t count = instructions_for(call.getType());
    if (const auto* block = dyn_cast<MemIntrinsic>(&call)) {
        const auto* bytes = dyn_cast<ConstantInt>(block->getLength());
        return {WorkKind::Stack, bytes != nullptr ? divideCeil(bytes->getZExtValue(), 16) : 1};
    }
    if (call.isAssumeLikeIntrinsic() || id == Intrinsic::fabs || id == Intrinsic::expect) return {};
    if (id == Intrinsic::sqrt) return {WorkKind::Special, count};
    if (is_contained<Intrinsic::ID>(
            {Intrinsic::fptosi_sat, Intrinsic::fptoui_sat, Intrinsic::floor, Intrinsic::ceil, Intrinsic::trunc,
             Intrinsic::rint, Intrinsic::nearbyint, Intrinsic::round, Intrinsic::roundeven},
            id))
        return {WorkKind::Convert, count};
    return plain_cost(call);
}

Cost cost_of_call(const CallBase& call) {
    if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&call)) return cost_of_intrinsic(*intrinsic);
    const auto number = [&](const char* name) {
        uint64_t value = 0;
        call.getFnAttr(name).getValueAsString().getAsInteger(10, value);
        return value;
    };
    if (call.hasFnAttr(kWorkCount)) return {static_cast<WorkKind>(number(kWorkKind)), number(kWorkCount)};
    if (is_runtime_call(call) || call.isInlineAsm()) return {};
    const StringRef name = call.getCalledOperand()->getName();
    if (name == "sqrt" || name == "sqrtf") return {WorkKind::Special, 1};
    if (name == "fmod" || name == "fmodf") return {WorkKind::FloatDivide, 1};
    return {WorkKind::Simple, 2 + call.arg_size()};  // the jumps there and back, and a move for each argument
}

Cost cost_of(const Instruction& instruction) {
    if (const auto* operation = dyn_cast<BinaryOperator>(&instruction)) return cost_of_operator(*operation);
    if (const auto* call = dyn_cast<CallBase>(&instruction)) return cost_of_call(*call);
    if (const auto* branch = dyn_cast<BranchInst>(&instruction)) return {WorkKind::Simple, branch->isConditional()};
    if (const auto* choice = dyn_cast<SwitchInst>(&instruction)) return {WorkKind::Simple, choice->getNumCases() + 1};
    if (llvm::isa<CmpInst>(instruction)) return plain_cost(*instruction.getOperand(0));
    if (llvm::isa<SelectInst>(instruction)) return plain_cost(instruction);
    if (const auto* offset = dyn_cast<GetElementPtrInst>(&instruction)) {
        const auto varies = [](const Value* index) { return !llvm::isa<Constant>(index); };
        return {plain_cost(*offset).kind, static_cast<uint64_t>(count_if(offset->indices(), varies))};
    }
    if (llvm::isa<FPExtInst, FPTruncInst, SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst>(instruction))
        return {WorkKind::Convert, instructions_for(instruction.getType())};
    // The accesses that are left stay within the thread.
    if (llvm::isa<LoadInst, StoreInst>(instruction) && !is_launch_constant(instruction)) return {WorkKind::Stack, 1};
    return {};
}

// In reverse post-order, but with each loop in one piece. Its latch then comes last in it.
void put_in_order(ArrayRef<BasicBlock*> blocks, const Loop* loop, const LoopInfo& loops,
                  std::vector<BasicBlock*>& order) {
    for (BasicBlock* block : blocks) {
        const Loop* own = loops.getLoopFor(block);
        if (own == loop) {
            order.push_back(block);
        } else if (own != nullptr && own->getHeader() == block && own->getParentLoop() == loop) {
            put_in_order(blocks, own, loops, order);
        }
    }
}

bool has_line(const DILocation* location) { return location != nullptr && location->getLine() != 0; }

class StepWriter {
public:
    StepWriter(Function& function, Sites& sites)
        : builder_(function.getContext()), sites_(sites), latest_(definition_of(function)) {}

    // Makes an isa::ThreadStep.
    Constant* describe(const BasicBlock& block, uint32_t order, uint32_t live_registers) {
        const auto located = find_if(block, [](const Instruction& each) { return has_line(each.getDebugLoc()); });
        if (located != block.end()) latest_ = located->getDebugLoc();
        Constant* site = sites_.site(latest_);
        const std::vector<Constant*> work = work_in(block);
        Constant* list = ConstantPointerNull::get(builder_.getPtrTy());
        if (!work.empty()) {
            list = sites_.constant(ConstantArray::get(ArrayType::get(work.front()->getType(), work.size()), work),
                                   "davsim.work");
        }
        return sites_.constant(ConstantStruct::getAnon({site, list, builder_.getInt32(work.size()),
                                                        builder_.getInt32(order), builder_.getInt32(live_registers)}),
                               "davsim.step");
    }

private:
    // Makes an isa::ThreadWork for each line and kind.
    std::vector<Constant*> work_in(const BasicBlock& block) {
        struct Total {
            const DILocation* location;
            uint64_t count;
        };
        MapVector<std::tuple<const DILocation*, unsigned, unsigned>, Total> totals;
        for (const Instruction& instruction : block) {
            // The optimiser takes the line from what it moves, and what was near is the best that is left.
            if (has_line(instruction.getDebugLoc())) latest_ = instruction.getDebugLoc();
            const Cost cost = cost_of(instruction);
            if (cost.count == 0) continue;
            const std::tuple key(latest_ != nullptr ? latest_->getInlinedAt() : nullptr,
                                 latest_ != nullptr ? latest_->getLine() : 0, static_cast<unsigned>(cost.kind));
            totals.try_emplace(key, Total{latest_, 0}).first->second.count += cost.count;
        }
        std::vector<Constant*> work;
        for (const auto& [key, total] : totals) {
            work.push_back(ConstantStruct::getAnon({sites_.site(total.location), builder_.getInt16(std::get<2>(key)),
                                                    builder_.getInt16(std::min<uint64_t>(total.count, UINT16_MAX))}));
        }
        return work;
    }

    IRBuilder<> builder_;
    Sites& sites_;
    const DILocation* latest_;
};

}  // namespace

Steps describe_steps(Function& function, Sites& sites) {
    const ReversePostOrderTraversal<Function*> traversal(&function);
    std::vector<BasicBlock*> order;
    put_in_order(std::vector(traversal.begin(), traversal.end()), nullptr, LoopInfo(DominatorTree(function)), order);

    const DenseMap<const BasicBlock*, uint32_t> registers = count_live_registers(function);
    StepWriter writer(function, sites);
    Steps steps;
    for (BasicBlock* block : order) {
        const uint32_t live = registers.lookup(block);
        steps.blocks.emplace_back(block, writer.describe(*block, steps.blocks.size(), live));
        steps.live_registers = std::max(steps.live_registers, live);
    }
    return steps;
}

}  // namespace davsim::cc
