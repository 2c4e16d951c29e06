#include "tools/cc/preamble/record.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/Signals.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "tools/cc/preamble/boundary.h"
#include "tools/cc/preamble/early_instantiation.h"
#include "tools/cc/preamble/guard_detector.h"
#include "tools/cc/preamble/lookups.h"

namespace davsim::cc {
namespace {

std::vector<pid_t>& preamble_writers() {
    static std::vector<pid_t> children;
    return children;
}

class DependencyRecorder : public clang::DependencyCollector {
public:
    void maybeAddDependency(llvm::StringRef name, bool, bool is_system, bool, bool) override {
        if (seen_[is_system ? 1 : 0].insert(name).second) dependencies.emplace_back(name, is_system);
    }

    std::vector<std::pair<std::string, bool>> dependencies;

private:
    std::array<llvm::StringSet<>, 2> seen_;
};

// What the parts of one recording share.
struct Recording {
    clang::CompilerInstance& compiler;
    ResumableAction& action;
    const PreambleEntry& entry;
    const Lessons& lessons;
    OwnHeaders own;
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files;
    llvm::IntrusiveRefCntPtr<LookupRecorder> recorded_files = llvm::makeIntrusiveRefCnt<LookupRecorder>(files);
    DependencyRecorder dependencies = {};
    // Only the child has these.
    std::vector<OpenFile> open_files = {};
    clang::SourceLocation boundary = {};

    bool is_in_child() const { return boundary.isValid(); }
    // A parse that goes on from the preamble would not repeat them.
    bool has_messages() const {
        return compiler.getDiagnostics().hasErrorOccurred() || compiler.getDiagnostics().getNumWarnings() > 0;
    }
};

// Forks at the boundary, unless the preprocessor has a state that a precompiled header would lose.
class BoundaryWatch : public IncludeWalk {
public:
    explicit BoundaryWatch(Recording& recording)
        : IncludeWalk(recording.compiler.getPreprocessor(), recording.own), recording_(recording) {}

    void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition, clang::SourceRange,
                      const clang::MacroArgs*) override {
        if (definition.getMacroInfo()->isBuiltinMacro() &&
            llvm::is_contained({"__DATE__", "__TIME__", "__TIMESTAMP__"}, name.getIdentifierInfo()->getName()))
            is_spoilt_ = true;
    }

    // Macros, warnings, visibility and more have stacks, and most of those are not saved.
    void PragmaDirective(clang::SourceLocation, clang::PragmaIntroducerKind) override {
        const auto* lexer = static_cast<clang::Lexer*>(preprocessor_.getCurrentLexer());
        is_spoilt_ |= lexer == nullptr;  // Microsoft's __pragma
        // Clang pushes two macros of its own, for good.
        if (lexer == nullptr || lexer->getFileID() == preprocessor_.getPredefinesFileID()) return;
        const llvm::StringRef rest(lexer->getBufferLocation(), lexer->getBuffer().end() - lexer->getBufferLocation());
        const llvm::StringRef line = rest.split('\n').first.split("//").first;
        const auto has = [&](llvm::StringRef word) { return line.contains(word); };
        open_pushes_ += static_cast<int>(has("push")) - static_cast<int>(has("pop"));
        is_spoilt_ |= llvm::any_of(kUnsavedPragmas, has);
    }

private:
    static constexpr std::array kUnsavedPragmas = {
        "redefine_extname", "clang section",  "clang deprecated", "clang final", "clang restrict_expansion",
        "include_alias",    "assume_nonnull", "omp begin",        "omp declare"};

    void reach_stop(unsigned stop) override {
        if (library_bytes_ < recording_.entry.least_bytes() || is_spoilt_ || recording_.has_messages()) return;
        if (!std::exchange(is_surveyed_, true) && recording_.entry.has_room(library_bytes_))
            chosen_ = choose_boundary(recording_.compiler, recording_.files, recording_.own, library_bytes_);
        if (!chosen_ || stop < *chosen_ || open_pushes_ != 0) return;
        std::vector<OpenFile> open_files;
        for (const Level& level : levels_) {
            if (!can_resume(*level.lexer)) return;
            open_files.push_back(describe(*level.lexer));
        }
        chosen_.reset();
        const pid_t child = fork();
        if (child > 0) preamble_writers().push_back(child);
        if (child != 0) return;
        llvm::sys::unregisterHandlers();  // they would remove the parent's outputs
        if (std::freopen("/dev/null", "w", stderr) == nullptr) std::_Exit(EXIT_FAILURE);
        recording_.open_files = std::move(open_files);
        end_source();
    }

    bool can_resume(clang::Lexer& lexer) const {
        const clang::SourceManager& sources = preprocessor_.getSourceManager();
        const clang::SrcMgr::FileInfo& file = sources.getSLocEntry(lexer.getFileID()).getFile();
        const llvm::StringRef read = lexer.getBuffer().take_front(lexer.getCurrentBufferOffset());
        // A guard that is never defined gets a warning at the end of its file.
        clang::MultipleIncludeOpt detector = guard_detector_of(lexer);
        detector.ExitTopLevelConditional();
        const clang::IdentifierInfo* guard = detector.GetControllingMacroAtEndOfFile();
        return lexer.getFileEntry() && file.getFileCharacteristic() == clang::SrcMgr::C_User &&
               !file.hasLineDirectives() && (read.empty() || read.ends_with("\n")) &&
               (guard == nullptr || guard->hasMacroDefinition() || detector.GetDefinedMacro() == nullptr);
    }

    OpenFile describe(clang::Lexer& lexer) const {
        const clang::SourceManager& sources = preprocessor_.getSourceManager();
        const clang::FileEntryRef entry = *lexer.getFileEntry();
        OpenFile file;
        file.name = entry.getName();
        file.included_at = sources.getFileOffset(sources.getExpansionLoc(sources.getIncludeLoc(lexer.getFileID())));
        file.offset = lexer.getCurrentBufferOffset();
        file.is_included_once = preprocessor_.getHeaderSearchInfo().getFileInfo(entry).isPragmaOnce;
        for (const auto& condition : llvm::make_range(lexer.conditional_begin(), lexer.conditional_end()))
            file.conditions.push_back({sources.getFileOffset(condition.IfLoc), condition.FoundElse});
        return file;
    }

    // The parser looks ahead, so it has yet to finish the last declaration. If it then takes a semicolon for a
    // declaration of its own at the top level, it is in the middle of nothing.
    void end_source() {
        recording_.boundary = levels_.back().lexer->getSourceLocation();
        for (const auto& [token, kind] : llvm::zip(ending_, std::array{clang::tok::semi, clang::tok::eof})) {
            token.startToken();
            token.setKind(kind);
            token.setLocation(recording_.boundary);
        }
        preprocessor_.EnterTokenStream(ending_, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
    }

    Recording& recording_;
    bool is_spoilt_ = false;
    bool is_surveyed_ = false;
    int open_pushes_ = 0;
    std::optional<unsigned> chosen_;
    std::array<clang::Token, 2> ending_{};
};

// A precompiled header hands over its declarations in an order of its own, and most only once they are used. That
// would change the order in which variables are initialised, and hide using-directives from the debugger.
void collect_ordered(clang::Decl& declaration, bool has_debug_info, llvm::SetVector<clang::Decl*>& ordered) {
    if (declaration.isTemplated()) return;
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::CXXRecordDecl>(declaration)) {
        for (clang::Decl* member : llvm::cast<clang::DeclContext>(declaration).decls()) {
            if (!llvm::isa<clang::CXXRecordDecl>(declaration) ||
                llvm::isa<clang::VarDecl, clang::CXXRecordDecl>(member))
                collect_ordered(*member, has_debug_info, ordered);
        }
        return;
    }
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
    if (declaration.getASTContext().DeclMustBeEmitted(&declaration) ||
        llvm::isa<clang::FileScopeAsmDecl>(declaration) ||
        (variable != nullptr && variable->hasInit() && !variable->hasConstantInitialization()) ||
        (has_debug_info &&
         llvm::isa<clang::BaseUsingDecl, clang::UsingDirectiveDecl, clang::NamespaceAliasDecl>(declaration)))
        ordered.insert(&declaration);
}

// In the child, it writes the preamble and ends the process.
class PreambleWriter : public clang::MultiplexConsumer {
public:
    PreambleWriter(ResumableAction::Consumer consumer, Recording& recording)
        : MultiplexConsumer(alone(std::move(consumer))), recording_(recording), compiler_(recording.compiler) {}

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        for (clang::Decl* declaration : group) {
            if (llvm::isa<clang::EmptyDecl>(declaration) && declaration->getLocation() == recording_.boundary) finish();
            handed_over_.push_back(declaration);
        }
        return is_finishing_ || MultiplexConsumer::HandleTopLevelDecl(group) || recording_.is_in_child();
    }

    void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override {
        handed_over_.push_back(variable);
        if (!is_finishing_) MultiplexConsumer::HandleCXXStaticMemberVarInstantiation(variable);
    }

    void HandleTranslationUnit(clang::ASTContext& context) override {
        if (recording_.is_in_child()) std::_Exit(EXIT_FAILURE);
        MultiplexConsumer::HandleTranslationUnit(context);
    }

private:
    [[noreturn]] void finish() {
        is_finishing_ = true;
        try {
            write();
        } catch (const std::exception&) {
            std::_Exit(EXIT_FAILURE);
        }
        std::_Exit(EXIT_SUCCESS);
    }

    void write() {
        std::optional<SourceNotes> notes = recording_.action.take_notes();
        Preamble preamble;
        if (!recording_.lessons.instantiates_late) preamble.names_in_instances = instantiate_early(compiler_.getSema());
        if (!notes || recording_.has_messages()) return;
        preamble.lookups = recording_.recorded_files->lookups();
        preamble.texts = describe_texts();
        preamble.open_files = recording_.open_files;
        preamble.dependencies = recording_.dependencies.dependencies;
        preamble.notes = std::move(*notes);
        preamble.lessons = recording_.lessons;

        llvm::SetVector<clang::Decl*> ordered;
        for (clang::Decl* declaration : handed_over_)
            collect_ordered(*declaration, compiler_.getCodeGenOpts().hasReducedDebugInfo(), ordered);
        llvm::SmallVector<char, 0> bytes;
        llvm::BitstreamWriter stream(bytes);
        clang::ASTWriter writer(stream, bytes, compiler_.getModuleCache(), {}, /*IncludeTimestamps=*/false);
        for (const clang::Decl* declaration : ordered)
            preamble.ordered_declarations.push_back(writer.GetDeclRef(declaration).getRawValue());
        for (const clang::Decl* field : compiler_.getSema().UnusedPrivateFields)
            preamble.unused_private_fields.push_back(writer.GetDeclRef(field).getRawValue());
        writer.WriteAST(compiler_.getSema(), "", /*WritingModule=*/nullptr, "");
        recording_.entry.store(preamble, {bytes.data(), bytes.size()});
    }

    // From Clang's buffers, since the files may have changed by now.
    std::vector<ReadText> describe_texts() const {
        clang::SourceManager& sources = compiler_.getSourceManager();
        llvm::DenseMap<const clang::SrcMgr::ContentCache*, unsigned> readings;
        for (unsigned index = 0; index < sources.local_sloc_entry_size(); ++index) {
            const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(index);
            if (entry.isFile()) ++readings[&entry.getFile().getContentCache()];
        }
        std::vector<ReadText> texts;
        for (const auto& [file, content] : llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end())) {
            const llvm::StringRef name = file.getName(), text = sources.getMemoryBufferForFileOrFake(file).getBuffer();
            const auto open = std::ranges::find(recording_.open_files, name, &OpenFile::name);
            const bool is_whole = open == recording_.open_files.end() || readings[content] > 1;
            texts.push_back(describe_text(name, is_whole ? text : text.take_front(open->offset), is_whole));
            content->BufferOverridden = !is_whole;  // or Clang would insist on its size
        }
        return texts;
    }

    Recording& recording_;
    clang::CompilerInstance& compiler_;
    std::vector<clang::Decl*> handed_over_;
    bool is_finishing_ = false;
};

}  // namespace

bool execute_and_record(clang::CompilerInstance& compiler, ResumableAction& action, const PreambleEntry& entry,
                        const std::filesystem::path& own_folder, const Lessons& lessons) {
    Recording recording{compiler,
                        action,
                        entry,
                        lessons,
                        OwnHeaders(compiler, own_folder, lessons.edited_headers),
                        &compiler.getVirtualFileSystem()};
    compiler.createFileManager(recording.recorded_files);
    action.wrap_consumer([&](ResumableAction::Consumer consumer) {
        recording.dependencies.attachToPreprocessor(compiler.getPreprocessor());
        compiler.getPreprocessor().addPPCallbacks(std::make_unique<BoundaryWatch>(recording));
        return std::make_unique<PreambleWriter>(std::move(consumer), recording);
    });
    return compiler.ExecuteAction(action);
}

void await_preambles() {
    for (const pid_t child : std::exchange(preamble_writers(), {})) waitpid(child, nullptr, 0);
}

}  // namespace davsim::cc
