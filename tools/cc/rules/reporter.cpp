#include "tools/cc/rules/reporter.h"

#include <clang/Basic/SourceManager.h>

#include "tools/cc/source/libraries.h"
#include "tools/cc/source/sides.h"

namespace davsim::cc {

std::vector<std::string> files_read(const clang::SourceManager& sources) {
    std::vector<std::string> files;
    for (const auto& file : llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
        files.push_back(file.first.getName().str());
    llvm::sort(files);
    return files;
}

bool is_marked(const clang::FunctionDecl& function, llvm::StringRef qualifier) {
    return has_annotation(*function.getMostRecentDecl(), qualifier);
}

std::string quoted(const clang::NamedDecl& declaration) { return "'" + declaration.getNameAsString() + "'"; }

Reporter::Reporter(clang::ASTContext& context) : context_(context), library_folders_{installation() / "include/"} {
    // Not the whole of a checkout, which also holds examples.
    const Libraries libraries = libraries_among(files_read(context.getSourceManager()));
    library_folders_.insert(library_folders_.end(), {libraries.ascend_c + "/include/", libraries.ascend_c + "/impl/",
                                                     libraries.pto + "/include/pto/", libraries.pto + "/pto/"});
}

bool Reporter::is_users(clang::SourceLocation place) {
    const clang::SourceManager& sources = context_.getSourceManager();
    const clang::SourceLocation spelling = sources.getSpellingLoc(place);
    return place.isValid() && !sources.isInSystemHeader(spelling) && is_users(sources.getFileID(spelling));
}

bool Reporter::is_users(clang::FileID file) {
    const auto [known, is_new] = users_files_.try_emplace(file, false);
    const clang::OptionalFileEntryRef entry = context_.getSourceManager().getFileEntryRefForID(file);
    if (is_new && entry) {
        const std::string path = std::filesystem::absolute(entry->getName().str()).lexically_normal();
        known->second =
            llvm::none_of(library_folders_, [&](const std::string& folder) { return path.starts_with(folder); });
    }
    return known->second;
}

void Reporter::error(clang::SourceLocation place, const std::string& message) {
    report(clang::DiagnosticsEngine::Error, place, message);
}

// -Werror leaves these as they are, since the vendor's compiler may accept the code.
void Reporter::warning(clang::SourceLocation place, const std::string& message) {
    if (!context_.getDiagnostics().getIgnoreAllWarnings()) report(clang::DiagnosticsEngine::Warning, place, message);
}

void Reporter::report(clang::DiagnosticsEngine::Level level, clang::SourceLocation place, const std::string& message) {
    if (!is_users(place)) return;
    const clang::SourceManager& sources = context_.getSourceManager();
    const clang::SourceLocation spelling = sources.getSpellingLoc(place);
    if (!reported_.emplace(sources.getFileID(spelling), sources.getSpellingLineNumber(spelling), message).second)
        return;
    clang::DiagnosticsEngine& diagnostics = context_.getDiagnostics();
    diagnostics.Report(place, diagnostics.getCustomDiagID(level, "%0")) << message;
    if (kernel_ == nullptr || sources.isPointWithin(place, kernel_->getBeginLoc(), kernel_->getEndLoc())) return;
    diagnostics.Report(kernel_->getLocation(),
                       diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Note, "reached from kernel %0"))
        << quoted(*kernel_);
}

}  // namespace davsim::cc
