#include "tools/cc/tidy.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <filesystem>
#include <fstream>

#include "tools/cc/compile.h"

namespace davsim::cc {
namespace {

namespace fs = std::filesystem;

// Writes the rewritten files, and an overlay that shows them in place of the originals.
fs::path write_overlay(const fs::path& folder, const std::map<std::string, std::string>& files) {
    llvm::vfs::YAMLVFSWriter overlay;
    overlay.setUseExternalNames(false);
    for (const auto& [path, text] : files) {
        const fs::path copy = folder / std::to_string(overlay.getMappings().size());
        std::ofstream(copy, std::ios::binary) << text;
        overlay.addFileMapping(fs::absolute(path).lexically_normal().string(), copy.string());
    }
    std::string yaml;
    llvm::raw_string_ostream stream(yaml);
    overlay.write(stream);
    std::ofstream(folder / "overlay.yaml") << yaml;
    return folder / "overlay.yaml";
}

}  // namespace

bool tidy_kernel_source(const std::string& source, llvm::ArrayRef<const char*> job, const Flags& flags) {
    const auto program = llvm::sys::findProgramByName(flags.tidy);
    if (!program) throw UsageError("--tidy: cannot find " + flags.tidy);
    const auto files = rewritten_files(job, flags.device.first_core());
    if (!files) return false;

    llvm::SmallString<0> folder;
    if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("davsim-tidy", folder)) {
        throw std::system_error(error, "cannot make a temporary folder");
    }
    const auto clean_up = llvm::make_scope_exit([&] { fs::remove_all(folder.c_str()); });

    std::vector<std::string> command = {
        *program, "--quiet", "--vfsoverlay=" + write_overlay(folder.c_str(), *files).string(), source, "--", "-xc++"};
    for (size_t at = 0; at < flags.clang.size(); ++at) {
        if (flags.clang[at] == "-x") {
            at += 2;  // an input, with its language
        } else {
            command.push_back(flags.clang[at]);
        }
    }
    for (const std::string& flag : kernel_flags()) command.insert(command.end(), {"-Xclang", flag});
    for (const char* macro : core_macros(flags.device.first_core())) command.emplace_back(macro);
    return llvm::sys::ExecuteAndWait(*program, std::vector<llvm::StringRef>(command.begin(), command.end())) == 0;
}

}  // namespace davsim::cc
