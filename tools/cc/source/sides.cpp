#include "tools/cc/source/sides.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringSet.h>

#include "tools/cc/source/kernel_type.h"

namespace davsim::cc {
namespace {

using clang::FunctionDecl;
using clang::SourceLocation;

class SideNameWatcher : public clang::PPCallbacks {
public:
    SideNameWatcher(clang::Preprocessor& preprocessor, SideNames& names) : preprocessor_(preprocessor), names_(names) {
        for (const llvm::StringRef flag :
             llvm::concat<const char* const>(llvm::ArrayRef(kDeviceMacros), llvm::ArrayRef(kHostMacros)))
            macros_.insert(name_in(flag));
        for (const Core core : {Core::Vector, Core::Cube}) {
            for (const llvm::StringRef flag : core_macros(core)) macros_.insert(name_in(flag));
        }
        // The libraries derive these from the macros.
        for (const char* name : {"g_coreType", "ASC_UB_SIZE", "ASC_L1_SIZE", "ASC_L0A_SIZE", "ASC_L0B_SIZE",
                                 "ASC_L0C_SIZE", "ASC_BT_SIZE"})
            constants_.insert(name);
    }

    void see_token(const clang::Token& token) {
        if (token.is(clang::tok::identifier) && constants_.contains(token.getIdentifierInfo()->getName()))
            note(token.getLocation());
    }

    using Definition = clang::MacroDefinition;
    using PPCallbacks::Elifdef;
    using PPCallbacks::Elifndef;
    void MacroExpands(const clang::Token& name, const Definition&, clang::SourceRange,
                      const clang::MacroArgs*) override {
        if (name.getIdentifierInfo()->isStr("__aicore"))
            names_.device_marks.push_back(preprocessor_.getSourceManager().getExpansionLoc(name.getLocation()));
        see_macro(name);
    }
    void Defined(const clang::Token& name, const Definition&, clang::SourceRange) override { see_macro(name); }
    void Ifdef(SourceLocation, const clang::Token& name, const Definition&) override { see_macro(name); }
    void Ifndef(SourceLocation, const clang::Token& name, const Definition&) override { see_macro(name); }
    void Elifdef(SourceLocation, const clang::Token& name, const Definition&) override { see_macro(name); }
    void Elifndef(SourceLocation, const clang::Token& name, const Definition&) override { see_macro(name); }
    void If(SourceLocation at, clang::SourceRange condition, ConditionValueKind) override {
        see_condition(at, condition);
    }
    void Elif(SourceLocation at, clang::SourceRange condition, ConditionValueKind, SourceLocation) override {
        see_condition(at, condition);
    }

private:
    static llvm::StringRef name_in(llvm::StringRef flag) { return flag.substr(2).split('=').first; }

    void see_macro(const clang::Token& name) {
        if (macros_.contains(name.getIdentifierInfo()->getName())) note(name.getLocation());
    }

    // The preprocessor tells of no name that it takes for 0, as it does the host's macros.
    void see_condition(SourceLocation at, clang::SourceRange condition) {
        const clang::SourceManager& sources = preprocessor_.getSourceManager();
        const llvm::StringRef text =
            clang::Lexer::getSourceText(sources.getExpansionRange(condition), sources, preprocessor_.getLangOpts());
        if (llvm::any_of(kHostMacros, [&](const char* flag) { return text.contains(name_in(flag)); })) note(at);
    }

    void note(SourceLocation at) {
        const clang::SourceManager& sources = preprocessor_.getSourceManager();
        if (!sources.isInSystemHeader(at)) names_.mentions.push_back(sources.getExpansionLoc(at));
    }

    clang::Preprocessor& preprocessor_;
    SideNames& names_;
    llvm::StringSet<> macros_, constants_;
};

// As the source spells them, so with no instance of a template.
template <typename Declarations>
void collect_functions(Declarations&& declarations, std::vector<FunctionDecl*>& functions) {
    for (clang::Decl* declaration : declarations) {
        if (auto* pattern = llvm::dyn_cast<clang::ClassTemplateDecl>(declaration))
            declaration = pattern->getTemplatedDecl();
        if (FunctionDecl* function = declaration->getAsFunction()) {
            if (!function->isImplicit()) functions.push_back(function);
        } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::CXXRecordDecl>(declaration)) {
            collect_functions(llvm::cast<clang::DeclContext>(declaration)->decls(), functions);
        }
    }
}

// Reading all of the preamble would take as long as parsing it. Twins that cause no error redeclare each other.
std::vector<FunctionDecl*> functions_after_preamble(const clang::TranslationUnitDecl& unit) {
    std::vector<FunctionDecl*> functions, earlier;
    const auto is_new = [](const clang::Decl* declaration) { return !declaration->isFromASTFile(); };
    collect_functions(llvm::make_filter_range(unit.noload_decls(), is_new), functions);
    for (FunctionDecl* function : functions) {
        llvm::copy_if(function->redecls(), std::back_inserter(earlier), [&](const FunctionDecl* other) {
            return !is_new(other) && !other->isImplicit() && !other->isLocalExternDecl() &&
                   other->getFriendObjectKind() == clang::Decl::FOK_None;
        });
    }
    llvm::append_range(functions, earlier);
    return functions;
}

class TwinFinder {
public:
    TwinFinder(clang::Sema& sema, const std::vector<FunctionDecl*>& functions, const SideNames& names)
        : sema_(sema), sources_(sema.getSourceManager()), names_(names) {
        for (FunctionDecl* function : functions) {
            if (!has_annotation(*function, "davsim.kernel") && !function->isFunctionTemplateSpecialization())
                namesakes_[function->getDeclName()].push_back(function);
        }
    }

    Twins find() const {
        const auto marked = [&](const FunctionDecl* function) { return is_marked(function); };
        Twins twins;
        for (const auto& group : llvm::make_second_range(namesakes_)) {
            if (llvm::all_of(group, [&](const FunctionDecl* each) { return is_in_library(*each); })) continue;
            for (FunctionDecl* device : llvm::make_filter_range(group, marked)) {
                if (llvm::none_of(group, [&](FunctionDecl* host) { return clash(*device, *host); })) continue;
                for (FunctionDecl* declaration : llvm::make_filter_range(group, marked)) {
                    if (share_scope(*declaration, *device) && look_alike(*declaration, *device))
                        add(*declaration, twins);
                }
            }
        }
        return twins;
    }

private:
    // By this declaration, and not by an earlier one.
    bool is_marked(const FunctionDecl* function) const {
        // Clang drops the attributes of a second definition.
        if (function->isInvalidDecl()) {
            const clang::SourceRange head(sources_.getExpansionLoc(function->getBeginLoc()),
                                          sources_.getExpansionLoc(function->getLocation()));
            return llvm::any_of(names_.device_marks, [&](SourceLocation at) { return head.fullyContains(at); });
        }
        return is_device_only(*function) &&
               llvm::any_of(function->specific_attrs<clang::AnnotateAttr>(), [](const clang::AnnotateAttr* note) {
                   return note->getAnnotation() == "davsim.device" && !note->isInherited();
               });
    }
    static bool share_scope(const FunctionDecl& a, const FunctionDecl& b) {
        return a.getDeclContext()->getRedeclContext()->Equals(b.getDeclContext()->getRedeclContext());
    }
    bool is_in_library(const FunctionDecl& function) const { return sources_.isInSystemHeader(function.getLocation()); }
    bool look_alike(FunctionDecl& a, FunctionDecl& b) const { return !sema_.IsOverload(&a, &b, false); }

    bool clash(FunctionDecl& device, FunctionDecl& host) const {
        if (is_marked(&host)) return false;
        const bool are_free = !device.isCXXClassMember() && !host.isCXXClassMember();
        // A using-directive can make a call of the two ambiguous.
        if (!share_scope(device, host)) {
            return are_free && sema_.getDiagnostics().hasErrorOccurred() && !is_in_library(host) &&
                   !is_device_only(host) && look_alike(device, host);
        }
        // Clang has no objection if the host's function is defined in another file.
        const bool is_defined_elsewhere = are_free && device.doesThisDeclarationHaveABody() && !is_in_library(device) &&
                                          !host.isInlineSpecified() && !host.isTemplated() && !host.isExternC() &&
                                          host.getStorageClass() != clang::SC_Static;
        return (device.isInvalidDecl() || host.isInvalidDecl() || is_defined_elsewhere) && look_alike(device, host);
    }

    void add(const FunctionDecl& function, Twins& twins) const {
        const auto [file, offset] = sources_.getDecomposedExpansionLoc(function.getInnerLocStart());
        if (const clang::OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file))
            twins[entry->getUniqueID()].insert(offset);
    }

    clang::Sema& sema_;
    const clang::SourceManager& sources_;
    const SideNames& names_;
    llvm::DenseMap<clang::DeclarationName, llvm::SmallVector<FunctionDecl*, 2>> namesakes_;
};

}  // namespace

bool has_annotation(const clang::Decl& declaration, llvm::StringRef text) {
    return llvm::any_of(declaration.specific_attrs<clang::AnnotateAttr>(),
                        [&](const clang::AnnotateAttr* note) { return note->getAnnotation() == text; });
}

bool is_device_only(const clang::Decl& function) {
    return has_annotation(function, "davsim.kernel") ||
           (has_annotation(function, "davsim.device") && !has_annotation(function, "davsim.host"));
}

void watch_side_names(clang::Preprocessor& preprocessor, SideNames& names) {
    auto watcher = std::make_unique<SideNameWatcher>(preprocessor, names);
    preprocessor.setTokenWatcher([&seer = *watcher](const clang::Token& token) { seer.see_token(token); });
    preprocessor.addPPCallbacks(std::move(watcher));
}

Sides compare_sides(clang::Sema& sema, const SideNames& names, bool is_resumed) {
    const clang::TranslationUnitDecl& unit = *sema.getASTContext().getTranslationUnitDecl();
    std::vector<FunctionDecl*> functions;
    if (is_resumed) {
        functions = functions_after_preamble(unit);
    } else {
        collect_functions(unit.decls(), functions);
    }

    // The host has no use for what stands inside these, unless it makes a constant.
    std::vector<clang::SourceRange> device_bodies;
    for (const FunctionDecl* function : functions) {
        if (!function->doesThisDeclarationHaveABody() || function->isConstexpr() || !is_device_only(*function))
            continue;
        if (const clang::Stmt* body = function->getBody())
            device_bodies.push_back(sema.getSourceManager().getExpansionRange(body->getSourceRange()).getAsRange());
    }
    const auto host_sees = [&](SourceLocation at) {
        return llvm::none_of(device_bodies, [&](clang::SourceRange body) { return body.fullyContains(at); });
    };
    return {TwinFinder(sema, functions, names).find(), llvm::any_of(names.mentions, host_sees)};
}

}  // namespace davsim::cc
