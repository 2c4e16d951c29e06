#include "tools/cc/pass/loop_inputs.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "tools/cc/pass/runtime_calls.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using isa::Space;

// Runtime calls take a space and then an address, as an integer.
Access access_at(const Instruction& call, unsigned space, unsigned bytes) {
    const auto* bits = dyn_cast<ConstantInt>(call.getOperand(space));
    return {bits != nullptr ? static_cast<Space>(bits->getZExtValue() & ~isa::kAutoSynchronised) : Space::Unknown,
            call.getOperand(space + 1), call.getOperand(bytes)};
}

Access local_access(Instruction& access) {
    const uint64_t bytes = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
    return {Space::Local, getLoadStorePointerOperand(&access),
            ConstantInt::get(Type::getInt64Ty(access.getContext()), bytes)};
}

std::optional<Access> written_by(Instruction& instruction) {
    if (llvm::isa<StoreInst>(instruction)) return local_access(instruction);
    if (auto* block = dyn_cast<MemIntrinsic>(&instruction))
        return Access{Space::Local, block->getRawDest(), block->getLength()};
    if (is_runtime_call(instruction, "davsim_move")) return access_at(instruction, 1, 5);
    if (is_runtime_call(instruction, "davsim_fill")) return access_at(instruction, 1, 4);
    return std::nullopt;
}

// The bytes of an object that an access may touch: all of them, unless it is exact.
struct Extent {
    Extent(const Access& access, const DataLayout& layout) {
        const Value* pointer = access.address;
        if (const auto* word = dyn_cast<PtrToIntOperator>(pointer)) pointer = word->getPointerOperand();
        object = getUnderlyingObject(pointer, /*MaxLookup=*/0);
        const auto* bytes = dyn_cast_or_null<ConstantInt>(access.bytes);
        if (bytes == nullptr || !pointer->getType()->isPointerTy()) return;
        exact = GetPointerBaseWithConstantOffset(pointer, first, layout) == object;
        end = first + bytes->getSExtValue();
    }

    bool overlaps(const Extent& other) const {
        return !exact || !other.exact || (first < other.end && other.first < end);
    }
    bool covers(const Extent& other) const { return exact && other.exact && first <= other.first && other.end <= end; }

    const Value* object = nullptr;
    bool exact = false;
    int64_t first = 0;
    int64_t end = 0;
};

// As after a failed assertion. A branch that leads there decides nothing about a kernel that goes on.
bool is_dead_end(const BasicBlock* block) { return llvm::isa<UnreachableInst>(block->getTerminator()); }

void add_condition(const BasicBlock& block, LoopInputs::Values& conditions) {
    const Instruction* branch = block.getTerminator();
    if (count_if(successors(&block), std::not_fn(is_dead_end)) > 1) conditions.push_back(branch->getOperand(0));
}

// The conditions on the ways to `block` from `top`, which dominates it.
void add_conditions_between(const BasicBlock* top, const BasicBlock* block, LoopInputs::Values& conditions) {
    if (top == block) return;
    SmallSetVector<const BasicBlock*, 8> way(pred_begin(block), pred_end(block));
    for (size_t next = 0; next < way.size(); ++next) {
        const BasicBlock* step = way[next];
        add_condition(*step, conditions);
        if (step != top) way.insert(pred_begin(step), pred_end(step));
    }
}

// Walks back from `reader` through the blocks that are `wanted`. All accesses of one type share a staging variable, so
// a write must hide those before it.
LoopInputs::Writes last_writes(const Access& read, Instruction& reader, function_ref<bool(const BasicBlock*)> wanted) {
    const DataLayout& layout = reader.getDataLayout();
    const Extent bytes(read, layout);
    LoopInputs::Writes writes;
    SmallSetVector<Instruction*, 8> starts;
    starts.insert(&reader);
    const auto finds_cover_before = [&](Instruction& start) {
        for (Instruction* before = start.getPrevNode(); before != nullptr; before = before->getPrevNode()) {
            const std::optional<Access> write = written_by(*before);
            if (!write) continue;
            const Extent written(*write, layout);
            if (written.object != bytes.object || !written.overlaps(bytes)) continue;
            writes.push_back(before);
            if (written.covers(bytes)) return true;
        }
        return false;
    };
    for (size_t next = 0; next < starts.size(); ++next) {
        if (finds_cover_before(*starts[next])) continue;
        for (BasicBlock* block : predecessors(starts[next]->getParent())) {
            if (wanted(block)) starts.insert(block->getTerminator());
        }
    }
    return writes;
}

}  // namespace

std::optional<Access> read_by(Instruction& instruction) {
    if (llvm::isa<LoadInst>(instruction)) return local_access(instruction);
    if (auto* block = dyn_cast<MemTransferInst>(&instruction))
        return Access{Space::Local, block->getRawSource(), block->getLength()};
    if (is_runtime_call(instruction, "davsim_move")) return access_at(instruction, 3, 5);
    if (is_runtime_call(instruction, "davsim_atomic")) return access_at(instruction, 1, 3);
    if (!is_runtime_call(instruction, "davsim_issue")) return std::nullopt;
    // The site, the operation and the count of operands come before UB's address and GM's.
    const auto* op = dyn_cast<ConstantInt>(instruction.getOperand(1));
    if (op == nullptr || !op->equalsInt(static_cast<uint64_t>(isa::ScalarOp::CopyGmToUb))) return std::nullopt;
    return Access{Space::GM, instruction.getOperand(4), nullptr};
}

LoopInputs::LoopInputs(const Loop& loop, const LoopInfo& loops, const DominatorTree& dominators)
    : loop_(loop), loops_(loops), dominators_(dominators) {
    for (BasicBlock* block : loop.blocks()) {
        for (Instruction& instruction : *block) {
            if (const std::optional<Access> write = written_by(instruction))
                written_.insert(Extent(*write, instruction.getDataLayout()).object);
        }
    }
}

LoopInputs::Values LoopInputs::exit_conditions(const Loop& loop) const {
    Values conditions;
    SmallVector<Loop::Edge> exits;
    loop.getExitEdges(exits);
    const BasicBlock* latch = loop.getLoopLatch();
    for (const auto& [inside, outside] : exits) {
        if (is_dead_end(outside)) continue;
        add_condition(*inside, conditions);
        if (latch != nullptr)
            add_conditions_between(dominators_.findNearestCommonDominator(inside, latch), inside, conditions);
    }
    return conditions;
}

LoopInputs::Values LoopInputs::inputs_through(Value* operand, const Instruction& user) const {
    Values inputs = {operand};
    const auto* source = dyn_cast<Instruction>(operand);
    if (source == nullptr || !loop_.contains(source)) return inputs;
    for (const Loop* inner = loops_.getLoopFor(source->getParent()); inner != &loop_ && !inner->contains(&user);
         inner = inner->getParentLoop()) {
        inputs.append(exit_conditions(*inner));
    }
    return inputs;
}

LoopInputs::Values LoopInputs::inputs_of(Instruction& instruction) const {
    Values inputs;
    for (Value* operand : instruction.operands()) inputs.append(inputs_through(operand, instruction));
    const BasicBlock* block = instruction.getParent();
    if (llvm::isa<PHINode>(instruction) && !loops_.isLoopHeader(block))
        add_conditions_between(dominators_.getNode(block)->getIDom()->getBlock(), block, inputs);
    for (Instruction* write : writes_read_by(instruction)) {
        inputs.append(inputs_through(write, instruction));
        add_conditions_between(dominators_.findNearestCommonDominator(write->getParent(), block), write->getParent(),
                               inputs);
    }
    return inputs;
}

bool LoopInputs::reads_earlier_round(Instruction& instruction) const {
    const auto may_come_later = [&](const Instruction* write) { return !dominators_.dominates(write, &instruction); };
    const Writes writes = writes_read_by(instruction);
    return !writes.empty() && all_of(writes, may_come_later);
}

LoopInputs::Writes LoopInputs::writes_read_by(Instruction& reader) const {
    const std::optional<Access> read = read_by(reader);
    if (!read || !written_.contains(Extent(*read, reader.getDataLayout()).object)) return {};
    return last_writes(*read, reader, [&](const BasicBlock* block) { return loop_.contains(block); });
}

LoopInputs::Writes LoopInputs::writes_on_entry(Instruction& reader) const {
    const std::optional<Access> read = read_by(reader);
    if (!read) return {};
    Writes writes = last_writes(*read, reader, [](const BasicBlock*) { return true; });
    erase_if(writes, [&](const Instruction* write) { return loop_.contains(write); });
    return writes;
}

}  // namespace davsim::cc
