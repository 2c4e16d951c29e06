#include "tools/cc/preamble/use_order.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace davsim::cc {
namespace {

// The others stay as the source has them. So does a section, which may be read as a list.
bool is_movable(const llvm::GlobalObject& object) {
    return (object.isDeclaration() || object.isDiscardableIfUnused()) && !object.hasSection();
}

void move_to_end(llvm::GlobalObject& object, llvm::Module& module) {
    if (auto* function = llvm::dyn_cast<llvm::Function>(&object)) {
        module.getFunctionList().splice(module.end(), module.getFunctionList(), function->getIterator());
    } else if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&object)) {
        variable->removeFromParent();
        module.insertGlobalVariable(variable);
    }
}

// The number in a name such as .str.7 also tells of the old order.
void renumber_constants(llvm::Module& module) {
    std::vector<std::pair<llvm::GlobalVariable*, std::string>> stems;
    for (llvm::GlobalVariable& constant : module.globals()) {
        if (!constant.hasPrivateLinkage() || constant.hasComdat()) continue;
        stems.emplace_back(&constant, constant.getName().rtrim(".0123456789"));
        constant.setName("");
    }
    for (const auto& [number, each] : llvm::enumerate(stems))
        each.first->setName(each.second + "." + std::to_string(number));
}

}  // namespace

void sort_by_first_use(llvm::Module& module) {
    llvm::SetVector<llvm::Constant*> reached;
    for (llvm::GlobalObject& object : module.global_objects()) {
        if (!is_movable(object)) reached.insert(&object);
    }
    const auto follow = [&](const llvm::User& user) {
        for (llvm::Value* operand : user.operands()) {
            if (llvm::isa_and_nonnull<llvm::GlobalValue, llvm::ConstantAggregate, llvm::ConstantExpr>(operand))
                reached.insert(llvm::cast<llvm::Constant>(operand));
        }
    };
    for (size_t done = 0; done < reached.size();) {
        llvm::Constant& next = *reached[done++];
        follow(next);
        if (const auto* function = llvm::dyn_cast<llvm::Function>(&next))
            llvm::for_each(llvm::instructions(*function), follow);
        if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&next); object != nullptr && is_movable(*object))
            move_to_end(*object, module);
    }
    renumber_constants(module);
}

}  // namespace davsim::cc
