// What a value in a loop is computed from, within one round of that loop.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <optional>

#include "davsim/encoding.h"

namespace davsim::cc {

// One end of a scalar access or of a copy.
struct Access {
    isa::Space space;
    llvm::Value* address;
    const llvm::Value* bytes;  // null if not known
};

// What an instruction reads: a load, a davsim_move, a davsim_atomic, or a copy from GM to UB.
std::optional<Access> read_by(llvm::Instruction& instruction);

class LoopInputs {
public:
    using Values = llvm::SmallVector<llvm::Value*>;
    using Writes = llvm::SmallVector<llvm::Instruction*>;

    LoopInputs(const llvm::Loop& loop, const llvm::LoopInfo& loops, const llvm::DominatorTree& dominators);

    // The conditions that decide whether the loop goes round again.
    Values exit_conditions() const { return exit_conditions(loop_); }

    // Its operands, the writes that it reads from a variable, and the conditions that choose among its values.
    Values inputs_of(llvm::Instruction& instruction) const;
    // The same for one operand: itself, and what ends the inner loops that it comes out of.
    Values inputs_through(llvm::Value* operand, const llvm::Instruction& user) const;

    // Whether it may read what an earlier round wrote.
    bool reads_earlier_round(llvm::Instruction& instruction) const;
    // The writes outside the loop that it may read.
    Writes writes_on_entry(llvm::Instruction& reader) const;

private:
    Values exit_conditions(const llvm::Loop& loop) const;
    Writes writes_read_by(llvm::Instruction& reader) const;

    const llvm::Loop& loop_;
    const llvm::LoopInfo& loops_;
    const llvm::DominatorTree& dominators_;
    llvm::DenseSet<const llvm::Value*> written_;  // the objects that the loop writes to
};

}  // namespace davsim::cc
