#include "tools/cc/pass/lower.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Verifier.h>

#include <stdexcept>

#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

// Stands in for the vendor's optimiser. Scalar work is counted after it, so changing it changes cycles.
constexpr const char* kFixedPipeline =
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm<no-allowspeculation>),"
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,simplifycfg";
constexpr const char* kSimplifyLoops = "fix-irreducible,loop-simplify";

void read_annotations(Module& module) {
    GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations");
    if (annotations == nullptr) return;
    for (const Use& entry : annotations->getInitializer()->operands()) {
        auto* function = dyn_cast<Function>(cast<User>(entry)->getOperand(0)->stripPointerCasts());
        StringRef text;
        if (function != nullptr && getConstantStringInfo(cast<User>(entry)->getOperand(1), text))
            function->addFnAttr(text);
    }
    annotations->eraseFromParent();  // it would keep every device function alive
}

void print_error(const DILocation* location, const Twine& message) {
    const auto place = [](const DILocation& at) { return (at.getFilename() + ":" + Twine(at.getLine()) + ": ").str(); };
    errs() << (location != nullptr ? place(*location) : "") << "error: " << message << '\n';
    for (; location != nullptr && location->getInlinedAt() != nullptr; location = location->getInlinedAt()) {
        errs() << place(*location->getInlinedAt()) << "note: called from here\n";
    }
}

// Library functions whose results are exact, and so the same on every host.
bool is_exact(StringRef name) {
    return is_contained({"sqrt", "sqrtf", "abs", "labs", "llabs", "fmod", "fmodf", "printf"}, name);
}

bool check_calls(Function& function) {
    bool good = true;
    for (const CallBase* call : instructions_of<CallBase>(function)) {
        const Function* callee = call->getCalledFunction();
        if (callee == nullptr || !callee->isDeclaration() || callee->isIntrinsic()) continue;
        if (is_runtime_function(*callee) || callee->hasFnAttribute(kDevice) || is_exact(callee->getName())) continue;
        print_error(call->getDebugLoc(), "device code calls '" + demangle(callee->getName()) +
                                             "', which is neither defined in this file nor declared __aicore__");
        good = false;
    }
    return good;
}

// Calls that are left after inlining keep their frames on a shadow stack.
void bracket_calls(Function& function) {
    for (CallInst* call : instructions_of<CallInst>(function)) {
        if (llvm::isa<IntrinsicInst>(call) || call->isInlineAsm() || is_runtime_call(*call)) continue;
        IRBuilder<> builder(call);
        call_runtime(builder, "davsim_enter");
        builder.SetInsertPoint(call->getParent(), std::next(call->getIterator()));
        builder.SetCurrentDebugLocation(call->getDebugLoc());
        call_runtime(builder, "davsim_leave");
    }
}

void refuse_other_cores(Function& kernel, bool mixed_by_default) {
    IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation(location_of(kernel));
    if (kernel.hasFnAttribute(kCubeCore)) {
        call_unsupported(builder, "a kernel for the cube core");
    } else if (kernel.hasFnAttribute(kMixedCores) || (mixed_by_default && !kernel.hasFnAttribute(kVectorCore))) {
        call_unsupported(builder, "a kernel for both the cube and the vector cores");
    }
}

void instrument(Function& function, Pipeline& pipeline, Sites& sites) {
    // Accesses become calls before the optimiser can merge them, or delete a loop that polls.
    place_on_chip_arrays(function);
    route_device_accesses(function);
    pipeline.run(function, kFixedPipeline);

    // Counting comes before the rest, whose instructions are davsim's and not the kernel's.
    count_scalar_ops(function);
    route_unknown_accesses(function);
    guard_operations(function);
    pipeline.run(function, kSimplifyLoops);
    meter_loops(function);
    localise_globals(function);
    bracket_calls(function);
    sites.fill_in(function);
}

// What only kernels used is of no use to the host, and may mention symbols that only the device has.
void drop_unused_originals(Module& module) {
    for (bool changed = true; changed;) {
        changed = false;
        for (Function& function : make_early_inc_range(module)) {
            const bool device_only = function.hasFnAttribute(kDevice) && !function.hasFnAttribute(kKernel) &&
                                     !function.getName().contains(".davsim.");
            function.removeDeadConstantUsers();
            if (!device_only || !function.use_empty()) continue;
            function.eraseFromParent();
            changed = true;
        }
    }
}

}  // namespace

bool lower_device_code(Module& module, bool mixed_by_default) {
    read_annotations(module);
    std::vector<Function*> roots;
    bool good = true;
    for (Function& function : module) {
        if (function.isDeclaration()) continue;
        const bool is_kernel = function.hasFnAttribute(kKernel);
        if (is_kernel || (function.hasFnAttribute(kDevice) && function.hasExternalLinkage()))
            roots.push_back(&function);
        if (is_kernel && !function.getReturnType()->isVoidTy()) {
            print_error(location_of(function), "a __global__ function must return void");
            good = false;
        }
    }

    Pipeline pipeline;
    const MapVector<Function*, Function*> copies = make_device_copies(roots, pipeline);
    for (const auto& [original, copy] : copies) good &= check_calls(*copy);
    if (!good) return false;

    Sites sites(module);
    for (const auto& [original, copy] : copies) {
        if (copy->hasFnAttribute(kKernel)) refuse_other_cores(*copy, mixed_by_default);
        instrument(*copy, pipeline, sites);
        if (copy->hasFnAttribute(kKernel)) make_launch_stub(*original, *copy, sites);
    }
    drop_unused_originals(module);
    if (verifyModule(module, &errs())) throw std::logic_error("lowering made bad IR; please report this");
    return true;
}

}  // namespace davsim::cc
