// Marks the reads with which a kernel waits for another core. The model cannot tell them from races by watching,
// since the first try may succeed.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "tools/cc/pass/loop_inputs.h"
#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using isa::Space;
using Values = LoopInputs::Values;
using Trail = SmallSetVector<Value*, 16>;

// `start`, and all that `inputs_of` leads to from the instructions on the way.
Trail trail_from(const Values& start, function_ref<Values(Instruction&)> inputs_of) {
    Trail trail(start.begin(), start.end());
    for (size_t next = 0; next < trail.size(); ++next) {
        auto* instruction = dyn_cast<Instruction>(trail[next]);
        if (instruction == nullptr) continue;
        const Values inputs = inputs_of(*instruction);
        trail.insert(inputs.begin(), inputs.end());
    }
    return trail;
}

Trail terms_of(const Values& values) {
    return trail_from(values, [](Instruction& step) {
        const bool computes = llvm::isa<BinaryOperator, CastInst, GetElementPtrInst, MinMaxIntrinsic>(step);
        return computes ? Values(step.operands()) : Values{};
    });
}

// A scalar read of something other than the core's own variables.
bool reads_data(Instruction& instruction) {
    const std::optional<Access> read = read_by(instruction);
    return read && read->space != Space::Local && !is_runtime_call(instruction, "davsim_issue");
}

bool may_poll(Instruction& instruction) {
    const std::optional<Access> read = read_by(instruction);
    return read && (read->space == Space::GM || read->space == Space::Unknown) &&
           !is_runtime_call(instruction, "davsim_atomic");
}

// Whether every round adds something to it, or takes something away.
bool is_counter(const PHINode& phi, const Loop& loop) {
    if (loop.getLoopLatch() == nullptr) return false;
    const Trail terms = trail_from({phi.getIncomingValueForBlock(loop.getLoopLatch())}, [](Instruction& step) {
        if (step.getOpcode() == Instruction::Add) return Values(step.operands());
        const bool moves = step.getOpcode() == Instruction::Sub || llvm::isa<GetElementPtrInst, CastInst>(step);
        return moves ? Values{step.getOperand(0)} : Values{};
    });
    return is_contained(terms, &phi);
}

// Whether some rounds step it on by a constant, and others keep it or start it afresh, as in a walk along flags.
bool steps_or_retries(PHINode& phi, const Loop& loop) {
    if (loop.getLoopLatch() == nullptr) return false;
    const auto chooses = [&](Value* value) {
        return value != &phi && llvm::isa<PHINode, SelectInst>(value) && !loop.isLoopInvariant(value);
    };
    const Trail next = trail_from({phi.getIncomingValueForBlock(loop.getLoopLatch())}, [&](Instruction& step) {
        return chooses(&step) ? Values(drop_begin(step.operands(), llvm::isa<SelectInst>(step) ? 1 : 0)) : Values{};
    });
    using namespace PatternMatch;
    bool retries = false;
    for (Value* value : next) {
        if (chooses(value) || match(value, m_Add(m_Specific(&phi), m_ConstantInt()))) continue;
        const bool adds_a_test = match(value, m_c_Add(m_Specific(&phi), m_ZExt(m_Cmp())));
        if (value != &phi && !loop.isLoopInvariant(value) && !adds_a_test) return false;
        retries = true;
    }
    return retries;
}

// The same place, where the optimiser has left two computations of its address.
bool is_same_address(const Value* first, const Value* second) {
    if (first == second) return true;
    const auto* one = dyn_cast<Instruction>(first);
    const auto* other = dyn_cast<Instruction>(second);
    return one != nullptr && other != nullptr && llvm::isa<CastInst, GetElementPtrInst, BinaryOperator>(one) &&
           one->isSameOperationAs(other) &&
           std::equal(one->op_begin(), one->op_end(), other->op_begin(), is_same_address);
}

class PollFinder {
public:
    PollFinder(const Loop& loop, const LoopInfo& loops, const DominatorTree& dominators)
        : loop_(loop), loops_(loops), inputs_(loop, loops, dominators) {}

    void add_polls(ArrayRef<Instruction*> reads, SetVector<Instruction*>& polls) {
        deciding_ = trail_from(inputs_.exit_conditions(), [&](Instruction& step) {
            const bool ends = !loop_.contains(&step) || reads_data(step) || compares_counter(step);
            return ends ? Values{} : inputs_.inputs_of(step);
        });
        if (!any_inside(deciding_, reads_data)) return;
        const SmallVector<Instruction*> earlier = first_tries();
        for (Instruction* read : reads) {
            if (!loop_.contains(read) || !stays_in_place(*read)) continue;
            polls.insert(read);
            for (Instruction* first : earlier) {
                if (is_same_address(read_by(*first)->address, read_by(*read)->address)) polls.insert(first);
            }
        }
    }

private:
    bool any_inside(const Trail& trail, function_ref<bool(Instruction&)> test) const {
        return any_of(trail, [&](Value* value) {
            auto* instruction = dyn_cast<Instruction>(value);
            return instruction != nullptr && loop_.contains(instruction) && test(*instruction);
        });
    }

    // A loop that counts up to a bound waits for nobody, wherever the bound comes from.
    bool compares_counter(Instruction& comparison) const {
        if (!llvm::isa<ICmpInst>(comparison)) return false;
        const Trail terms = terms_of(Values(comparison.operands()));
        // A word that the counter picks is no bound.
        const auto picks_a_term = [&](PHINode* counter) {
            return any_inside(terms, [&](Instruction& term) {
                return llvm::isa<LoadInst>(term) && any_of(inputs_.inputs_of(term), [&](Value* input) {
                           auto* read = dyn_cast<Instruction>(input);
                           return read != nullptr && reads_data(*read) &&
                                  terms_of({read_by(*read)->address}).contains(counter);
                       });
            });
        };
        return any_inside(terms, [&](Instruction& term) {
            // What an inner loop has added up is no counter once that loop has ended.
            const Loop* own = loops_.getLoopFor(term.getParent());
            auto* phi = dyn_cast<PHINode>(&term);
            return phi != nullptr && phi->getParent() == own->getHeader() && own->contains(&comparison) &&
                   is_counter(*phi, *own) && !steps_or_retries(*phi, *own) && !picks_a_term(phi);
        });
    }

    // Whether every round reads the same places. Inner loops may move among them.
    bool stays_in_place(Instruction& read) const {
        const Trail address = trail_from(inputs_.inputs_through(read_by(read)->address, read), [&](Instruction& step) {
            return loop_.contains(&step) && !walks_flags(step) ? inputs_.inputs_of(step) : Values{};
        });
        return !any_inside(address, [&](Instruction& step) { return differs_by_round(step); });
    }

    // A loop with two such positions is a merge or a search.
    bool walks_flags(Instruction& step) const {
        auto* phi = dyn_cast<PHINode>(&step);
        const auto walks = [&](PHINode& any) { return deciding_.contains(&any) && steps_or_retries(any, loop_); };
        return phi != nullptr && phi->getParent() == loop_.getHeader() && walks(*phi) &&
               count_if(loop_.getHeader()->phis(), walks) == 1;
    }

    bool differs_by_round(Instruction& step) const {
        if (auto* phi = dyn_cast<PHINode>(&step)) return phi->getParent() == loop_.getHeader() && !walks_flags(step);
        if (is_runtime_call(step, "davsim_atomic") || inputs_.reads_earlier_round(step)) return true;
        // Copies change UB. In GM, a word that only places the flag, such as one of the tiling, is taken to stay.
        return reads_data(step) && (read_by(step)->space == Space::UB || deciding_.contains(&step));
    }

    // In `seen = *flag; while (!seen) seen = *flag;` the first try stands before the loop.
    SmallVector<Instruction*> first_tries() const {
        const Trail trail = trail_from(Values(deciding_.getArrayRef()), [&](Instruction& step) {
            if (llvm::isa<LoadInst>(step)) return to_vector_of<Value*>(inputs_.writes_on_entry(step));
            return llvm::isa<CastInst, CmpInst, BinaryOperator>(step) ? Values(step.operands()) : Values{};
        });
        SmallVector<Instruction*> tries;
        for (Value* value : trail) {
            auto* read = dyn_cast<Instruction>(value);
            if (read != nullptr && !loop_.contains(read) && may_poll(*read)) tries.push_back(read);
        }
        return tries;
    }

    const Loop& loop_;
    const LoopInfo& loops_;
    const LoopInputs inputs_;
    Trail deciding_;  // what the loop's exits depend on, as far back as the reads of data
};

}  // namespace

// Needs loops in LLVM's simplified form.
void mark_polls(Function& function) {
    std::vector<Instruction*> reads = instructions_of(function);
    std::erase_if(reads, [](Instruction* instruction) { return !may_poll(*instruction); });

    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    SetVector<Instruction*> polls;
    for (const Loop* loop : loops.getLoopsInPreorder()) {
        if (any_of(reads, [&](const Instruction* read) { return loop->contains(read); }))
            PollFinder(*loop, loops, dominators).add_polls(reads, polls);
    }
    for (Instruction* poll : polls) {
        IRBuilder<> builder(poll);
        call_runtime(builder, "davsim_poll");
    }
}

}  // namespace davsim::cc
