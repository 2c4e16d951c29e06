// The steps that make a kernel's shadow, which davsim/value_notes.h describes. shadow.cpp takes them in this order.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

#include "davsim/value_notes.h"
#include "tools/cc/pass/runtime_calls.h"
#include "tools/cc/source/libraries.h"

namespace davsim::cc {

// Tells the user's code from that of libraries, which pack bits and leave fields unset on purpose.
class OwnCode {
public:
    explicit OwnCode(const Libraries& libraries);

    bool holds(const llvm::DILocation* location) const;

private:
    std::vector<std::string> library_folders_;
};

// What a value of the user's own code is. Marks are made on Clang's output, since any optimisation loses them.
enum class Meaning : uint32_t {
    Unset,      // a byte of a new variable
    Result,     // of arithmetic that may wrap
    Reduced,    // to a range, on purpose
    Scrambled,  // by a hash or a random generator
};

// A call that stands for `value`.
struct Mark {
    Meaning meaning;
    llvm::Value* value;
    isa::Arithmetic arithmetic{};  // these two are of a Result
    llvm::Value* exact = nullptr;  // in 64 bits
};

// shadow_marks.cpp
void mark_values(llvm::Function& function);
// For a library's function, which may take a count in a wider type than it can use.
void mark_narrowed_parameters(llvm::Function& function);
std::optional<Mark> mark_of(const llvm::Value& value);
// Whether a Result is not plainly right.
llvm::Value* may_have_wrapped(llvm::IRBuilder<>& builder, const Mark& mark);
// Lets constants through the marks that have nothing to say of them.
void fold_marks(llvm::Function& function);

// Values that must be sound when `before` runs. Tags below `least` do no harm there.
struct Sink {
    llvm::Instruction* before;
    isa::ValueUse use;
    isa::Grade least;
    llvm::SmallVector<llvm::Value*, 2> values;
};

// shadow_sinks.cpp
std::vector<Sink> find_sinks(llvm::Function& function);

// The variables of a shadow, whose tags lie `bytes` further on.
struct Frame {
    llvm::Value* start;
    uint64_t bytes;
};

// shadow_tags.cpp
void check_sinks(llvm::Function& function, const Frame& frame, const std::vector<Sink>& sinks);

// shadow_inputs.cpp. `sizes` has the bytes of each argument that is passed by its address, and 0 for the others.
void note_inputs(llvm::Function& kernel, llvm::Function& shadow, const Frame& frame, llvm::ArrayRef<uint64_t> sizes);
std::vector<llvm::Value*> ask_for_arguments(llvm::IRBuilder<>& builder, const llvm::Function& kernel,
                                            llvm::ArrayRef<uint64_t> sizes);
// Replaces all that would reach the chip, or code that has no shadow.
void detach_from_chip(llvm::Function& shadow, const OwnCode& own);

inline constexpr const char* kShadowService = "davsim_shadow";

inline llvm::Value* as_word(llvm::IRBuilder<>& builder, llvm::Value* value) {
    const uint64_t bits = builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(value->getType());
    return builder.CreateZExt(builder.CreateBitOrPointerCast(value, builder.getIntNTy(bits)), builder.getInt64Ty());
}

// Calls the isa::ShadowService.
inline llvm::CallInst* ask(llvm::IRBuilder<>& builder, isa::ShadowCall call,
                           llvm::ArrayRef<llvm::Value*> operands = {}) {
    constexpr size_t kOperands = 4;
    std::vector<llvm::Value*> arguments{builder.GetInsertBlock()->getParent()->getArg(0),
                                        builder.getInt32(static_cast<uint32_t>(call))};
    for (size_t at = 0; at < kOperands; ++at)
        arguments.push_back(at < operands.size() ? as_word(builder, operands[at]) : builder.getInt64(0));
    return call_runtime(builder, kShadowService, arguments, builder.getInt64Ty());
}

// Whether `value` is a call of davsim_issue for `op`.
inline bool issues(const llvm::Value& value, isa::ScalarOp op) {
    if (!is_runtime_call(value, "davsim_issue")) return false;
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(llvm::cast<llvm::CallBase>(value).getArgOperand(1));
    return number != nullptr && number->equalsInt(static_cast<uint64_t>(op));
}

}  // namespace davsim::cc
