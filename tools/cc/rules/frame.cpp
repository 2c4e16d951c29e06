// A core's stack holds 32 KiB. Variables that are never alive together share their place in it.
#include <llvm/Analysis/StackLifetime.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "tools/cc/rules/rules.h"

namespace davsim::cc {
namespace {

constexpr uint64_t kLargestFrame = 32768;

using FrameVariables = std::vector<const llvm::AllocaInst*>;

uint64_t frame_bytes(llvm::ArrayRef<const llvm::AllocaInst*> variables) {
    uint64_t bytes = 0;
    for (const llvm::AllocaInst* variable : variables) bytes += *variable->getAllocationSize(variable->getDataLayout());
    return bytes;
}

// The chip keeps these in its vector registers, though the host may need memory for them.
bool holds_registers(const llvm::Type* type) {
    const auto* record = llvm::dyn_cast<llvm::StructType>(type);
    if (record != nullptr && record->hasName() && record->getName().starts_with("struct.davsim::Register")) return true;
    return llvm::any_of(type->subtypes(), holds_registers);
}

bool starts_lifetime(const llvm::Value& value) {
    const auto* marker = llvm::dyn_cast<llvm::IntrinsicInst>(&value);
    return marker != nullptr && marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start;
}

// The frame is at its fullest on entry, or just after some variable's life has begun.
FrameVariables fullest_frame(const llvm::Function& function, const FrameVariables& variables) {
    llvm::StackLifetime lifetimes(function, variables, llvm::StackLifetime::LivenessType::Must);
    lifetimes.run();
    FrameVariables fullest;
    for (const llvm::Instruction& point : llvm::instructions(function)) {
        const bool counts = starts_lifetime(point) || &point == &function.getEntryBlock().front();
        if (!counts || !lifetimes.isReachable(&point)) continue;
        FrameVariables alive;
        llvm::copy_if(variables, std::back_inserter(alive),
                      [&](const llvm::AllocaInst* variable) { return lifetimes.isAliveAfter(variable, &point); });
        if (frame_bytes(alive) > frame_bytes(fullest)) fullest = std::move(alive);
    }
    return fullest;
}

const llvm::DILocation* declaration_of(const llvm::AllocaInst& variable) {
    const llvm::DILocation* any_use = nullptr;
    for (const llvm::User* user : variable.users()) {
        const llvm::DILocation* location = llvm::cast<llvm::Instruction>(user)->getDebugLoc();
        if (location == nullptr || location->getLine() == 0) continue;
        if (starts_lifetime(*user)) return location;
        any_use = location;
    }
    return any_use;
}

}  // namespace

uint64_t fullest_frame_bytes(const llvm::Function& function, const FrameVariables& variables) {
    return variables.empty() ? 0 : frame_bytes(fullest_frame(function, variables));
}

std::optional<FrameError> check_frame(const llvm::Function& function) {
    FrameVariables variables;
    for (const llvm::Instruction& instruction : function.getEntryBlock()) {
        const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        if (variable != nullptr && variable->isStaticAlloca() && !holds_registers(variable->getAllocatedType()))
            variables.push_back(variable);
    }
    if (frame_bytes(variables) > kLargestFrame) variables = fullest_frame(function, variables);
    if (frame_bytes(variables) <= kLargestFrame) return std::nullopt;
    const llvm::AllocaInst* largest = *llvm::max_element(
        variables,
        [](const llvm::AllocaInst* a, const llvm::AllocaInst* b) { return frame_bytes(a) < frame_bytes(b); });
    return FrameError{declaration_of(*largest), "the stack frame needs " + std::to_string(frame_bytes(variables)) +
                                                    " bytes, " + std::to_string(frame_bytes(largest)) +
                                                    " of them here, and the device allows " +
                                                    std::to_string(kLargestFrame) + "; keep large arrays in UB or GM"};
}

}  // namespace davsim::cc
