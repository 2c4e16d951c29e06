// Where a preamble should end: after the bulk of the libraries, and ahead of the code that the user is at work on.
// That may be within a header, as in an operator, whose source only includes its kernel.
#pragma once

#include <clang/Lex/PPCallbacks.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <filesystem>
#include <optional>
#include <set>
#include <vector>

namespace clang {
class CompilerInstance;
class Lexer;
class Preprocessor;
}  // namespace clang

namespace davsim::cc {

// Guesses which headers are likely to be edited. A wrong guess costs only time.
class OwnHeaders {
public:
    // `folder` is the source's, or its operator's.
    OwnHeaders(const clang::CompilerInstance& compiler, const std::filesystem::path& folder,
               std::set<std::string> edited);

    bool contains(llvm::StringRef name) const;
    bool has_seen_edits() const { return !edited_.empty(); }

private:
    std::string folder_;
    std::vector<std::string> libraries_;  // the folders of the include path that lie below it
    std::set<std::string> edited_;
};

// Follows the preprocessor from file to file. Each time that it comes into one of the user's own is a stop.
class IncludeWalk : public clang::PPCallbacks {
public:
    IncludeWalk(clang::Preprocessor& preprocessor, const OwnHeaders& own) : preprocessor_(preprocessor), own_(own) {}

    void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind kind,
                          clang::FileID previous, clang::SourceLocation at) override;

protected:
    struct Level {
        clang::Lexer* lexer;
        bool is_own;
    };

    // They count from 0.
    virtual void reach_stop(unsigned stop) = 0;

    clang::Preprocessor& preprocessor_;
    std::vector<Level> levels_;
    uint64_t library_bytes_ = 0;  // of all other files so far

private:
    const OwnHeaders& own_;
    unsigned stops_ = 0;
};

// The best stop with at least `least_bytes` of libraries before it. This takes a quick run of the preprocessor.
std::optional<unsigned> choose_boundary(clang::CompilerInstance& compiler,
                                        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, const OwnHeaders& own,
                                        uint64_t least_bytes);

}  // namespace davsim::cc
