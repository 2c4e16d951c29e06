// A kernel's host body packs its arguments and launches it; an entry function unpacks them for each block.
#include "runtime/device/davsim/launch.h"
#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

// As the source spells it, with its template arguments.
StringRef name_of(const Function& kernel) {
    return kernel.getSubprogram() != nullptr ? kernel.getSubprogram()->getName() : kernel.getName();
}

Function* make_entry(Function& device_copy, StructType* packed) {
    IRBuilder<> builder(device_copy.getContext());
    auto* type = FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false);
    Function* entry =
        Function::Create(type, GlobalValue::InternalLinkage, device_copy.getName() + ".entry", device_copy.getParent());
    entry->setUWTableKind(UWTableKind::Default);
    builder.SetInsertPoint(BasicBlock::Create(entry->getContext(), "", entry));
    std::vector<Value*> arguments;
    arguments.reserve(packed->getNumElements());
    for (unsigned index = 0; index < packed->getNumElements(); ++index) {
        arguments.push_back(builder.CreateLoad(packed->getElementType(index),
                                               builder.CreateStructGEP(packed, entry->getArg(0), index)));
    }
    // The attributes say which arguments are passed by value, and so give each block a copy of its own.
    CallInst* call = builder.CreateCall(&device_copy, arguments);
    call->setAttributes(device_copy.getAttributes().removeFnAttributes(entry->getContext()));
    call->setIsNoInline();
    call_runtime(builder, "davsim_exit");
    builder.CreateRetVoid();
    return entry;
}

}  // namespace

void make_launch_stub(Function& kernel, KernelType type, Sites& sites) {
    IRBuilder<> builder(kernel.getContext());
    StructType* packed = StructType::get(kernel.getContext(), kernel.getFunctionType()->params());
    const auto entry = [&](Core core) -> Constant* {
        if (!type.uses(core)) return ConstantPointerNull::get(builder.getPtrTy());
        return make_entry(*kernel.getParent()->getFunction(name_of_copy(kernel, core)), packed);
    };
    Constant* fields = ConstantStruct::getAnon({builder.getInt32(kAbiVersion), sites.text(name_of(kernel)),
                                                sites.site(location_of(kernel)), entry(Core::Vector), entry(Core::Cube),
                                                builder.getInt32(type.vectors)});

    const GlobalValue::LinkageTypes linkage = kernel.getLinkage();
    kernel.deleteBody();
    kernel.setLinkage(linkage);
    builder.SetInsertPoint(BasicBlock::Create(kernel.getContext(), "", &kernel));
    Value* arguments = builder.CreateAlloca(packed);
    for (Argument& argument : kernel.args()) {
        builder.CreateStore(&argument, builder.CreateStructGEP(packed, arguments, argument.getArgNo()));
    }
    const FunctionCallee launch = kernel.getParent()->getOrInsertFunction("davsim_launch", builder.getVoidTy(),
                                                                          builder.getPtrTy(), builder.getPtrTy());
    builder.CreateCall(launch, {sites.constant(fields, "davsim.kernel"), arguments});
    builder.CreateRetVoid();
}

}  // namespace davsim::cc
