// The host's share of a module: what is left of the device's parse, or else what a parse of its own made.
#include <llvm/Demangle/Demangle.h>
#include <llvm/Linker/IRMover.h>

#include "tools/cc/pass/lower.h"
#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

// Initialisers that have to run are all zero here, and only the host's run.
bool start_alike(const GlobalVariable& a, const GlobalVariable& b) {
    const DataLayout& layout = a.getDataLayout();
    if (layout.getTypeAllocSize(a.getValueType()) != layout.getTypeAllocSize(b.getValueType())) return false;
    return a.getInitializer() == b.getInitializer() ||
           (a.getInitializer()->isNullValue() && b.getInitializer()->isNullValue());
}

class HostLink {
public:
    HostLink(Module& host, std::unique_ptr<Module> device) : host_(host), device_(std::move(device)) {}

    void run() {
        for (Function& function : *device_) {
            if (!function.isDeclaration()) choose_function(function);
        }
        for (GlobalVariable& variable : device_->globals()) {
            if (!variable.isDeclaration()) choose_variable(variable);
        }
        const auto bring_along = [](GlobalValue& value, const IRMover::ValueAdder& add) { add(value); };
        cantFail(IRMover(host_).move(std::move(device_), wanted_, bring_along, /*IsPerformingImport=*/false));
        for (const std::string& name : local_names_)
            host_.getNamedValue(name)->setLinkage(GlobalValue::InternalLinkage);
    }

private:
    // Only names that are not local join across modules.
    void expose(GlobalValue& value) {
        if (!value.hasLocalLinkage()) return;
        value.setLinkage(GlobalValue::ExternalLinkage);
        local_names_.push_back(value.getName().str());
    }

    void choose_function(Function& function) {
        const Function* twin = host_.getFunction(function.getName());
        if (function.getName().contains(".davsim.") || function.getName().starts_with("davsim_launcher_")) {
            if (!function.hasLocalLinkage()) wanted_.push_back(&function);
        } else if (twin != nullptr ? twin->hasFnAttribute(kSkipped) : function.hasFnAttribute(kKernel)) {
            expose(function);
            wanted_.push_back(&function);
        }
    }

    void choose_variable(GlobalVariable& variable) {
        GlobalVariable* twin = host_.getNamedGlobal(variable.getName());
        if (variable.hasAppendingLinkage()) {
            if (variable.getName().ends_with(".used")) wanted_.push_back(&variable);  // it has the manifest's records
        } else if (twin == nullptr || twin->isDeclaration()) {
            if (!variable.isDiscardableIfUnused()) wanted_.push_back(&variable);
        } else if (!variable.isConstant() && !twin->isConstant() && start_alike(variable, *twin)) {
            expose(*twin);
            variable.setLinkage(GlobalValue::ExternalLinkage);
        } else if (!variable.hasLocalLinkage()) {
            variable.setLinkage(GlobalValue::InternalLinkage);
            variable.setComdat(nullptr);
        }
    }

    Module& host_;
    std::unique_ptr<Module> device_;
    std::vector<GlobalValue*> wanted_;
    std::vector<std::string> local_names_;
};

}  // namespace

void drop_unused_originals(Module& module) {
    for (bool changed = true; changed;) {
        changed = false;
        for (Function& function : make_early_inc_range(module)) {
            const bool device_only = function.hasFnAttribute(kDevice) && !function.hasFnAttribute(kHost) &&
                                     !function.hasFnAttribute(kKernel) && !function.getName().contains(".davsim.");
            function.removeDeadConstantUsers();
            // Implicit constructors and lambdas have no qualifier.
            if (!(device_only || function.isDiscardableIfUnused()) || !function.use_empty()) continue;
            function.eraseFromParent();
            changed = true;
        }
    }
}

bool link_device_code(Module& host, std::unique_ptr<Module> device) {
    if (!read_annotations(host)) return false;
    drop_unused_originals(host);
    HostLink(host, std::move(device)).run();
    bool good = true;
    for (const Function& function : host) {
        if (!function.isDeclaration() || function.use_empty() || !function.hasFnAttribute(kSkipped)) continue;
        errs() << function.getFnAttribute(kSkipped).getValueAsString() << ": error: host code uses '"
               << demangle(function.getName()) << "', but "
               << (function.hasFnAttribute(kKernel)
                       ? "the device's pass sees no such kernel; keep it and its launches outside any #if on the side"
                       : "that function is __aicore__")
               << '\n';
        good = false;
    }
    return good;
}

}  // namespace davsim::cc
