#include "tools/cc/archive.h"

#include <clang/Driver/InputInfo.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Support/Path.h>

#include "tools/cc/flags.h"

namespace davsim::cc {

void write_archive(const clang::driver::Command& link) {
    std::vector<llvm::NewArchiveMember> members;
    for (const clang::driver::InputInfo& input : link.getInputInfos()) {
        const std::string path = input.getFilename();
        if (llvm::is_contained({".a", ".so"}, llvm::sys::path::extension(path)))
            throw UsageError(path + ": a static library holds only sources and objects");
        auto member = llvm::NewArchiveMember::getFile(path, /*Deterministic=*/true);
        if (!member) throw UsageError(path + ": " + llvm::toString(member.takeError()));
        member->MemberName = llvm::sys::path::filename(member->MemberName);
        members.push_back(std::move(*member));
    }
    const std::string& output = link.getOutputFilenames().front();
    if (llvm::Error error = llvm::writeArchive(output, members, llvm::SymtabWritingMode::NormalSymtab,
                                               llvm::object::Archive::K_GNU, /*Deterministic=*/true, /*Thin=*/false))
        throw UsageError(output + ": " + llvm::toString(std::move(error)));
}

}  // namespace davsim::cc
