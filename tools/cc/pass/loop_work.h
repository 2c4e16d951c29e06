// What moves on from one round of a loop to the next, and whether a round can go by with no work done.
#pragma once

#include "tools/cc/pass/loop_inputs.h"

namespace davsim::cc {

class LoopWork {
public:
    // The loop must have one latch.
    LoopWork(llvm::Loop& loop, const llvm::LoopInfo& loops, const llvm::DominatorTree& dominators);

    // Whether it differs in every round. What only inner loops move does not.
    bool moves(const llvm::Value* value) const { return moving_.contains(value); }
    bool compares_counter(const llvm::Instruction& instruction) const;

    // The blocks of the rounds that do no work. Only `deciding` values may steer a round past its work, since a loop
    // whose tiles happen to be empty is not waiting.
    ValueSet idle_blocks(const ValueSet& deciding) const;

private:
    using Edge = std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>;
    using Place = std::pair<const llvm::Value*, int64_t>;

    // A variable that some rounds step on, and others keep or start afresh, as in a walk along flags.
    struct Position {
        llvm::SmallVector<Edge> steps;
        bool steps_without_branch = false;
    };

    std::optional<Position> position_of(llvm::PHINode& phi) const;
    bool is_counter(const llvm::PHINode& phi) const;
    std::optional<Place> rewritten_place(llvm::Instruction& instruction) const;
    void find_moving();
    ValueSet sources_of_addresses() const;
    ValueSet working_blocks(const ValueSet& deciding) const;

    const llvm::Loop& loop_;
    const llvm::LoopInfo& loops_;
    const llvm::DominatorTree& dominators_;
    Instructions instructions_;  // each after those that lead to it within a round
    llvm::DenseMap<const llvm::Value*, Position> positions_;
    ValueSet moving_;
    ValueSet counted_;  // the loop's counters, and arithmetic on them
};

}  // namespace davsim::cc
