#include "tools/cc/preamble/boundary.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>

namespace davsim::cc {
namespace {

// The share of the libraries that a preamble must hold, even if the user's own code stands among them.
constexpr double kBulk = 0.9;

std::string normal_path(const std::filesystem::path& path) {
    return std::filesystem::absolute(path).lexically_normal();
}

class StopSurvey : public IncludeWalk {
public:
    using IncludeWalk::IncludeWalk;

    void see(const clang::Token& token) {
        depth_ += static_cast<int>(token.is(clang::tok::l_brace)) - static_cast<int>(token.is(clang::tok::r_brace));
        if (levels_.back().is_own) ++own_tokens_;
    }

    // The first stop after the bulk, or a later one that gains more of the libraries and none of the user's code.
    // That may gain the user's macros, which is unwise once an edit has spoilt a preamble.
    std::optional<unsigned> best(uint64_t least_bytes, bool is_wary) const {
        const auto bulk = std::max(least_bytes, static_cast<uint64_t>(kBulk * static_cast<double>(library_bytes_)));
        const Stop* best = nullptr;
        for (const Stop& stop : outside_braces_) {
            if (best == nullptr
                    ? stop.library_bytes >= bulk
                    : !is_wary && stop.library_bytes > best->library_bytes && stop.own_tokens == best->own_tokens)
                best = &stop;
        }
        return best != nullptr ? std::optional(best->number) : std::nullopt;
    }

private:
    struct Stop {
        unsigned number;
        uint64_t library_bytes;
        uint64_t own_tokens;
    };

    void reach_stop(unsigned stop) override {
        if (depth_ == 0) outside_braces_.push_back({stop, library_bytes_, own_tokens_});
    }

    std::vector<Stop> outside_braces_;
    uint64_t own_tokens_ = 0;
    int depth_ = 0;
};

class SurveyAction : public clang::PreprocessorFrontendAction {
public:
    SurveyAction(const OwnHeaders& own, uint64_t least_bytes) : own_(own), least_bytes_(least_bytes) {}

    std::optional<unsigned> boundary;

private:
    void ExecuteAction() override {
        clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
        auto callbacks = std::make_unique<StopSurvey>(preprocessor, own_);
        StopSurvey& survey = *callbacks;
        preprocessor.addPPCallbacks(std::move(callbacks));
        preprocessor.IgnorePragmas();
        preprocessor.SetMacroExpansionOnlyInDirectives();
        preprocessor.EnterMainSourceFile();
        clang::Token token;
        for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) survey.see(token);
        boundary = survey.best(least_bytes_, own_.has_seen_edits());
    }

    const OwnHeaders& own_;
    uint64_t least_bytes_;
};

}  // namespace

OwnHeaders::OwnHeaders(const clang::CompilerInstance& compiler, const std::filesystem::path& folder,
                       std::set<std::string> edited)
    : folder_(normal_path(folder / ".")), edited_(std::move(edited)) {
    for (const clang::HeaderSearchOptions::Entry& entry : compiler.getHeaderSearchOpts().UserEntries) {
        std::string library = normal_path(entry.Path + "/.");
        if (library != folder_ && library.starts_with(folder_)) libraries_.push_back(std::move(library));
    }
}

bool OwnHeaders::contains(llvm::StringRef name) const {
    const std::string path = normal_path(name.str());
    const auto holds_it = [&](const std::string& folder) { return path.starts_with(folder); };
    return edited_.contains(name.str()) || (holds_it(folder_) && llvm::none_of(libraries_, holds_it));
}

void IncludeWalk::LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                                   clang::SrcMgr::CharacteristicKind kind, clang::FileID, clang::SourceLocation) {
    if (reason == LexedFileChangeReason::ExitFile) {
        levels_.pop_back();
    } else {
        const clang::OptionalFileEntryRef entry = preprocessor_.getSourceManager().getFileEntryRefForID(file);
        const bool is_source = levels_.empty();
        const bool is_own = is_source || (entry && kind == clang::SrcMgr::C_User && own_.contains(entry->getName()));
        levels_.push_back({static_cast<clang::Lexer*>(preprocessor_.getCurrentLexer()), is_own});
        if (entry && !is_own) library_bytes_ += entry->getSize();
        if (is_source) return;  // the command line's macros and includes are yet to come
    }
    if (levels_.back().is_own) reach_stop(stops_++);
}

std::optional<unsigned> choose_boundary(clang::CompilerInstance& compiler,
                                        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, const OwnHeaders& own,
                                        uint64_t least_bytes) {
    clang::CompilerInstance surveyor;
    surveyor.setInvocation(std::make_shared<clang::CompilerInvocation>(compiler.getInvocation()));
    surveyor.getDiagnosticOpts().ShowCarets = false;  // or it would print a count of errors
    surveyor.createDiagnostics(new clang::IgnoringDiagConsumer);
    surveyor.createFileManager(std::move(files));
    SurveyAction action(own, least_bytes);
    surveyor.ExecuteAction(action);
    return action.boundary;
}

}  // namespace davsim::cc
