#include "tools/cc/pass/loop_work.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "tools/cc/pass/runtime_calls.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using isa::ScalarOp;
using isa::Space;

std::pair<const Value*, int64_t> place_of(const Access& access, const DataLayout& layout) {
    const Extent extent(access, layout);
    if (extent.exact) return {extent.object, extent.first};
    return {access.address, 0};
}

// As an index does that takes some mailboxes in turn.
bool goes_in_circles(Value* next, const PHINode& phi) {
    using namespace PatternMatch;
    const auto stepped = m_Add(m_Specific(&phi), m_One());
    return match(next, m_IRem(stepped, m_Value())) || match(next, m_And(stepped, m_LowBitMask())) ||
           match(next, m_Xor(m_Specific(&phi), m_One())) || match(next, m_Sub(m_One(), m_Specific(&phi)));
}

bool is_cross_core(ScalarOp op) { return op >= ScalarOp::SetCrossCore && op <= ScalarOp::WaitIntraBlock; }

bool begins_vector_function(const Instruction* instruction) {
    return is_runtime_call(*instruction, "davsim_vector_begin");
}

// `start`, and the blocks that `next_of` leads to.
ValueSet blocks_from(const BasicBlock* start, function_ref<SmallVector<const BasicBlock*>(const BasicBlock*)> next_of) {
    SetVector<const BasicBlock*> blocks;
    blocks.insert(start);
    for (size_t next = 0; next < blocks.size(); ++next) blocks.set_union(next_of(blocks[next]));
    return {blocks.begin(), blocks.end()};
}

}  // namespace

LoopWork::LoopWork(Loop& loop, const LoopInfo& loops, const DominatorTree& dominators)
    : loop_(loop), loops_(loops), dominators_(dominators) {
    LoopBlocksRPO blocks(&loop);
    blocks.perform(&loops);
    for (BasicBlock* block : blocks) append_range(instructions_, make_pointer_range(*block));
    for (PHINode& phi : loop.getHeader()->phis()) {
        if (std::optional<Position> position = position_of(phi)) {
            positions_[&phi] = std::move(*position);
            continue;
        }
        moving_.insert(&phi);
        if (is_counter(phi)) counted_.insert(&phi);
    }
    find_moving();
}

std::optional<LoopWork::Position> LoopWork::position_of(PHINode& phi) const {
    using namespace PatternMatch;
    Position position;
    bool can_stay = false;
    SmallSetVector<Instruction*, 8> choices;
    // `edge` is the branch that chooses this value for the next round, if one does.
    const auto consider = [&](Value* value, std::optional<Edge> edge) {
        auto* step = dyn_cast<Instruction>(value);
        if (value == &phi || loop_.isLoopInvariant(value) || goes_in_circles(value, phi)) {
            can_stay = true;
        } else if (match(value, m_c_Add(m_Specific(&phi), m_ZExt(m_Cmp())))) {
            can_stay = position.steps_without_branch = true;
        } else if (llvm::isa<SelectInst>(step) || (llvm::isa<PHINode>(step) && step->getParent() != phi.getParent())) {
            choices.insert(step);
        } else if (edge) {
            position.steps.push_back(*edge);
        } else {
            position.steps_without_branch = true;
        }
    };
    consider(phi.getIncomingValueForBlock(loop_.getLoopLatch()), std::nullopt);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
    for (size_t next = 0; next < choices.size(); ++next) {
        Instruction* choice = choices[next];
        if (auto* join = dyn_cast<PHINode>(choice)) {
            for (const Use& way : join->incoming_values())
                consider(way, Edge(join->getIncomingBlock(way), join->getParent()));
        } else {
            for (Value* side : drop_begin(choice->operands())) consider(side, std::nullopt);
        }
    }
    return can_stay ? std::optional(std::move(position)) : std::nullopt;
}

// Whether every round adds something to it, or takes something away.
bool LoopWork::is_counter(const PHINode& phi) const {
    SmallSetVector<const Value*, 8> terms;
    terms.insert(phi.getIncomingValueForBlock(loop_.getLoopLatch()));
    for (size_t next = 0; next < terms.size(); ++next) {
        const auto* step = dyn_cast<Instruction>(terms[next]);
        if (step == nullptr || !loop_.contains(step)) continue;
        const bool adds = step->getOpcode() == Instruction::Add;
        if (adds) terms.insert(step->getOperand(1));
        if (adds || step->getOpcode() == Instruction::Sub || llvm::isa<GetElementPtrInst, CastInst>(step))
            terms.insert(step->getOperand(0));
    }
    return terms.contains(&phi);
}

// The variable that it writes, if it does so once in every round.
std::optional<LoopWork::Place> LoopWork::rewritten_place(Instruction& instruction) const {
    const std::optional<Access> write = written_by(instruction);
    const BasicBlock* block = instruction.getParent();
    if (!write || write->space != Space::Local || loops_.getLoopFor(block) != &loop_ ||
        !dominators_.dominates(block, loop_.getLoopLatch())) {
        return std::nullopt;
    }
    return place_of(*write, instruction.getDataLayout());
}

void LoopWork::find_moving() {
    // Whether each such variable moves. At first it holds what the last round left.
    DenseMap<Place, bool> variables;
    for (Instruction* instruction : instructions_) {
        if (const std::optional<Place> place = rewritten_place(*instruction))
            variables[*place] = !loop_.hasLoopInvariantOperands(instruction) || !llvm::isa<StoreInst>(instruction);
    }
    ValueSet passed;
    const auto reads_what_moves = [&](Instruction& reader) {
        const std::optional<Access> read = read_by(reader);
        if (!read) return false;
        // Copies change UB. A word of GM that only places a flag, such as one of the tiling, is taken to stay.
        if (read->space != Space::Local) return read->space == Space::UB || is_runtime_call(reader, "davsim_atomic");
        const std::optional<Instructions> writes = nearby_writes(reader);
        if (writes && all_of(*writes, [&](const Instruction* write) { return passed.contains(write); }))
            return any_of(*writes, [&](const Instruction* write) { return moves(write); });
        return variables.lookup(place_of(*read, reader.getDataLayout()));
    };
    for (Instruction* step : instructions_) {
        if (llvm::isa<PHINode>(step) && step->getParent() == loop_.getHeader()) continue;
        const auto has_operand_in = [&](const ValueSet& values) {
            return any_of(step->operands(), [&](const Value* operand) { return values.contains(operand); });
        };
        if (has_operand_in(moving_) || reads_what_moves(*step)) moving_.insert(step);
        if (llvm::isa<BinaryOperator, CastInst, GetElementPtrInst, MinMaxIntrinsic>(step) && has_operand_in(counted_))
            counted_.insert(step);
        if (const std::optional<Place> place = rewritten_place(*step)) variables[*place] = moves(step);
        passed.insert(step);
    }
}

bool LoopWork::compares_counter(const Instruction& instruction) const {
    return llvm::isa<ICmpInst>(instruction) &&
           any_of(instruction.operands(), [&](const Value* side) { return counted_.contains(side); });
}

// What the loop computes its addresses in GM from.
ValueSet LoopWork::sources_of_addresses() const {
    SetVector<const Value*> sources;
    for (Instruction* instruction : instructions_) {
        for (const std::optional<Access>& access : {read_by(*instruction), written_by(*instruction)}) {
            if (access && (access->space == Space::GM || access->space == Space::Unknown))
                sources.insert(access->address);
        }
    }
    for (size_t next = 0; next < sources.size(); ++next) {
        const auto* step = dyn_cast<Instruction>(sources[next]);
        if (step != nullptr && loop_.contains(step) && !positions_.contains(step))
            sources.insert(step->op_begin(), step->op_end());
    }
    return {sources.begin(), sources.end()};
}

ValueSet LoopWork::working_blocks(const ValueSet& deciding) const {
    const auto any_deciding = [&](auto test) {
        return any_of(instructions_, [&](const Instruction* step) { return deciding.contains(step) && test(*step); });
    };
    // A wait may add up its flags in a vector function, but then it stores no result, and seeks no tolerance.
    const bool computes = any_of(instructions_, begins_vector_function);
    const bool converges = any_deciding([&](const Instruction& step) { return compares_counter(step); }) &&
                           any_deciding([](const Instruction& step) { return llvm::isa<FCmpInst>(step); });
    // A queue's buffers and its own variables also move, and a wait may use one.
    const auto advances = [&](const std::optional<Access>& access) {
        if (!access || access->space == Space::Local) return false;
        return access->space == Space::GM ? moves(access->address) : counted_.contains(access->address);
    };
    ValueSet blocks;
    for (Instruction* step : instructions_) {
        const std::optional<ScalarOp> op = op_of(*step);
        const std::optional<Access> write = written_by(*step);
        if (advances(read_by(*step)) || advances(write) || (op && (isa::is_matrix_work(*op) || is_cross_core(*op))) ||
            (computes && write && write->space == Space::GM) || (converges && begins_vector_function(step))) {
            blocks.insert(step->getParent());
        }
    }
    return blocks;
}

ValueSet LoopWork::idle_blocks(const ValueSet& deciding) const {
    DenseSet<Edge> steps;
    int unseen_steps = 0;
    for (const Value* source : sources_of_addresses()) {
        const auto position = positions_.find(source);
        if (position == positions_.end()) continue;
        steps.insert(position->second.steps.begin(), position->second.steps.end());
        unseen_steps += position->second.steps_without_branch ? 1 : 0;
    }
    // One of the two steps on in every round, as in a merge or a binary search.
    if (unseen_steps > 1) return {};

    // A block is busy if it works, or if nothing that the loop waits for can keep the round from working after it.
    ValueSet busy = working_blocks(deciding);
    const BasicBlock *header = loop_.getHeader(), *latch = loop_.getLoopLatch();
    const auto is_idle = [&](const BasicBlock* from, const BasicBlock* to) {
        return loop_.contains(from) && loop_.contains(to) && !steps.contains({from, to}) && !busy.contains(from) &&
               (to == header || !busy.contains(to));
    };
    SmallVector<const BasicBlock*> pending(loop_.blocks());
    while (!pending.empty()) {
        const BasicBlock* block = pending.pop_back_val();
        if (!loop_.contains(block) || busy.contains(block)) continue;
        const auto inside = make_filter_range(successors(block), [&](auto* next) { return loop_.contains(next); });
        const auto idles = [&](const BasicBlock* next) { return is_idle(block, next); };
        const Instruction* branch = block->getTerminator();
        const bool chooses = branch->getNumSuccessors() > 1 && deciding.contains(branch->getOperand(0));
        if (chooses ? any_of(inside, idles) : all_of(inside, idles)) continue;
        busy.insert(block);
        append_range(pending, predecessors(block));
    }
    if (busy.contains(header) || busy.contains(latch)) return {};

    ValueSet idle = blocks_from(header, [&](const BasicBlock* block) {
        return to_vector(make_filter_range(successors(block), [&](auto* next) { return is_idle(block, next); }));
    });
    set_intersect(
        idle, blocks_from(latch, [&](const BasicBlock* block) {
            return to_vector(make_filter_range(predecessors(block), [&](auto* last) { return is_idle(last, block); }));
        }));
    return idle.contains(latch) ? idle : ValueSet();
}

}  // namespace davsim::cc
