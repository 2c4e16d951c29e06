// What decides whether a loop goes round again. It takes time in proportion to the loop's size.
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

// Of a load, a store, a scalar access through the model, or a copy between GM and UB.
std::optional<Access> read_by(llvm::Instruction& instruction);
std::optional<Access> written_by(llvm::Instruction& instruction);
// Of a davsim_issue.
std::optional<isa::ScalarOp> op_of(const llvm::Instruction& instruction);

// The bytes of an object that an access may touch: all of them, unless it is exact.
struct Extent {
    Extent(const Access& access, const llvm::DataLayout& layout);

    const llvm::Value* object = nullptr;
    bool exact = false;
    int64_t first = 0;
    int64_t end = 0;
};

using Instructions = llvm::SmallVector<llvm::Instruction*>;
using ValueSet = llvm::DenseSet<const llvm::Value*>;

// The writes that a read of a variable may see, if there is one shortly before it on every way there. That is so for
// the variables through which scalar accesses pass, which all accesses of a type share.
std::optional<Instructions> nearby_writes(llvm::Instruction& reader);

// The values that the loop's exits depend on, by data or by control, without looking behind those that are `opaque`.
// The loop must have one latch.
ValueSet deciding_values(const llvm::Loop& loop, const llvm::LoopInfo& loops, const llvm::DominatorTree& dominators,
                         llvm::function_ref<bool(const llvm::Instruction&)> opaque);

}  // namespace davsim::cc
