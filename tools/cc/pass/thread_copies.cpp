// SIMT code is a further copy of all that it reaches, so a function that scalar code also calls stays scalar there.
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "tools/cc/pass/threads.h"

namespace davsim::cc {
namespace {

using namespace llvm;

constexpr const char* kDefinitionNote = "davsim.definition";

// `NOP wait:… stall:N` becomes empty assembly, which the optimiser keeps, with the cost of N instructions.
void prepare_nop(CallBase& call) {
    const StringRef text = StringRef(cast<InlineAsm>(call.getCalledOperand())->getAsmString()).trim();
    if (!text.starts_with_insensitive("nop") || !call.getType()->isVoidTy() || !call.arg_empty()) return;
    unsigned stall = 1;
    text.split("stall:").second.consumeInteger(10, stall);
    call.setCalledOperand(InlineAsm::get(call.getFunctionType(), "", "", /*hasSideEffects=*/true));
    call.addFnAttr(Attribute::get(call.getContext(), kWorkCount, std::to_string(stall)));
}

void prepare_thread_call(CallBase& call) {
    const Function* callee = call.getCalledFunction();
    if (call.isInlineAsm()) {
        prepare_nop(call);
    } else if (callee != nullptr && callee->hasFnAttribute("davsim.in_simt_code")) {
        call.replaceAllUsesWith(ConstantInt::getTrue(call.getType()));
        call.eraseFromParent();
    } else if (callee != nullptr && callee->hasFnAttribute(kWorkKind)) {
        const bool takes_pointers = any_of(call.args(), [](const Use& use) { return use->getType()->isPointerTy(); });
        call.setMemoryEffects(takes_pointers ? MemoryEffects::argMemOnly() : MemoryEffects::none());
        call.addFnAttr(Attribute::WillReturn);
        call.setDoesNotThrow();
    } else if (!llvm::isa<IntrinsicInst>(call)) {
        // Threads that meet in a call must not be sent to two copies of it.
        call.setConvergent();
    }
}

void prepare_thread_copy(Function& copy) {
    // Whatever __restrict__ says, other threads write there between two barriers.
    for (Argument& argument : copy.args()) argument.removeAttr(Attribute::NoAlias);
    for (CallBase* call : instructions_of<CallBase>(copy)) prepare_thread_call(*call);
    narrow_element_accesses(copy);
    saturate_conversions(copy);
}

std::vector<CallBase*> starts_in(Function& function) {
    std::vector<CallBase*> starts = instructions_of<CallBase>(function);
    std::erase_if(starts, [](const CallBase* call) { return !is_runtime_call(*call, kStartThreads); });
    return starts;
}

// The function itself is inlined, so its entry takes over what the source says about it.
void adopt_function(Function& entry, const Function& function) {
    entry.addFnAttr(kThreadEntry);
    for (const char* limit : {kMostThreads, kMostRegisters}) {
        if (function.hasFnAttribute(limit)) entry.addFnAttr(function.getFnAttribute(limit));
    }
    entry.setMetadata(kDefinitionNote, location_of(function));
    Argument& arguments = *entry.getArg(0);
    arguments.addAttr(Attribute::get(entry.getContext(), kLeadsToArguments));
    // A struct among them then needs no copy on each thread's stack.
    arguments.addAttr(Attribute::NoAlias);
    arguments.addAttr(Attribute::ReadOnly);
}

}  // namespace

std::vector<std::string> make_thread_copies(std::vector<Function*> roots, const std::vector<Function*>& starters,
                                            Pipeline& pipeline) {
    std::vector<CallBase*> starts;
    for (Function* starter : starters) append_range(starts, starts_in(*starter));
    for (const CallBase* start : starts) roots.push_back(cast<Function>(start->getArgOperand(kStartedEntry)));
    std::vector<std::string> names = make_device_copies(roots, Core::Vector, /*auto_sync=*/false, pipeline,
                                                        {kThreadSuffix, prepare_thread_copy, true});
    for (CallBase* start : starts) {
        const auto& original = *cast<Function>(start->getArgOperand(kStartedEntry));
        Function* entry = start->getModule()->getFunction(name_of_copy(original, Core::Vector) + kThreadSuffix);
        Use& function = start->getArgOperandUse(kStartedFunction);
        adopt_function(*entry, *cast<Function>(function));
        start->setArgOperand(kStartedEntry, entry);
        function = Constant::getNullValue(function->getType());
    }
    return names;
}

std::vector<Function*> claim_thread_entries(Function& starter) {
    MapVector<Function*, Function*> claimed;
    for (CallBase* start : starts_in(starter)) {
        auto* entry = cast<Function>(start->getArgOperand(kStartedEntry));
        if (!entry->hasFnAttribute(kThreadEntry)) continue;
        Function*& own = claimed[entry];
        if (own == nullptr) {
            const auto is_here = [&](const User* user) { return cast<Instruction>(user)->getFunction() == &starter; };
            ValueToValueMapTy mapped;
            own = all_of(entry->users(), is_here) ? entry : CloneFunction(entry, mapped);
        }
        start->setArgOperand(kStartedEntry, own);
    }
    const auto entries = make_second_range(claimed);
    return {entries.begin(), entries.end()};
}

const DILocation* definition_of(const Function& entry) {
    const MDNode* note = entry.getMetadata(kDefinitionNote);
    return note != nullptr ? cast<DILocation>(note) : location_of(entry);
}

}  // namespace davsim::cc
