#include "tools/cc/pass/sites.h"

#include <filesystem>

#include "tools/cc/pass/runtime_calls.h"

namespace davsim::cc {
namespace {

// None if that is a kernel which nobody wrote, as an operator's wrapper is.
const llvm::DILocation* caller_of(const llvm::DILocation& location) {
    const llvm::DILocation* caller = location.getInlinedAt();
    const bool is_outermost = caller != nullptr && caller->getInlinedAt() == nullptr;
    return is_outermost && caller->getScope()->getSubprogram()->isArtificial() ? nullptr : caller;
}

}  // namespace

std::string path_of(const llvm::DILocation& location) {
    const std::filesystem::path folder = location.getDirectory().str();
    return (folder / location.getFilename().str()).lexically_normal();
}

llvm::DILocation* location_of(const llvm::Function& function) {
    llvm::DISubprogram* definition = function.getSubprogram();
    if (definition == nullptr) return nullptr;
    return llvm::DILocation::get(function.getContext(), definition->getLine(), 0, definition);
}

void print_error(const llvm::DILocation* location, const llvm::Twine& message) {
    const auto place = [](const llvm::DILocation& at) {
        return (at.getFilename() + ":" + llvm::Twine(at.getLine()) + ": ").str();
    };
    llvm::errs() << (location != nullptr ? place(*location) : "") << "error: " << message << '\n';
    for (; location != nullptr && location->getInlinedAt() != nullptr; location = location->getInlinedAt()) {
        llvm::errs() << place(*location->getInlinedAt()) << "note: called from here\n";
    }
}

void Sites::fill_in(llvm::Function& function) {
    const llvm::DILocation* latest = location_of(function);
    for (llvm::Instruction* instruction : instructions_of(function)) {
        // The optimiser takes the line from what it moves, and what was near is the best that is left.
        const llvm::DILocation* own = instruction->getDebugLoc();
        if (own != nullptr && own->getLine() != 0) latest = own;
        if (is_runtime_call(*instruction) && instruction->getOperand(0)->getType()->isPointerTy())
            instruction->setOperand(0, site(latest));
    }
}

llvm::Constant* Sites::site(const llvm::DILocation* location) {
    llvm::IRBuilder<> builder(module_.getContext());
    if (location == nullptr) return llvm::ConstantPointerNull::get(builder.getPtrTy());
    // Template arguments are left out: a tile type alone can fill a screen.
    const llvm::StringRef full_name = location->getScope()->getSubprogram()->getName();
    const llvm::StringRef name = full_name.starts_with("operator")
                                     ? full_name.take_until([](char c) { return c == ' '; })
                                     : full_name.split('<').first;
    llvm::Constant* fields =
        llvm::ConstantStruct::getAnon({text(path_of(*location)), text(name), site(caller_of(*location)),
                                       builder.getInt32(location->getLine()), builder.getInt32(location->getColumn())});
    llvm::Constant*& known = sites_[fields];
    if (known == nullptr) known = constant(fields, "davsim.site");
    return known;
}

llvm::Constant* Sites::text(llvm::StringRef value) {
    llvm::Constant*& known = texts_[value];
    if (known == nullptr)
        known = constant(llvm::ConstantDataArray::getString(module_.getContext(), value), "davsim.text");
    return known;
}

llvm::Constant* Sites::constant(llvm::Constant* value, llvm::StringRef name) {
    return new llvm::GlobalVariable(module_, value->getType(), true, llvm::GlobalValue::PrivateLinkage, value, name);
}

}  // namespace davsim::cc
