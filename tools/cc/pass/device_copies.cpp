// Device code is a copy of all that kernels reach, so a function that the host also calls stays as it is for the host.
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Linker/IRMover.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "tools/cc/pass/threads.h"
#include "tools/cc/source/interceptor.h"

namespace davsim::cc {
namespace {

using namespace llvm;

// These only tidy up after inlining. They neither merge calls nor forward or move accesses to memory.
constexpr const char* kCleanUp = "sroa,instsimplify,simplifycfg<no-speculate-blocks>";

// The device has no exceptions. A fault unwinds through its frames, and must run nothing in them on the way.
void remove_exceptions(Function& function) {
    for (InvokeInst* invoke : instructions_of<InvokeInst>(function)) changeToCall(invoke);
    removeUnreachableBlocks(function);
    function.setPersonalityFn(nullptr);
    function.setUWTableKind(UWTableKind::Default);
}

// Once a register's variable is split, the part that only gives it its size need not be copied about.
void drop_register_filler(Function& function) {
    for (AllocaInst* variable : instructions_of<AllocaInst>(function)) {
        const auto* type = dyn_cast<StructType>(variable->getAllocatedType());
        if (type == nullptr || !type->hasName() || !type->getName().starts_with("struct.davsim::RegisterFiller"))
            continue;
        const auto only_moves = [](const User* user) {
            return llvm::isa<MemIntrinsic>(user) || cast<Instruction>(user)->isLifetimeStartOrEnd();
        };
        if (!all_of(variable->users(), only_moves)) continue;
        while (!variable->use_empty()) variable->user_back()->eraseFromParent();
        variable->eraseFromParent();
    }
}

void bracket_vector_function(Function& function) {
    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation(location_of(function));
    // The attribute must outlast inlining.
    const auto bracket = [&](StringRef name) {
        CallInst* call = call_runtime(builder, name);
        if (function.hasFnAttribute(kUnfused)) call->addFnAttr(Attribute::get(function.getContext(), kUnfused));
    };
    bracket("davsim_vector_begin");
    for (ReturnInst* exit : instructions_of<ReturnInst>(function)) {
        builder.SetInsertPoint(exit);
        bracket("davsim_vector_end");
    }
}

class DeviceCopies : public ValueMaterializer {
public:
    DeviceCopies(Core core, bool auto_sync, Pipeline& pipeline, const CopyVariant& variant)
        : core_(core), auto_sync_(auto_sync), pipeline_(pipeline), variant_(variant) {}
    virtual ~DeviceCopies() = default;

    // The mapper asks this about every value that a copy mentions.
    Value* materialize(Value* value) override {
        if (auto* alias = dyn_cast<GlobalAlias>(value)) return materialize(alias->getAliaseeObject());
        if (auto* function = dyn_cast<Function>(value)) return copy_of(*function);
        auto* table = dyn_cast<GlobalVariable>(value);
        const bool may_hold_functions = table != nullptr && table->isConstant() && table->hasInitializer() &&
                                        table->getInitializer()->needsRelocation();
        return may_hold_functions ? copy_of(*table) : nullptr;
    }

    Function* copy_of(Function& original) {
        if (original.isDeclaration() && !original.hasFnAttribute(kDevice)) return nullptr;
        // A built-in of threads runs as it is, and scalar code only names the functions that it starts.
        if (original.hasFnAttribute(variant_.is_for_threads ? kWorkKind : kSimtFunction)) return nullptr;
        Function*& copy = functions_[&original];
        if (copy == nullptr) {
            copy = Function::Create(original.getFunctionType(), GlobalValue::ExternalLinkage,
                                    name_of_copy(original, core_) + variant_.suffix, original.getParent());
            copy->setAttributes(original.getAttributes());
            if (!original.isDeclaration()) originals_[copy] = &original;
        }
        return copy;
    }

    // Gives every copy its body, and drops those that inlining made needless.
    std::vector<std::string> finish(const std::vector<Function*>& roots) {
        for (size_t next = 0, next_table = 0; next < functions_.size() || next_table < tables_.size();) {
            if (next < functions_.size()) {
                build(*(functions_.begin() + next++)->second);
            } else {
                const auto [original, copy] = *(tables_.begin() + next_table++);
                ValueToValueMapTy mapped;
                copy->setInitializer(MapValue(original->getInitializer(), mapped, RF_None, nullptr, this));
            }
        }
        const SmallPtrSet<Function*, 16> wanted(roots.begin(), roots.end());
        for (size_t before = 0; before != functions_.size() + tables_.size();) {
            before = functions_.size() + tables_.size();
            tables_.remove_if([](const auto& entry) { return erase_if_unused(*entry.second); });
            functions_.remove_if(
                [&](const auto& entry) { return !wanted.contains(entry.first) && erase_if_unused(*entry.second); });
        }
        std::vector<std::string> names;
        for (const auto& [original, copy] : functions_) {
            if (!copy->isDeclaration()) names.push_back(copy->getName().str());
        }
        return names;
    }

private:
    static bool erase_if_unused(GlobalValue& copy) {
        copy.removeDeadConstantUsers();
        if (!copy.use_empty()) return false;
        copy.eraseFromParent();
        return true;
    }

    GlobalVariable* copy_of(GlobalVariable& original) {
        GlobalVariable*& copy = tables_[&original];
        if (copy == nullptr) {
            copy = new GlobalVariable(*original.getParent(), original.getValueType(), true, GlobalValue::PrivateLinkage,
                                      nullptr, name_of_copy(original, core_) + variant_.suffix, nullptr,
                                      GlobalValue::NotThreadLocal, original.getAddressSpace());
            copy->setAlignment(original.getAlign());
        }
        return copy;
    }

    void build(Function& copy) {
        Function* original = originals_.lookup(&copy);
        if (original == nullptr || !copy.isDeclaration()) return;
        copy_body(*original, copy);
        open_.insert(&copy);
        // Cleaning up can turn a call through a pointer into a direct one.
        do {
            pipeline_.run(copy, kCleanUp);
            drop_register_filler(copy);
        } while (inline_calls(copy));
        open_.erase(&copy);
        tell_null_from_scalar_buffer(copy);
        if (!variant_.is_for_threads) read_block_place_from_registers(copy);
        if (auto_sync_ && core_ == Core::Vector && copy.hasFnAttribute(kAccessor)) mark_accessor_pointers(copy);
    }

    void copy_body(Function& original, Function& copy) {
        ValueToValueMapTy mapped;
        for (Argument& argument : original.args()) mapped[&argument] = copy.getArg(argument.getArgNo());
        SmallVector<ReturnInst*> returns;
        CloneFunctionInto(&copy, &original, mapped, CloneFunctionChangeType::LocalChangesOnly, returns, "", nullptr,
                          nullptr, this);
        if (original.hasFnAttribute(kTrueOnDevice)) {
            for (ReturnInst* exit : returns) exit->setOperand(0, ConstantInt::getTrue(copy.getContext()));
        }

        // A device function with one definition may be called from other files, as with `bisheng -dc`.
        const bool exported =
            original.hasExternalLinkage() && original.hasFnAttribute(kDevice) && !original.hasFnAttribute(kKernel);
        if (!exported) copy.setLinkage(GlobalValue::InternalLinkage);
        // The optimiser may assume neither that a loop ends nor that a pointer is good.
        copy.removeFnAttr(Attribute::MustProgress);
        copy.removeFnAttr(Attribute::OptimizeNone);
        copy.addFnAttr(Attribute::NullPointerIsValid);
        // A large frame must hit the guard page, and not step over it into another core's stack.
        copy.addFnAttr("probe-stack", "inline-asm");

        remove_exceptions(copy);
        if (variant_.prepare) variant_.prepare(copy);
        for (CallBase* call : instructions_of<CallBase>(copy)) {
            if (is_runtime_call(*call)) call->setCannotMerge();
        }
        guard_dead_ends(copy);
        note_mask_arguments(copy, original.getName());
        if (copy.hasFnAttribute(kVectorFunction)) bracket_vector_function(copy);
    }

    bool inline_calls(Function& caller) {
        bool changed = false;
        for (CallBase* call : instructions_of<CallBase>(caller)) {
            Function* callee = call->getCalledFunction();
            if (!originals_.contains(callee)) continue;
            if (open_.contains(callee)) recursive_.insert(callee);
            build(*callee);
            InlineFunctionInfo unused;
            if (!recursive_.contains(callee)) changed |= InlineFunction(*call, unused).isSuccess();
        }
        return changed;
    }

    Core core_;
    bool auto_sync_;
    Pipeline& pipeline_;
    const CopyVariant& variant_;
    MapVector<Function*, Function*> functions_;
    MapVector<GlobalVariable*, GlobalVariable*> tables_;
    DenseMap<Function*, Function*> originals_;  // of the copies that have, or will have, a body
    SmallPtrSet<Function*, 16> open_;           // being built, further up the stack
    SmallPtrSet<Function*, 4> recursive_;
};

}  // namespace

std::vector<std::string> make_device_copies(const std::vector<Function*>& roots, Core core, bool auto_sync,
                                            Pipeline& pipeline, const CopyVariant& variant) {
    DeviceCopies copies(core, auto_sync, pipeline, variant);
    for (Function* root : roots) copies.copy_of(*root);
    return copies.finish(roots);
}

// The suffix keeps each core type's symbols apart from the other's and from the host's.
std::string name_of_copy(const GlobalValue& original, Core core) {
    return original.getName().str() + (core == Core::Cube ? ".davsim.cube" : ".davsim.vector");
}

void import_device_copies(Module& module, std::unique_ptr<Module> source, const std::vector<std::string>& names) {
    // One name may stand for different things in the two parses. Only a variable that they agree on is shared.
    for (GlobalVariable& variable : source->globals()) {
        if (variable.isDeclaration() || variable.hasAppendingLinkage()) continue;
        const GlobalVariable* twin = module.getGlobalVariable(variable.getName());
        const auto size = [&](const GlobalVariable& of) {
            return module.getDataLayout().getTypeAllocSize(of.getValueType());
        };
        if (variable.isConstant() || (twin != nullptr && !twin->isDeclaration() && size(*twin) != size(variable))) {
            variable.setLinkage(GlobalValue::InternalLinkage);
            variable.setComdat(nullptr);
        }
    }
    std::vector<GlobalValue*> copies;
    copies.reserve(names.size());
    for (const std::string& name : names) copies.push_back(source->getFunction(name));
    const auto bring_along = [](GlobalValue& value, const IRMover::ValueAdder& add) { add(value); };
    cantFail(IRMover(module).move(std::move(source), copies, bring_along, /*IsPerformingImport=*/false));
}

}  // namespace davsim::cc
