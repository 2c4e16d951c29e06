#include "tools/cc/pass/loop_inputs.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "tools/cc/pass/runtime_calls.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using isa::ScalarOp;
using isa::Space;

constexpr int kNearbyInstructions = 128;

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

// The site, the operation and the count of operands come before the BurstOperands.
Access end_of_copy(const Instruction& copy, Space space) {
    const auto* bursts = dyn_cast<ConstantInt>(copy.getOperand(5));
    return {space, copy.getOperand(space == Space::UB ? 3 : 4),
            bursts != nullptr && bursts->isOne() ? copy.getOperand(6) : nullptr};
}

// As after a failed assertion. A branch that leads there decides nothing about a kernel that goes on.
bool is_dead_end(const BasicBlock* block) { return llvm::isa<UnreachableInst>(block->getTerminator()); }

// A loop's writes to variables, by the words that they touch. Each is handed out once, in whatever order they run.
class VariableWrites {
public:
    explicit VariableWrites(const Loop& loop) {
        for (BasicBlock* block : loop.blocks()) {
            for (Instruction& instruction : *block) {
                const std::optional<Access> write = written_by(instruction);
                if (!write || write->space != Space::Local) continue;
                const Extent extent(*write, instruction.getDataLayout());
                lists_[{extent.object, kAll}].push_back(&instruction);
                for (const int64_t word : words_of(extent, kUnplaced))
                    lists_[{extent.object, word}].push_back(&instruction);
            }
        }
    }

    Instructions take_those_of(const Extent& read) {
        SmallVector<int64_t> words = words_of(read, kAll);
        words.push_back(kUnplaced);
        Instructions writes;
        for (const int64_t word : words) writes.append(std::exchange(lists_[{read.object, word}], {}));
        return writes;
    }

private:
    static constexpr int64_t kAll = -1, kUnplaced = -2;
    static constexpr int64_t kWordBytes = 4, kMostPlacedBytes = 1024;

    static SmallVector<int64_t> words_of(const Extent& extent, int64_t otherwise) {
        if (!extent.exact || extent.first < 0 || extent.end - extent.first > kMostPlacedBytes) return {otherwise};
        return to_vector(seq(extent.first / kWordBytes, (extent.end + kWordBytes - 1) / kWordBytes));
    }

    DenseMap<std::pair<const Value*, int64_t>, Instructions> lists_;
};

// Walks back from the exits. Each instruction and block is followed once.
class ExitSlice {
public:
    ExitSlice(const Loop& loop, const LoopInfo& loops, const DominatorTree& dominators)
        : loop_(loop), loops_(loops), dominators_(dominators), writes_(loop) {}

    ValueSet find(function_ref<bool(const Instruction&)> opaque) {
        SmallVector<Loop::Edge> exits;
        loop_.getExitEdges(exits);
        for (const auto& [inside, outside] : exits) {
            if (is_dead_end(outside)) continue;
            add_condition(*inside);
            add_guards(inside);
        }
        while (!pending_.empty()) {
            Value* value = pending_.pop_back_val();
            if (auto* block = dyn_cast<BasicBlock>(value)) {
                add_ways_to(block);
            } else if (auto* step = cast<Instruction>(value); !opaque(*step)) {
                add_inputs(*step);
            }
        }
        return std::move(found_);
    }

private:
    // A block stands for the choice among the ways to it from its dominator.
    void add(Value* value) {
        const auto* instruction = dyn_cast<Instruction>(value);
        const BasicBlock* block = instruction != nullptr ? instruction->getParent() : dyn_cast<BasicBlock>(value);
        if (block == nullptr || !loop_.contains(block) || value == loop_.getHeader()) return;
        if (found_.insert(value).second) pending_.push_back(value);
    }

    BasicBlock* dominator_of(const BasicBlock* block) const {
        return dominators_.getNode(block)->getIDom()->getBlock();
    }

    void add_condition(const BasicBlock& block) {
        if (count_if(successors(&block), std::not_fn(is_dead_end)) > 1) add(block.getTerminator()->getOperand(0));
    }

    void add_ways_to(BasicBlock* block) {
        const BasicBlock* top = dominator_of(block);
        add_condition(*top);
        for (BasicBlock* step : predecessors(block)) {
            for (; step != top && loop_.contains(step); step = dominator_of(step)) {
                add_condition(*step);
                add(step);
            }
        }
    }

    // What decides whether a round runs this block, and how often.
    void add_guards(BasicBlock* block) {
        add(loops_.getLoopFor(block)->getHeader());
        for (; !dominators_.dominates(block, loop_.getLoopLatch()) && guarded_.insert(block).second;
             block = dominator_of(block)) {
            add(block);
        }
    }

    void add_inputs(Instruction& step) {
        const std::optional<Access> read = read_by(step);
        if (read && read->space != Space::Local) {
            // Where in UB a flag is kept has nothing to do with what is waited for.
            if (read->space != Space::UB) add(read->address);
            return;
        }
        for (Value* operand : step.operands()) add(operand);
        if (llvm::isa<PHINode>(step)) add(step.getParent());
        if (!read) return;
        std::optional<Instructions> writes = nearby_writes(step);
        if (!writes) writes = writes_.take_those_of({*read, step.getDataLayout()});
        for (Instruction* write : *writes) {
            if (!loop_.contains(write)) continue;
            add(write);
            if (write->getParent() != step.getParent() || step.comesBefore(write)) add_guards(write->getParent());
        }
    }

    const Loop& loop_;
    const LoopInfo& loops_;
    const DominatorTree& dominators_;
    VariableWrites writes_;
    ValueSet found_, guarded_;
    SmallVector<Value*> pending_;
};

}  // namespace

std::optional<ScalarOp> op_of(const Instruction& instruction) {
    if (!is_runtime_call(instruction, "davsim_issue")) return std::nullopt;
    const auto* op = dyn_cast<ConstantInt>(instruction.getOperand(1));
    return op != nullptr ? std::optional(static_cast<ScalarOp>(op->getZExtValue())) : std::nullopt;
}

std::optional<Access> read_by(Instruction& instruction) {
    if (llvm::isa<LoadInst>(instruction)) return local_access(instruction);
    if (auto* block = dyn_cast<MemTransferInst>(&instruction))
        return Access{Space::Local, block->getRawSource(), block->getLength()};
    if (is_runtime_call(instruction, "davsim_move")) return access_at(instruction, 3, 5);
    if (is_runtime_call(instruction, "davsim_atomic")) return access_at(instruction, 1, 3);
    if (op_of(instruction) == ScalarOp::CopyGmToUb) return end_of_copy(instruction, Space::GM);
    return std::nullopt;
}

std::optional<Access> written_by(Instruction& instruction) {
    if (llvm::isa<StoreInst>(instruction)) return local_access(instruction);
    if (auto* block = dyn_cast<MemIntrinsic>(&instruction))
        return Access{Space::Local, block->getRawDest(), block->getLength()};
    if (is_runtime_call(instruction, "davsim_move")) return access_at(instruction, 1, 5);
    if (is_runtime_call(instruction, "davsim_fill")) return access_at(instruction, 1, 4);
    if (op_of(instruction) == ScalarOp::CopyGmToUb) return end_of_copy(instruction, Space::UB);
    if (op_of(instruction) == ScalarOp::CopyUbToGm) return end_of_copy(instruction, Space::GM);
    return std::nullopt;
}

Extent::Extent(const Access& access, const DataLayout& layout) {
    const Value* pointer = access.address;
    if (const auto* word = dyn_cast<PtrToIntOperator>(pointer)) pointer = word->getPointerOperand();
    object = getUnderlyingObject(pointer, /*MaxLookup=*/0);
    const auto* bytes = dyn_cast_or_null<ConstantInt>(access.bytes);
    if (bytes == nullptr || !pointer->getType()->isPointerTy()) return;
    exact = GetPointerBaseWithConstantOffset(pointer, first, layout) == object;
    end = first + bytes->getSExtValue();
}

std::optional<Instructions> nearby_writes(Instruction& reader) {
    const DataLayout& layout = reader.getDataLayout();
    const Extent read(*read_by(reader), layout);
    if (!read.exact) return std::nullopt;
    Instructions writes;
    int budget = kNearbyInstructions;
    const auto finds_cover_before = [&](Instruction& start) {
        for (Instruction* before = start.getPrevNode(); before != nullptr && --budget > 0;
             before = before->getPrevNode()) {
            const std::optional<Access> access = written_by(*before);
            if (!access || access->space != Space::Local) continue;
            const Extent write(*access, layout);
            if (write.object != read.object || (write.exact && (write.end <= read.first || read.end <= write.first)))
                continue;
            writes.push_back(before);
            if (write.exact && write.first <= read.first && read.end <= write.end) return true;
        }
        return false;
    };
    SmallSetVector<Instruction*, 8> starts;
    starts.insert(&reader);
    for (size_t next = 0; next < starts.size(); ++next) {
        if (finds_cover_before(*starts[next])) continue;
        if (--budget <= 0) return std::nullopt;
        for (BasicBlock* block : predecessors(starts[next]->getParent())) starts.insert(block->getTerminator());
    }
    return writes;
}

ValueSet deciding_values(const Loop& loop, const LoopInfo& loops, const DominatorTree& dominators,
                         function_ref<bool(const Instruction&)> opaque) {
    return ExitSlice(loop, loops, dominators).find(opaque);
}

}  // namespace davsim::cc
