// A kernel's host body packs its arguments and launches it; an entry function unpacks them for each block.
// Its launcher does the same for callers that know the kernel only from the manifest.
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "runtime/device/davsim/launch.h"
#include "tools/binary/manifest.h"
#include "tools/cc/pass/threads.h"
#include "tools/cc/source/libraries.h"

namespace davsim::cc {
namespace {

using namespace llvm;

// As the source spells it, with its template arguments.
StringRef name_of(const Function& kernel) {
    return kernel.getSubprogram() != nullptr ? kernel.getSubprogram()->getName() : kernel.getName();
}

// A launch outlives its caller's frame, so an argument that is passed by its address is packed as its bytes.
StructType* packed_type(const Function& kernel, const Signature& signature) {
    std::vector<Type*> fields = kernel.getFunctionType()->params();
    for (const auto& [piece, field] : zip_equal(signature.pieces, fields)) {
        if (piece.by_address)
            field = ArrayType::get(Type::getInt8Ty(kernel.getContext()), signature.parameters[piece.parameter].bytes);
    }
    return StructType::get(kernel.getContext(), fields);
}

Function* make_entry(Function& device_copy, const Signature& signature) {
    StructType* packed = packed_type(device_copy, signature);
    IRBuilder<> builder(device_copy.getContext());
    auto* type = FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false);
    Function* entry =
        Function::Create(type, GlobalValue::InternalLinkage, device_copy.getName() + ".entry", device_copy.getParent());
    entry->setUWTableKind(UWTableKind::Default);
    builder.SetInsertPoint(BasicBlock::Create(entry->getContext(), "", entry));
    std::vector<Value*> arguments;
    arguments.reserve(packed->getNumElements());
    for (unsigned index = 0; index < packed->getNumElements(); ++index) {
        Type* field = packed->getElementType(index);
        Value* address = builder.CreateStructGEP(packed, entry->getArg(0), index);
        if (!signature.pieces[index].by_address) {
            arguments.push_back(builder.CreateAlignedLoad(field, address, Align(1)));
            continue;
        }
        // Each block gets a copy of its own.
        AllocaInst* copy = builder.CreateAlloca(field);
        copy->setAlignment(Align(signature.alignment));
        builder.CreateMemCpy(copy, Align(1), address, Align(1), field->getArrayNumElements());
        arguments.push_back(copy);
    }
    CallInst* call = builder.CreateCall(&device_copy, arguments);
    call->setAttributes(device_copy.getAttributes().removeFnAttributes(entry->getContext()));
    call->setIsNoInline();
    if (!device_copy.hasFnAttribute(kThreadEntry)) call_runtime(builder, "davsim_exit");
    builder.CreateRetVoid();
    return entry;
}

// What a vector core runs of a kernel, or null.
Function* vector_copy_of(const Function& kernel, const DeviceOptions& options) {
    return kernel.getParent()->getFunction(name_of_copy(kernel, Core::Vector) +
                                           (options.simt_kernels ? kThreadSuffix : ""));
}

uint32_t static_ub_bytes_of(const Function* copy) {
    return copy != nullptr ? copy->getFnAttributeAsParsedInteger(kStaticUbBytes) : 0;
}

// Makes a davsim::Kernel.
Constant* make_descriptor(Function& kernel, KernelType type, const Signature& signature, const DeviceOptions& options,
                          Sites& sites) {
    IRBuilder<> builder(kernel.getContext());
    const auto entry = [&](Core core) -> Constant* {
        if (!type.uses(core) || options.simt_kernels) return ConstantPointerNull::get(builder.getPtrTy());
        return make_entry(*kernel.getParent()->getFunction(name_of_copy(kernel, core)), signature);
    };
    Function* copy = vector_copy_of(kernel, options);
    Constant* threads = options.simt_kernels ? describe_threads(*make_entry(*copy, signature), *copy, sites)
                                             : ConstantPointerNull::get(builder.getPtrTy());
    const uint64_t argument_bytes = kernel.getDataLayout().getTypeAllocSize(packed_type(kernel, signature));
    const Libraries libraries = recorded_libraries(*kernel.getParent());
    Constant* fields = ConstantStruct::getAnon(
        {builder.getInt32(kAbiVersion), sites.text(name_of(kernel)), sites.site(location_of(kernel)),
         entry(Core::Vector), entry(Core::Cube), builder.getInt32(type.vectors), sites.text(libraries.pto),
         sites.text(libraries.ascend_c), builder.getInt64(argument_bytes),
         builder.getInt8(kernel.hasFnAttribute(kUnmixed)), builder.getInt8(kernel.hasFnAttribute(kBatchMode)),
         builder.getInt32(options.released_ub_bytes()), threads, builder.getInt32(static_ub_bytes_of(copy))});
    return sites.constant(fields, "davsim.kernel");
}

void launch_and_return(IRBuilder<>& builder, Function& kernel, Constant* descriptor, const Signature& signature,
                       ArrayRef<Value*> arguments) {
    StructType* type = packed_type(kernel, signature);
    Value* packed = builder.CreateAlloca(type);
    for (unsigned index = 0; index < arguments.size(); ++index) {
        Value* field = builder.CreateStructGEP(type, packed, index);
        if (signature.pieces[index].by_address) {
            builder.CreateMemCpy(field, Align(1), arguments[index], Align(1),
                                 type->getElementType(index)->getArrayNumElements());
        } else {
            builder.CreateStore(arguments[index], field);
        }
    }
    const FunctionCallee launch = kernel.getParent()->getOrInsertFunction("davsim_launch", builder.getVoidTy(),
                                                                          builder.getPtrTy(), builder.getPtrTy());
    builder.CreateCall(launch, {descriptor, packed});
    builder.CreateRetVoid();
}

void replace_body(Function& kernel, Constant* descriptor, const Signature& signature) {
    const GlobalValue::LinkageTypes linkage = kernel.getLinkage();
    kernel.deleteBody();
    kernel.setLinkage(linkage);
    IRBuilder<> builder(BasicBlock::Create(kernel.getContext(), "", &kernel));
    const SmallVector<Value*> arguments(make_pointer_range(kernel.args()));
    launch_and_return(builder, kernel, descriptor, signature, arguments);
}

// Makes the kernel's arguments in the IR from a list of pointers to its parameters' bytes.
std::vector<Value*> load_arguments(IRBuilder<>& builder, const Function& kernel, const Signature& signature,
                                   Value* list) {
    // The caller's bytes need not be aligned, and a register's worth may reach past their end.
    constexpr uint64_t kRegisterPairBytes = 16;
    std::vector<Value*> copies;
    for (const binary::Parameter& parameter : signature.parameters) {
        AllocaInst* copy =
            builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), parameter.bytes + kRegisterPairBytes));
        copy->setAlignment(Align(std::max(signature.alignment, kRegisterPairBytes)));
        Value* slot = builder.CreateConstGEP1_64(builder.getPtrTy(), list, copies.size());
        builder.CreateMemCpy(copy, Align(1), builder.CreateLoad(builder.getPtrTy(), slot), Align(1), parameter.bytes);
        builder.CreateMemSet(builder.CreateConstGEP1_64(builder.getInt8Ty(), copy, parameter.bytes), builder.getInt8(0),
                             kRegisterPairBytes, Align(1));
        copies.push_back(copy);
    }
    std::vector<Value*> arguments;
    for (const auto& [piece, type] : zip_equal(signature.pieces, kernel.getFunctionType()->params())) {
        Value* address = builder.CreateConstGEP1_64(builder.getInt8Ty(), copies[piece.parameter], piece.offset);
        if (piece.by_address) {
            arguments.push_back(address);
        } else if (type->isIntegerTy(1)) {
            arguments.push_back(builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), address)));
        } else {
            arguments.push_back(builder.CreateAlignedLoad(type, address, Align(1)));
        }
    }
    return arguments;
}

// Makes a binary::Launcher. It does not call the kernel's symbol, which another library's may hide.
void make_launcher(Function& kernel, Constant* descriptor, const Signature& signature, const binary::KernelInfo& info,
                   Sites& sites) {
    Module& module = *kernel.getParent();
    IRBuilder<> builder(module.getContext());
    Type* pointer = builder.getPtrTy();
    Function* launcher =
        Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getInt64Ty(), pointer, pointer}, false),
                         GlobalValue::ExternalLinkage, signature.launcher, module);
    if (kernel.isWeakForLinker()) {
        launcher->setLinkage(GlobalValue::WeakODRLinkage);
        launcher->setComdat(module.getOrInsertComdat(signature.launcher));
    }
    launcher->setUWTableKind(UWTableKind::Default);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", launcher));
    const std::vector<Value*> arguments = load_arguments(builder, kernel, signature, launcher->getArg(2));
    const FunctionCallee push = module.getOrInsertFunction(
        "davsim_push_launch", builder.getVoidTy(), builder.getInt64Ty(), pointer, pointer, builder.getInt32Ty());
    builder.CreateCall(push,
                       {launcher->getArg(0), launcher->getArg(1), sites.text(info.file), builder.getInt32(info.line)});
    launch_and_return(builder, kernel, descriptor, signature, arguments);
}

void add_to_manifest(Module& module, const binary::KernelInfo& info, Sites& sites) {
    auto* record = cast<GlobalVariable>(
        sites.constant(ConstantDataArray::getString(module.getContext(), binary::record_of(info)), "davsim.record"));
    record->setSection(binary::kManifestSection);
    record->setAlignment(Align(1));
    appendToUsed(module, record);  // also keeps it from the linker's --gc-sections
}

}  // namespace

void make_host_side(Function& kernel, KernelType type, const Signature& signature, const DeviceOptions& options,
                    Sites& sites) {
    const DILocation* location = location_of(kernel);
    const binary::KernelInfo info{name_of(kernel).str(),
                                  type.cubes,
                                  type.vectors,
                                  signature.parameters,
                                  signature.launcher,
                                  location != nullptr ? path_of(*location) : "",
                                  location != nullptr ? location->getLine() : 0,
                                  options.simt_kernels ? most_threads_of(kernel) : 0,
                                  static_ub_bytes_of(vector_copy_of(kernel, options))};
    Constant* descriptor = make_descriptor(kernel, type, signature, options, sites);
    replace_body(kernel, descriptor, signature);
    make_launcher(kernel, descriptor, signature, info, sites);
    add_to_manifest(*kernel.getParent(), info, sites);
}

}  // namespace davsim::cc
