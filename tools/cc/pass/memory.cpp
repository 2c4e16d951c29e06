// Sends scalar accesses of UB and GM through the model, and gives variables their places.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ReplaceConstant.h>

#include <map>

#include "davsim/threads.h"
#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using isa::Space;

// Where a pointer may come from, looking through arithmetic, casts and choices.
SmallVector<const Value*> sources_of(const Value& pointer) {
    if (llvm::isa<GEPOperator, AddrSpaceCastOperator>(pointer)) return {cast<User>(pointer).getOperand(0)};
    if (is_accessor_marker(pointer)) return {cast<User>(pointer).getOperand(0)};
    if (const auto* select = dyn_cast<SelectInst>(&pointer)) return {select->getTrueValue(), select->getFalseValue()};
    if (const auto* phi = dyn_cast<PHINode>(&pointer)) return {phi->op_begin(), phi->op_end()};
    return {};
}

Space declared_space(const Value& pointer) { return static_cast<Space>(pointer.getType()->getPointerAddressSpace()); }

// With --enable-simt, a variable in UB has a section in place of an address space.
Space memory_of(const GlobalVariable& variable) {
    return variable.getSection() == "davsim.ub" ? Space::UB : declared_space(variable);
}

bool is_on_chip(const GlobalVariable& variable) { return memory_of(variable) >= Space::UB; }

// A cast may add or drop a qualifier, so a pointer's space is that of its origins, if they agree.
Space space_of(const Value* pointer) {
    SmallSetVector<const Value*, 8> trail;
    trail.insert(pointer);
    std::optional<Space> common;
    for (size_t next = 0; next < trail.size(); ++next) {
        const Value& value = *trail[next];
        Space space = declared_space(value);
        if (space < Space::UB) {
            const SmallVector<const Value*> sources = sources_of(value);
            trail.insert(sources.begin(), sources.end());
            if (!sources.empty()) continue;
            const auto* argument = dyn_cast<Argument>(&value);
            if (llvm::isa<AllocaInst, GlobalValue>(value) || (argument != nullptr && argument->hasByValAttr()))
                space = Space::Local;
        }
        common = !common || common == space ? space : Space::Unknown;
    }
    return common.value_or(Space::Unknown) == Space::Unknown ? declared_space(*pointer) : *common;
}

bool comes_from_accessor(const Value* pointer) {
    SmallSetVector<const Value*, 8> trail;
    trail.insert(pointer);
    for (size_t next = 0; next < trail.size(); ++next) {
        if (is_accessor_marker(*trail[next])) return true;
        const SmallVector<const Value*> sources = sources_of(*trail[next]);
        trail.insert(sources.begin(), sources.end());
    }
    return false;
}

class Router {
public:
    // Routes the accesses of spaces that are `wanted`.
    Router(Function& function, bool (*wanted)(Space))
        : function_(function), builder_(function.getContext()), wanted_(wanted) {}

    void run() {
        for (Instruction* instruction : instructions_of(function_)) {
            builder_.SetInsertPoint(instruction);
            if (llvm::isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
                route_atomic(*instruction);
            } else if (const Value* pointer = getLoadStorePointerOperand(instruction)) {
                if (wanted(pointer)) route_load_or_store(*instruction);
            } else if (auto* fill = dyn_cast<MemSetInst>(instruction); fill != nullptr && wanted(fill->getRawDest())) {
                Value* to = fill->getRawDest();
                call_runtime(builder_, "davsim_fill",
                             {space(to), word(to), builder_.CreateZExt(fill->getValue(), builder_.getInt32Ty()),
                              word(fill->getLength())});
                fill->eraseFromParent();
            } else if (auto* block = dyn_cast<MemTransferInst>(instruction)) {
                if (!wanted(block->getRawDest()) && !wanted(block->getRawSource())) continue;
                move(block->getRawDest(), block->getRawSource(), word(block->getLength()));
                block->eraseFromParent();
            }
        }
    }

private:
    bool wanted(const Value* pointer) const { return wanted_(space_of(pointer)); }
    Value* space(const Value* pointer) {
        return builder_.getInt32(static_cast<uint32_t>(space_of(pointer)) |
                                 (comes_from_accessor(pointer) ? isa::kAutoSynchronised : 0));
    }
    Value* size(Type* type) { return builder_.getInt64(function_.getDataLayout().getTypeStoreSize(type)); }

    Value* word(Value* value) {
        Type* type = builder_.getInt64Ty();
        return value->getType()->isPointerTy() ? builder_.CreatePtrToInt(value, type)
                                               : builder_.CreateZExt(value, type);
    }

    void move(Value* to, Value* from, Value* bytes) {
        call_runtime(builder_, "davsim_move", {space(to), word(to), space(from), word(from), bytes});
    }

    void route_load_or_store(Instruction& access) {
        Type* type = getLoadStoreType(&access);
        Value*& staging = staging_[type];
        if (staging == nullptr) staging = IRBuilder<>(&function_.getEntryBlock().front()).CreateAlloca(type);
        if (auto* store = dyn_cast<StoreInst>(&access)) {
            builder_.CreateStore(store->getValueOperand(), staging);
            move(store->getPointerOperand(), staging, size(type));
        } else {
            move(staging, getLoadStorePointerOperand(&access), size(type));
            access.replaceAllUsesWith(builder_.CreateLoad(type, staging));
        }
        access.eraseFromParent();
    }

    // Both kinds of atomic instruction have the pointer first and a value second.
    void route_atomic(Instruction& atomic) {
        Value* pointer = atomic.getOperand(0);
        if (!wanted(pointer) || is_runtime_call(*pointer, "davsim_atomic")) return;
        atomic.setOperand(0, call_runtime(builder_, "davsim_atomic",
                                          {space(pointer), word(pointer), size(atomic.getOperand(1)->getType())},
                                          builder_.getPtrTy()));
    }

    Function& function_;
    IRBuilder<> builder_;
    bool (*wanted_)(Space);
    DenseMap<Type*, Value*> staging_;
};

// The variables that `function` mentions, in order. Afterwards only instructions stand between it and them.
SetVector<GlobalVariable*> variables_of(Function& function, bool (*wanted)(const GlobalVariable&)) {
    SetVector<GlobalVariable*> variables;
    SetVector<const User*> users;
    for (const Instruction& instruction : instructions(function)) users.insert(&instruction);
    for (size_t next = 0; next < users.size(); ++next) {
        for (Value* operand : users[next]->operands()) {
            if (auto* variable = dyn_cast<GlobalVariable>(operand); variable != nullptr && wanted(*variable))
                variables.insert(variable);
            if (llvm::isa<ConstantExpr, ConstantAggregate>(operand)) users.insert(cast<User>(operand));
        }
    }
    convertUsersOfConstantsToInstructions(SmallVector<Constant*>(variables.begin(), variables.end()), &function);
    return variables;
}

void replace_in(Function& function, GlobalVariable& variable, Value* place) {
    variable.replaceUsesWithIf(place, [&](const Use& use) {
        const auto* user = dyn_cast<Instruction>(use.getUser());
        return user != nullptr && user != place && user->getFunction() == &function;
    });
}

}  // namespace

// A kernel's arrays start each memory, in order of first use. An extern array is what is left after them.
void place_on_chip_arrays(Function& function, ArrayRef<Function*> threads) {
    SmallVector<Function*> users{&function};
    append_range(users, threads);
    const auto is_static = [](const GlobalVariable& each) { return is_on_chip(each) && !each.isDeclaration(); };
    SetVector<GlobalVariable*> arrays;
    for (Function* user : users) arrays.set_union(variables_of(*user, is_static));
    for (Function* user : users) arrays.set_union(variables_of(*user, is_on_chip));

    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation(location_of(function));
    if (!arrays.empty() && !function.hasFnAttribute(kKernel)) {
        call_unsupported(builder, "an on-chip array in a function that is not inlined into its kernel");
    }
    std::map<Space, uint64_t> used;
    for (GlobalVariable* array : arrays) {
        uint64_t& end = used[memory_of(*array)];
        end = alignTo(end, std::max(array->getAlign().valueOrOne(), Align(isa::kBlockBytes)));
        const uint64_t address = end + (declared_space(*array) == Space::Unknown ? isa::kUbWindow : 0);
        for (Function* user : users)
            replace_in(*user, *array, builder.CreateIntToPtr(builder.getInt64(address), array->getType()));
        if (!array->isDeclaration()) end += function.getDataLayout().getTypeAllocSize(array->getValueType());
    }
    function.addFnAttr(kStaticUbBytes, std::to_string(std::min<uint64_t>(used[Space::UB], UINT32_MAX)));
}

void route_device_accesses(Function& function) {
    Router(function, [](Space space) { return space >= Space::GM; }).run();
}

// This waits until after optimisation, which shows most such pointers to be local.
void route_unknown_accesses(Function& function) {
    Router(function, [](Space space) { return space != Space::Local; }).run();
}

std::vector<Instruction*> uses_of_shared_globals(Function& function) {
    const auto is_shared = [](const GlobalVariable& variable) {
        return !variable.isConstant() && (variable.isThreadLocal() || declared_space(variable) != Space::Unknown);
    };
    std::vector<Instruction*> uses;
    for (GlobalVariable* variable : variables_of(function, is_shared)) {
        for (User* user : variable->users()) {
            auto* instruction = dyn_cast<Instruction>(user);
            if (instruction != nullptr && instruction->getFunction() == &function) uses.push_back(instruction);
        }
    }
    return uses;
}

void localise_globals(Function& function) {
    const auto per_core = [](const GlobalVariable& variable) {
        return !variable.isConstant() && !variable.isThreadLocal() && declared_space(variable) == Space::Unknown &&
               variable.getValueType()->isSized() && !variable.getName().starts_with("davsim_");
    };
    for (GlobalVariable* variable : variables_of(function, per_core)) {
        IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        builder.SetCurrentDebugLocation(location_of(function));
        Value* bytes = builder.getInt64(function.getDataLayout().getTypeAllocSize(variable->getValueType()));
        replace_in(function, *variable, call_runtime(builder, "davsim_global", {variable, bytes}, builder.getPtrTy()));
    }
}

}  // namespace davsim::cc
