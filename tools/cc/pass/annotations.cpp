// Reads what the source says about its functions and variables: the qualifiers, and each kernel's type.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>

#include "tools/cc/pass/lower.h"
#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

constexpr const char* kCubes = "davsim.cubes";
constexpr const char* kVectors = "davsim.vectors";

void declare_type(Function& kernel, KernelType type) {
    kernel.addFnAttr(kCubes, std::to_string(type.cubes));
    kernel.addFnAttr(kVectors, std::to_string(type.vectors));
}

// `arguments` points to those of an annotation.
uint32_t number_among(const Value& arguments, unsigned index) {
    const Constant* number = cast<GlobalVariable>(arguments).getInitializer()->getAggregateElement(index);
    return static_cast<uint32_t>(cast<ConstantInt>(number)->getZExtValue());
}

KernelType counted_type(const Value& arguments) { return {number_among(arguments, 0), number_among(arguments, 1)}; }

void read_numbers(Function& function, StringRef name, const Value& arguments) {
    function.addFnAttr(name, std::to_string(number_among(arguments, 0)));
    if (name == kWorkKind) function.addFnAttr(kWorkCount, std::to_string(number_among(arguments, 1)));
}

bool read_schedule(Function& kernel, const Value& arguments) {
    const uint32_t mode = number_among(arguments, 0);
    if (mode == 1) kernel.addFnAttr(kBatchMode);
    if (mode > 1) print_error(location_of(kernel), "__schedmode__ takes 0 or 1");
    return mode <= 1;
}

// `mark` follows the store of a parameter into its variable. The workspace is davsim::system_workspace.
bool read_workspace(CallBase& mark) {
    auto* parameter = dyn_cast<AllocaInst>(mark.getArgOperand(0)->stripPointerCasts());
    Function& kernel = *mark.getFunction();
    if (!kernel.hasFnAttribute(kKernel)) return true;  // it only passes the pointer on
    if (parameter == nullptr || !parameter->getAllocatedType()->isPointerTy()) {
        print_error(location_of(kernel), "a __kfc_workspace__ parameter must be a pointer to GM");
        return false;
    }
    Module& module = *kernel.getParent();
    Type* type = parameter->getAllocatedType();
    constexpr const char* kName = "_ZN6davsim16system_workspaceE";
    Constant* workspace = module.getOrInsertGlobal(kName, type, [&] {
        return new GlobalVariable(module, type, /*isConstant=*/false, GlobalValue::LinkOnceODRLinkage,
                                  Constant::getNullValue(type), kName);
    });
    IRBuilder<> builder(&mark);
    builder.SetCurrentDebugLocation(location_of(kernel));
    Value* start = builder.CreateLoad(type, parameter);
    builder.CreateStore(start, workspace);
    // Inferred: the vendor's examples keep their own data at the parameter, beside a Matmul's messages.
    constexpr uint64_t kSystemBytes = 16 << 20;
    builder.CreateStore(builder.CreateConstGEP1_64(builder.getInt8Ty(), start, kSystemBytes), parameter);
    return true;
}

bool read_parameter_marks(Function& intrinsic) {
    bool good = true;
    for (User* user : make_early_inc_range(intrinsic.users())) {
        auto& mark = *cast<CallBase>(user);
        StringRef text;
        if (!getConstantStringInfo(mark.getArgOperand(1), text) || text != "davsim.workspace") continue;
        good &= read_workspace(mark);
        mark.eraseFromParent();
    }
    return good;
}

bool read_cores(Function& kernel, const Value& arguments) {
    const KernelType type = counted_type(arguments);
    declare_type(kernel, type);
    if (type.cubes == 1 ? type.vectors <= 2 : type.cubes == 0 && type.vectors == 1) return true;
    print_error(location_of(kernel), "__mix__ takes (1, 2), (1, 1), (1, 0) or (0, 1)");
    return false;
}

bool names_scalar_pipe(StringRef pipes) {
    return any_of(split(pipes, ','), [](StringRef pipe) { return pipe.trim() == "S"; });
}

StringRef task_type_name(const CallBase& call) {
    StringRef name;
    getConstantStringInfo(call.getArgOperand(0), name);
    return name.substr(name.rfind(':') + 1).trim();
}

// An attribute on the kernel wins over KERNEL_TASK_TYPE_DEFAULT inside it.
bool read_task_type(CallBase& call) {
    const StringRef name = task_type_name(call);
    const std::optional<KernelType> type = task_type(name);
    Function& kernel = *call.getFunction();
    if (!type) {
        print_error(call.getDebugLoc(), name + " is not a kernel type of this chip");
    } else if (!kernel.hasFnAttribute(kKernel)) {
        print_error(call.getDebugLoc(), "KERNEL_TASK_TYPE_DEFAULT belongs in the __global__ function itself");
    } else {
        if (declared_type(kernel)) return true;
        declare_type(kernel, *type);
        if (name.ends_with("_ONLY")) kernel.addFnAttr(kUnmixed);
        return true;
    }
    return false;
}

}  // namespace

bool read_annotations(Module& module) {
    bool good = true;
    if (GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations")) {
        for (const Use& use : annotations->getInitializer()->operands()) {
            const auto& entry = *cast<User>(use);
            auto* subject = dyn_cast<GlobalValue>(entry.getOperand(0)->stripPointerCasts());
            StringRef text;
            if (subject == nullptr || !getConstantStringInfo(entry.getOperand(1), text)) continue;
            // Each core has its own, so a header may define one for every file.
            if (text == "davsim.block_local" && subject->hasExternalLinkage() && !subject->isDeclaration())
                subject->setLinkage(GlobalValue::WeakODRLinkage);
            auto* function = dyn_cast<Function>(subject);
            if (function == nullptr) continue;
            if (text == "davsim.cores") {
                good &= read_cores(*function, *entry.getOperand(4)->stripPointerCasts());
            } else if (text == "davsim.schedule") {
                good &= read_schedule(*function, *entry.getOperand(4)->stripPointerCasts());
            } else if (text == kMostThreads || text == kMostRegisters || text == kWorkKind) {
                read_numbers(*function, text, *entry.getOperand(4)->stripPointerCasts());
            } else if (!text.consume_front("davsim.pipes.")) {
                function->addFnAttr(text);
            } else if (names_scalar_pipe(text)) {
                function->addFnAttr(kAccessor);
            }
        }
        annotations->eraseFromParent();  // it would keep every device function alive
    }
    if (Function* marker = module.getFunction("davsim_task_type")) {
        for (User* user : make_early_inc_range(marker->users())) {
            good &= read_task_type(*cast<CallBase>(user));
            cast<CallBase>(user)->eraseFromParent();
        }
    }
    for (Function& function : module) {
        if (function.getIntrinsicID() == Intrinsic::var_annotation) good &= read_parameter_marks(function);
    }
    return good;
}

bool pairs_cores(const Module& module) {
    DenseMap<const Value*, KernelType> types;
    if (const Function* marker = module.getFunction("davsim_task_type")) {
        for (const User* user : marker->users()) {
            const auto& call = *cast<CallBase>(user);
            if (const auto type = task_type(task_type_name(call))) types[call.getFunction()] = *type;
        }
    }
    if (const GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations")) {
        for (const Use& use : annotations->getInitializer()->operands()) {
            const auto& entry = *cast<User>(use);
            StringRef text;
            if (getConstantStringInfo(entry.getOperand(1), text) && text == "davsim.cores")
                types[entry.getOperand(0)->stripPointerCasts()] =
                    counted_type(*entry.getOperand(4)->stripPointerCasts());
        }
    }
    const auto has = [&](uint32_t vectors) {
        return any_of(make_second_range(types),
                      [&](KernelType type) { return type.cubes == 1 && type.vectors == vectors; });
    };
    return has(1) && !has(2);
}

std::optional<KernelType> declared_type(const Function& kernel) {
    if (!kernel.hasFnAttribute(kCubes)) return std::nullopt;
    return KernelType{static_cast<uint32_t>(kernel.getFnAttributeAsParsedInteger(kCubes)),
                      static_cast<uint32_t>(kernel.getFnAttributeAsParsedInteger(kVectors))};
}

}  // namespace davsim::cc
