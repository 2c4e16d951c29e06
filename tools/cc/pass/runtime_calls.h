// Recognises and emits the calls of davsim/calls.h.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <vector>

#include "davsim/encoding.h"

namespace davsim::cc {

inline bool is_runtime_function(const llvm::Function& function) {
    return function.isDeclaration() && function.getName().starts_with("davsim_");
}

// Of any runtime function, or of the one named.
inline bool is_runtime_call(const llvm::Value& value, llvm::StringRef name = "") {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&value);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    return callee != nullptr && is_runtime_function(*callee) && (name.empty() || callee->getName() == name);
}

// `arguments` follow the site, which is filled in later from the builder's location.
inline llvm::CallInst* call_runtime(llvm::IRBuilder<>& builder, llvm::StringRef name,
                                    std::vector<llvm::Value*> arguments = {}, llvm::Type* result = nullptr) {
    arguments.insert(arguments.begin(), llvm::ConstantPointerNull::get(builder.getPtrTy()));
    std::vector<llvm::Type*> types;
    types.reserve(arguments.size());
    for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
    auto* type = llvm::FunctionType::get(result != nullptr ? result : builder.getVoidTy(), types, false);
    llvm::CallInst* call =
        builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), arguments);
    call->setCannotMerge();
    return call;
}

inline void call_unsupported(llvm::IRBuilder<>& builder, const llvm::Twine& what) {
    call_runtime(builder, "davsim_unsupported", {builder.CreateGlobalString(what.str())});
}

inline void call_scalar_error(llvm::IRBuilder<>& builder, isa::ScalarError error) {
    call_runtime(builder, "davsim_scalar_error", {builder.getInt32(static_cast<uint32_t>(error))});
}

// A snapshot, so that the caller may change the function while it walks.
template <typename Kind = llvm::Instruction>
std::vector<Kind*> instructions_of(llvm::Function& function) {
    std::vector<Kind*> found;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
    }
    return found;
}

}  // namespace davsim::cc
