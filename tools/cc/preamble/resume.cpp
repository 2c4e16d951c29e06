#include "tools/cc/preamble/resume.h"

#include <clang/Frontend/ChainedDiagnosticConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTReader.h>

#include "tools/cc/preamble/early_instantiation.h"
#include "tools/cc/preamble/guard_detector.h"

namespace davsim::cc {
namespace {

// It is on no disk, and so in no list of inputs.
constexpr const char* kPrecompiledFile = "/<preamble>";

// To Clang, a precompiled header is included by the source, and its part of an open file is another file. Both show in
// the lines "In file included from".
class MessageWatch : public clang::DiagnosticConsumer {
public:
    explicit MessageWatch(bool has_open_header) : has_open_header_(has_open_header) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& message) override {
        if (!message.hasSourceManager() || message.getLocation().isInvalid()) return;
        const clang::SourceManager& sources = message.getSourceManager();
        const clang::SourceLocation at = sources.getFileLoc(message.getLocation());
        if (!sources.isLoadedSourceLocation(at)) return;
        may_differ |= level != clang::DiagnosticsEngine::Note ||
                      message.getDiags()->getDiagnosticOptions().ShowNoteIncludeStack ||
                      (has_open_header_ && !sources.isInSystemHeader(at));
    }

    bool may_differ = false;

private:
    bool has_open_header_;
};

// Hands the preamble's ordered declarations to the code generator, ahead of the source's.
class DeclarationReplay : public clang::MultiplexConsumer {
public:
    DeclarationReplay(ResumableAction::Consumer consumer, Preamble& preamble, clang::CompilerInstance& compiler)
        : MultiplexConsumer(alone(std::move(consumer))), preamble_(preamble), compiler_(compiler) {}

    void HandleInterestingDecl(clang::DeclGroupRef group) override {
        if (has_started_) return MultiplexConsumer::HandleInterestingDecl(group);
        llvm::append_range(held_back_, group);
    }

    void HandleTranslationUnit(clang::ASTContext& context) override {
        preamble_.lessons.instantiates_late |=
            declares_any(*context.getTranslationUnitDecl(), preamble_.names_in_instances);
        MultiplexConsumer::HandleTranslationUnit(context);
    }

    void start() {
        for (const uint64_t number : preamble_.unused_private_fields)
            compiler_.getSema().UnusedPrivateFields.insert(llvm::cast<clang::NamedDecl>(load(number)));
        llvm::SetVector<clang::Decl*> ordered;
        for (const uint64_t number : preamble_.ordered_declarations) ordered.insert(load(number));
        has_started_ = true;
        std::erase_if(held_back_, [&](clang::Decl* declaration) { return ordered.contains(declaration); });
        llvm::append_range(held_back_, ordered);
        for (clang::Decl* declaration : held_back_) HandleInterestingDecl(clang::DeclGroupRef(declaration));
    }

private:
    clang::Decl* load(uint64_t number) const {
        clang::ASTReader& reader = *compiler_.getASTReader();
        clang::serialization::ModuleFile& file = reader.getModuleManager().getPrimaryModule();
        return reader.GetLocalDecl(file, clang::LocalDeclID::get(reader, file, number));
    }

    Preamble& preamble_;
    clang::CompilerInstance& compiler_;
    std::vector<clang::Decl*> held_back_;
    bool has_started_ = false;
};

// Takes the preprocessor from the start of the source to the boundary.
class Leap : public clang::PPCallbacks {
public:
    Leap(const Preamble& preamble, clang::Preprocessor& preprocessor, DeclarationReplay& replay)
        : preamble_(preamble),
          preprocessor_(preprocessor),
          sources_(preprocessor.getSourceManager()),
          replay_(replay) {}

    // Clang enters the source, and then the command line's macros and includes. The preamble has those already.
    void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                          clang::FileID previous, clang::SourceLocation) override {
        if (reason == LexedFileChangeReason::EnterFile) {
            if (file == sources_.getMainFileID()) preprocessor_.setPredefines("");
        } else if (previous == preprocessor_.getPredefinesFileID()) {
            leap();
        }
    }

private:
    void leap() {
        for (const std::string& name : preamble_.notes.spelt_names) preprocessor_.getIdentifierInfo(name);
        skip_to_offset(preamble_.open_files.front());
        for (const OpenFile& header : llvm::drop_begin(preamble_.open_files)) {
            enter(header);
            skip_to_offset(header);
        }
        replay_.start();
    }

    clang::Lexer& lexer() const { return *static_cast<clang::Lexer*>(preprocessor_.getCurrentLexer()); }
    clang::SourceLocation at(unsigned offset) const { return sources_.getComposedLoc(lexer().getFileID(), offset); }

    void enter(const OpenFile& header) {
        const clang::FileEntryRef entry = llvm::cantFail(preprocessor_.getFileManager().getFileRef(header.name));
        preprocessor_.markIncluded(entry);
        if (header.is_included_once) preprocessor_.getHeaderSearchInfo().MarkFileIncludeOnce(entry);
        const clang::SourceLocation directive = at(header.included_at);
        preprocessor_.EnterSourceFile(sources_.createFileID(entry, directive, clang::SrcMgr::C_User), nullptr,
                                      directive);
    }

    void skip_to_offset(const OpenFile& file) {
        if (file.offset == 0) return;
        std::vector<clang::PPConditionalInfo> conditions;
        conditions.reserve(file.conditions.size());
        for (const OpenCondition& condition : file.conditions)
            conditions.push_back(
                {at(condition.offset), /*WasSkipping=*/false, /*FoundNonSkip=*/true, condition.has_else});
        lexer().setConditionalLevels(conditions);
        lexer().seek(file.offset, /*IsAtStartOfLine=*/true);
        guard_detector_of(lexer()).Invalidate();  // an #ifndef around the rest is no guard of the whole
    }

    const Preamble& preamble_;
    clang::Preprocessor& preprocessor_;
    clang::SourceManager& sources_;
    DeclarationReplay& replay_;
};

// A file keeps the first name that Clang hears for it, and a precompiled header has absolute ones. It also has the old
// text of the open files, which Clang takes unless it has read them. False if a file has gone since it was checked.
bool introduce_files(const Preamble& preamble, clang::SourceManager& sources) {
    return llvm::all_of(preamble.texts, [&](const ReadText& text) {
        const clang::OptionalFileEntryRef file = sources.getFileManager().getOptionalFileRef(text.name);
        if (file) sources.setFileIsTransient(*file);  // which matters only to a writer, and does not read it
        return file && (text.is_whole || sources.getMemoryBufferForFileOrNone(*file));
    });
}

void offer_precompiled(llvm::StringRef bytes, clang::CompilerInstance& compiler) {
    const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    memory->addFile(kPrecompiledFile, 0, llvm::MemoryBuffer::getMemBuffer(bytes, "", /*RequiresNullTerminator=*/false));
    const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(&compiler.getVirtualFileSystem());
    files->pushOverlay(memory);
    compiler.createFileManager(files);
    compiler.getPreprocessorOpts().ImplicitPCHInclude = kPrecompiledFile;
    // Our own check is the stricter one.
    compiler.getPreprocessorOpts().DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
}

}  // namespace

Resumption execute_from(StoredPreamble& stored, clang::CompilerInstance& compiler, ResumableAction& action,
                        clang::DependencyCollector* dependencies) {
    Preamble& preamble = stored.preamble;
    offer_precompiled(stored.precompiled, compiler);
    auto watcher = std::make_unique<MessageWatch>(preamble.open_files.size() > 1);
    const MessageWatch& messages = *watcher;
    clang::DiagnosticsEngine& diagnostics = compiler.getDiagnostics();
    diagnostics.setClient(new clang::ChainedDiagnosticConsumer(diagnostics.takeClient(), std::move(watcher)));

    const bool was_late = preamble.lessons.instantiates_late;
    bool has_started = false;
    action.resume_with(preamble.notes);
    action.wrap_consumer([&](ResumableAction::Consumer consumer) -> ResumableAction::Consumer {
        has_started = introduce_files(preamble, compiler.getSourceManager());
        if (!has_started) return nullptr;
        clang::Preprocessor& preprocessor = compiler.getPreprocessor();
        if (dependencies != nullptr) {
            for (const auto& [name, is_system] : preamble.dependencies)
                dependencies->maybeAddDependency(name, false, is_system, false, false);
            dependencies->attachToPreprocessor(preprocessor);
        }
        auto replay = std::make_unique<DeclarationReplay>(std::move(consumer), preamble, compiler);
        preprocessor.addPPCallbacks(std::make_unique<Leap>(preamble, preprocessor, *replay));
        return replay;
    });
    const bool good = compiler.ExecuteAction(action);
    if (!has_started || preamble.lessons.instantiates_late != was_late) return Resumption::Unfit;
    return good && !messages.may_differ ? Resumption::Done : Resumption::HasMessages;
}

}  // namespace davsim::cc
