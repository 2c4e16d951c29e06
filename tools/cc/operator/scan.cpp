#include "tools/cc/operator/scan.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "tools/support/bad_input.h"

namespace davsim::cc {
namespace {

bool describes_keys(llvm::StringRef macro) {
    static const llvm::StringSet<> names = {
        "ASCENDC_TPL_ARGS_DECL",         "ASCENDC_TPL_ARGS_SEL",      "ASCENDC_TPL_BOOL_DECL",
        "ASCENDC_TPL_BOOL_SEL",          "ASCENDC_TPL_DATATYPE_DECL", "ASCENDC_TPL_DATATYPE_SEL",
        "ASCENDC_TPL_DETERMINISTIC_SEL", "ASCENDC_TPL_DTYPE_DECL",    "ASCENDC_TPL_DTYPE_SEL",
        "ASCENDC_TPL_FORMAT_DECL",       "ASCENDC_TPL_FORMAT_SEL",    "ASCENDC_TPL_KERNEL_TYPE_DECL",
        "ASCENDC_TPL_KERNEL_TYPE_SEL",   "ASCENDC_TPL_SEL",           "ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL",
        "ASCENDC_TPL_TILING_STRUCT_SEL", "ASCENDC_TPL_UINT_DECL",     "ASCENDC_TPL_UINT_SEL",
        "DAVSIM_TASK_TYPE_DEFAULT",      "KERNEL_TASK_TYPE",          "REGISTER_NONE_TILING",
        "REGISTER_TILING_DATA_CLASS",    "REGISTER_TILING_DEFAULT",   "REGISTER_TILING_FOR_TILINGKEY"};
    return names.contains(macro);
}

int nesting_of(llvm::StringRef token) { return token == "(" ? 1 : token == ")" ? -1 : 0; }

class MacroKeeper : public clang::PPCallbacks {
public:
    explicit MacroKeeper(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

    void MacroDefined(const clang::Token& name, const clang::MacroDirective*) override {
        const clang::IdentifierInfo* identifier = name.getIdentifierInfo();
        if (describes_keys(identifier->getName())) preprocessor_.getMacroInfo(identifier)->DisableMacro();
    }

private:
    clang::Preprocessor& preprocessor_;
};

class ScanAction : public clang::PreprocessorFrontendAction {
public:
    Scan result;

private:
    void ExecuteAction() override {
        clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
        preprocessor.addPPCallbacks(std::make_unique<MacroKeeper>(preprocessor));
        preprocessor.IgnorePragmas();
        preprocessor.EnterMainSourceFile();
        clang::Token token;
        for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
            follow_scopes(token);
            if (token.isNot(clang::tok::identifier)) continue;
            const llvm::StringRef name = token.getIdentifierInfo()->getName();
            result.lacks_tiling_macro |= llvm::is_contained(kTilingMacros, name);
            if (describes_keys(name)) read_call(preprocessor, token);
            if (token.is(clang::tok::eof)) break;
        }
        if (preprocessor.getDiagnostics().hasErrorOccurred()) result.calls.clear();
        keep_macros(preprocessor);
    }

    void follow_scopes(const clang::Token& token) {
        if (token.is(clang::tok::kw_namespace)) {
            opening_ = "";
        } else if (token.is(clang::tok::identifier) && opening_) {
            *opening_ += token.getIdentifierInfo()->getName().str() + "::";
        } else if (token.isNot(clang::tok::coloncolon)) {
            if (token.is(clang::tok::l_brace)) scopes_.push_back(opening_.value_or(""));
            if (token.is(clang::tok::r_brace) && !scopes_.empty()) scopes_.pop_back();
            opening_.reset();
        }
    }

    void read_call(clang::Preprocessor& preprocessor, clang::Token& token) {
        const clang::PresumedLoc at = preprocessor.getSourceManager().getPresumedLoc(token.getLocation());
        Tokens tokens = {preprocessor.getSpelling(token)};
        for (int depth = 0; tokens.size() == 1 || depth > 0; depth += nesting_of(tokens.back())) {
            preprocessor.Lex(token);
            if (token.is(clang::tok::eof)) return;
            tokens.push_back(token.isAnnotation() ? "" : preprocessor.getSpelling(token));
        }
        result.calls.push_back(MacroCall::of(tokens, fmt::format("{}:{}", at.getFilename(), at.getLine())));
        result.calls.back().scope = llvm::join(scopes_, "");
    }

    void keep_macros(clang::Preprocessor& preprocessor) {
        for (const clang::IdentifierInfo* name : llvm::make_first_range(preprocessor.macros())) {
            const clang::MacroInfo* macro = preprocessor.getMacroInfo(name);
            if (macro == nullptr || !macro->isObjectLike()) continue;
            Tokens& body = result.macros[name->getName()];
            for (const clang::Token& token : macro->tokens()) body.push_back(preprocessor.getSpelling(token));
        }
    }

    std::vector<std::string> scopes_;     // one for each open brace
    std::optional<std::string> opening_;  // the names since `namespace`
};

}  // namespace

MacroCall MacroCall::of(llvm::ArrayRef<std::string> tokens, std::string place) {
    MacroCall call{tokens.front(), {{}}, std::move(place)};
    int depth = 0;
    for (size_t at = 2; at + 1 < tokens.size(); ++at) {
        depth += nesting_of(tokens[at]);
        if (depth == 0 && tokens[at] == ",") {
            call.arguments.emplace_back();
        } else {
            call.arguments.back().push_back(tokens[at]);
        }
    }
    std::erase(call.arguments, Tokens());
    return call;
}

std::string MacroCall::type_from(size_t first) const {
    std::vector<std::string> parts;
    for (size_t at = first; at < arguments.size(); ++at) parts.push_back(llvm::join(arguments[at], " "));
    return llvm::join(parts, ", ");
}

uint64_t MacroCall::number(size_t index, const Definitions& names) const {
    if (index >= arguments.size()) throw BadInput(fmt::format("{}: {} has too few arguments", place, name));
    if (const std::optional<uint64_t> value = evaluate(arguments[index], names)) return *value;
    throw BadInput(fmt::format("{}: {} takes numbers and macros, and '{}' is neither", place, name,
                               llvm::join(arguments[index], " ")));
}

Scan scan_source(clang::CompilerInstance& compiler) {
    compiler.getDiagnostics().setClient(new clang::IgnoringDiagConsumer);
    compiler.getDiagnostics().setIgnoreAllWarnings(true);
    compiler.getDependencyOutputOpts() = {};
    ScanAction action;
    compiler.ExecuteAction(action);
    return std::move(action.result);
}

}  // namespace davsim::cc
