#include "tools/cc/source/tiling_parameter.h"

#include <clang/AST/Decl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "tools/cc/source/parameters.h"

namespace davsim::cc {
namespace {

// The kernels' parameters that reach `start`, through calls and local variables. Nothing is optimised yet.
std::vector<binary::Parameter*> parameters_behind(const llvm::Argument& start, Signatures& signatures) {
    std::vector<binary::Parameter*> found;
    llvm::SetVector<const llvm::Value*> trail;
    trail.insert(&start);
    for (size_t next = 0; next < trail.size(); ++next) {
        const llvm::Value* value = trail[next]->stripPointerCasts();
        if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
            for (const llvm::User* user : load->getPointerOperand()->users()) {
                if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) trail.insert(store->getValueOperand());
            }
        } else if (const auto* argument = llvm::dyn_cast<llvm::Argument>(value)) {
            const llvm::Function& function = *argument->getParent();
            if (const auto kernel = signatures.find(function.getName().str()); kernel != signatures.end()) {
                Signature& signature = kernel->second;
                found.push_back(&signature.parameters.at(signature.pieces.at(argument->getArgNo()).parameter));
                continue;
            }
            for (const llvm::User* user : function.users()) {
                const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
                if (call != nullptr && call->getCalledFunction() == &function)
                    trail.insert(call->getArgOperand(argument->getArgNo()));
            }
        }
    }
    return found;
}

bool lacks_struct(const binary::Parameter& parameter) {
    return parameter.kind == binary::Parameter::Kind::Pointer && parameter.members.empty();
}

}  // namespace

void describe_tiling_parameters(clang::CodeGenerator& generator, Signatures& signatures) {
    std::map<binary::Parameter*, llvm::SetVector<const clang::FunctionDecl*>> readers;
    for (const llvm::Function& code : *generator.GetModule()) {
        if (!code.getName().starts_with("_ZN7AscendC6detail9tiling_atI")) continue;
        const auto* reader = llvm::cast<clang::FunctionDecl>(generator.GetDeclForMangledName(code.getName()));
        for (binary::Parameter* parameter : parameters_behind(*code.getArg(0), signatures))
            readers[parameter].insert(reader);
    }
    for (const auto& [parameter, each] : readers) {
        if (each.size() == 1 && lacks_struct(*parameter)) parameter->members = describe_result(*each.front()).members;
    }
}

void add_tiling_parameters(const Signatures& from, Signatures& to) {
    for (auto& [name, signature] : to) {
        const auto other = from.find(name);
        if (other == from.end()) continue;
        for (const auto& [own, others] : llvm::zip(signature.parameters, other->second.parameters)) {
            if (lacks_struct(own)) own.members = others.members;
        }
    }
}

}  // namespace davsim::cc
