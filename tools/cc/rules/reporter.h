// Tells the user's code from the libraries', and reports on the first.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <llvm/ADT/DenseMap.h>

#include <set>
#include <string>
#include <vector>

namespace davsim::cc {

// The paths of all the files that have been read so far.
std::vector<std::string> files_read(const clang::SourceManager& sources);

// `qualifier` is an annotation of qualifiers.h.
bool is_marked(const clang::FunctionDecl& function, llvm::StringRef qualifier);

std::string quoted(const clang::NamedDecl& declaration);

class Reporter {
public:
    explicit Reporter(clang::ASTContext& context);

    const clang::ASTContext& context() const { return context_; }

    // False in system headers, and in PTO and Ascend C however they were included.
    bool is_users(clang::SourceLocation place);

    // Names the kernel in the reports that follow. Null if none is known.
    void reach_from(const clang::FunctionDecl* kernel) { kernel_ = kernel; }

    // These say nothing about a library's code, and nothing twice about one line.
    void error(clang::SourceLocation place, const std::string& message);
    void warning(clang::SourceLocation place, const std::string& message);

private:
    bool is_users(clang::FileID file);
    void report(clang::DiagnosticsEngine::Level level, clang::SourceLocation place, const std::string& message);

    clang::ASTContext& context_;
    std::vector<std::string> library_folders_;
    llvm::DenseMap<clang::FileID, bool> users_files_;
    const clang::FunctionDecl* kernel_ = nullptr;
    std::set<std::tuple<clang::FileID, unsigned, std::string>> reported_;
};

}  // namespace davsim::cc
