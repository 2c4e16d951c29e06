// Marks the reads with which a kernel waits for another core. The model cannot tell them from races by watching,
// since the first try may succeed. A loop waits on a read if what it reads decides whether the loop ends, and a round
// can come back to the same read with no work done.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "tools/cc/pass/loop_work.h"
#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using isa::ScalarOp;
using isa::Space;

constexpr int kFirstTryInstructions = 1024;  // how far before its loop one is looked for
constexpr int kDeepestAddress = 8;

bool reads_data(Instruction& instruction) {
    const std::optional<Access> read = read_by(instruction);
    return read && read->space != Space::Local;
}

// An atomic access needs no mark.
bool may_poll(Instruction& instruction) {
    const std::optional<Access> read = read_by(instruction);
    return read && (read->space == Space::GM || read->space == Space::Unknown || read->space == Space::SSBuffer) &&
           !is_runtime_call(instruction, "davsim_atomic");
}

// The same place, where the optimiser has left two computations of its address, or two loads of a member.
bool is_same_address(const Value* first, const Value* second, int depth = 0) {
    if (first == second) return true;
    const auto* one = dyn_cast<Instruction>(first);
    const auto* other = dyn_cast<Instruction>(second);
    if (one == nullptr || other == nullptr || depth == kDeepestAddress || !one->isSameOperationAs(other)) return false;
    if (const auto* load = dyn_cast<LoadInst>(one)) {
        const auto* variable = dyn_cast<AllocaInst>(load->getPointerOperand());
        if (variable != nullptr && !variable->getAllocatedType()->isAggregateType()) return false;
    } else if (!llvm::isa<CastInst, GetElementPtrInst, BinaryOperator>(one)) {
        return false;
    }
    return std::equal(one->op_begin(), one->op_end(), other->op_begin(),
                      [&](const Value* left, const Value* right) { return is_same_address(left, right, depth + 1); });
}

// In `seen = *flag; while (!seen) seen = *flag;` the first try stands before the loop.
Instruction* first_try_of(Instruction& poll, const Loop& loop, const DominatorTree& dominators) {
    const Value* address = read_by(poll)->address;
    int budget = kFirstTryInstructions;
    for (const DomTreeNode* node = dominators.getNode(loop.getHeader())->getIDom(); node != nullptr;
         node = node->getIDom()) {
        for (Instruction& earlier : reverse(*node->getBlock())) {
            if (--budget == 0) return nullptr;
            if (may_poll(earlier) && op_of(earlier) == op_of(poll) &&
                is_same_address(read_by(earlier)->address, address)) {
                return &earlier;
            }
        }
    }
    return nullptr;
}

// Bytes of UB, counted from a value that is not known.
struct UbBytes {
    UbBytes(const Access& access, const DataLayout& layout) : base(access.address) {
        while (const auto* step = dyn_cast_or_null<Operator>(base)) {
            const auto* term =
                step->getOpcode() == Instruction::Add ? dyn_cast<ConstantInt>(step->getOperand(1)) : nullptr;
            if (term != nullptr) {
                first += term->getSExtValue();
            } else if (const auto* element = dyn_cast<GEPOperator>(step)) {
                APInt offset(layout.getIndexTypeSizeInBits(element->getType()), 0);
                indexed |= !element->accumulateConstantOffset(layout, offset);
                first += offset.getSExtValue();
            } else if (!Instruction::isCast(step->getOpcode())) {
                break;
            }
            base = step->getOperand(0);
        }
        if (const auto* number = dyn_cast<ConstantInt>(base)) first += number->getSExtValue();
        if (llvm::isa<ConstantInt, ConstantPointerNull>(base)) base = nullptr;
        if (const auto* bytes = dyn_cast_or_null<ConstantInt>(access.bytes)) end = first + bytes->getSExtValue();
    }

    bool meets(const UbBytes& other) const {
        return base == other.base && (indexed || other.indexed || (first < other.end && other.first < end));
    }

    const Value* base;
    int64_t first = 0;
    int64_t end = INT64_MAX;
    bool indexed = false;  // it may lie anywhere from `base`
};

// Those of `copies` that may bring what scalar code reads at `tested`.
Instructions copies_to(const UbBytes& tested, const Instructions& copies) {
    Instructions sure, possible;
    for (Instruction* copy : copies) {
        const UbBytes filled(*written_by(*copy), copy->getDataLayout());
        if (filled.meets(tested)) sure.push_back(copy);
        if (filled.meets(tested) || filled.base != tested.base) possible.push_back(copy);
    }
    return sure.empty() || tested.indexed ? possible : sure;
}

// The reads that the loop waits on, atomic ones too.
Instructions awaited_reads(Loop& loop, const LoopInfo& loops, const DominatorTree& dominators) {
    const LoopWork work(loop, loops, dominators);
    // A loop that counts up to a bound waits for nobody, wherever the bound comes from.
    const ValueSet deciding =
        deciding_values(loop, loops, dominators, [&](const Instruction& step) { return work.compares_counter(step); });
    const ValueSet idle = work.idle_blocks(deciding);

    Instructions awaited, copies;
    std::vector<UbBytes> tested;
    bool rearranges_ub = false;
    for (BasicBlock* block : loop.blocks()) {
        if (!idle.contains(block)) continue;
        for (Instruction& step : *block) {
            rearranges_ub |= is_runtime_call(step, "davsim_vector_begin") || op_of(step) == ScalarOp::CopyUbToUb;
            if (op_of(step) == ScalarOp::CopyGmToUb) copies.push_back(&step);
            if (!deciding.contains(&step) || !reads_data(step)) continue;
            const Access read = *read_by(step);
            if (read.space == Space::UB) {
                tested.emplace_back(read, step.getDataLayout());
            } else if (!work.moves(read.address)) {
                awaited.push_back(&step);
            }
        }
    }
    for (const UbBytes& bytes : tested) awaited.append(rearranges_ub ? copies : copies_to(bytes, copies));
    return awaited;
}

}  // namespace

// Needs loops in LLVM's simplified form.
void mark_polls(Function& function) {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    SetVector<Instruction*> polls;
    for (Loop* loop : loops.getLoopsInPreorder()) {
        const auto has_read = [](BasicBlock* block) { return any_of(*block, reads_data); };
        if (loop->getLoopLatch() == nullptr || none_of(loop->blocks(), has_read)) continue;
        const Instructions awaited = awaited_reads(*loop, loops, dominators);
        if (!awaited.empty()) addStringMetadataToLoop(loop, kWaitingLoop, 1);
        for (Instruction* read : SetVector<Instruction*>(awaited.begin(), awaited.end())) {
            if (!may_poll(*read)) continue;
            polls.insert(read);
            if (Instruction* first = first_try_of(*read, *loop, dominators)) polls.insert(first);
        }
    }
    for (Instruction* poll : polls) {
        IRBuilder<> builder(poll);
        call_runtime(builder, "davsim_poll");
    }
}

}  // namespace davsim::cc
