#include "tools/cc/source/libraries.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

#include "runtime/host/choices/protocol.h"
#include "tools/env/own_copy.h"

namespace davsim::cc {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMetadata = "davsim.libraries";
constexpr const char* kBundled = "bundled";

// What precedes the first of `parts` that the path has, or nothing.
std::string folder_above(const std::string& path, std::initializer_list<const char*> parts) {
    for (const char* part : parts) {
        if (const size_t at = path.rfind(part); at != std::string::npos) return path.substr(0, at);
    }
    return "";
}

}  // namespace

const fs::path& installation() {
    static const fs::path root = host::installation_of("/proc/self/exe");
    return root;
}

std::vector<std::string> own_copy_flags() {
    std::vector<std::string> flags;
    for (const env::OwnCopy& copy : env::own_copies()) {
        const char* checkout = std::getenv(copy.variable);
        if (checkout == nullptr || *checkout == '\0') continue;
        copy.require_checkout(checkout, copy.variable);
        // As system folders, since the vendor's compiler does not warn about its own headers either.
        for (const char* folder : copy.include_folders)
            flags.insert(flags.end(), {"-isystem", fs::path(checkout) / folder});
    }
    return flags;
}

Libraries libraries_among(const std::vector<std::string>& files) {
    const std::string bundled = installation() / "include/";
    Libraries found;
    // A user's copy may fall back on a bundled header or two, and is then still the one in use.
    const auto note = [](std::string& library, const std::string& source) {
        if (!source.empty() && (library.empty() || library == kBundled)) library = source;
    };
    for (const std::string& file : files) {
        const std::string path = fs::absolute(file).lexically_normal();
        if (path.starts_with(bundled)) {
            if (path.starts_with(bundled + "pto/")) note(found.pto, kBundled);
            if (path.starts_with(bundled + "ascendc/")) note(found.ascend_c, kBundled);
            continue;
        }
        note(found.pto, folder_above(path, {"/include/pto/pto-inst.hpp", "/include/pto/common/pto_tile.hpp",
                                            "/pto/pto-inst.hpp", "/pto/common/pto_tile.hpp"}));
        note(found.ascend_c, folder_above(path, {"/impl/basic_api/", "/impl/c_api/", "/impl/tensor_api/"}));
    }
    return found;
}

void record_libraries(llvm::Module& module, const Libraries& libraries) {
    llvm::LLVMContext& context = module.getContext();
    module.getOrInsertNamedMetadata(kMetadata)->addOperand(llvm::MDNode::get(
        context, {llvm::MDString::get(context, libraries.pto), llvm::MDString::get(context, libraries.ascend_c)}));
}

Libraries recorded_libraries(const llvm::Module& module) {
    const llvm::MDNode* record = module.getNamedMetadata(kMetadata)->getOperand(0);
    const auto text = [&](unsigned at) {
        return llvm::cast<llvm::MDString>(record->getOperand(at))->getString().str();
    };
    return {text(0), text(1)};
}

bool check_single_card(const llvm::Module& module) {
    const auto is_hccl = [](const llvm::Function& function) {
        return function.getName().starts_with("_ZN7AscendC4HcclI");
    };
    if (llvm::none_of(module, is_hccl)) return true;
    llvm::errs() << module.getSourceFileName()
                 << ": error: this uses AscendC::Hccl, but davsim simulates one card and no multi-card communication\n";
    return false;
}

}  // namespace davsim::cc
