#include "tools/cc/compile.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/FrontendTool/Utils.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

#include "tools/cc/pass/lower.h"
#include "tools/cc/rewritten_files.h"

namespace davsim::cc {
namespace {

// Sets up `compiler` from a -cc1 command line, reading files through `files`.
bool configure(clang::CompilerInstance& compiler, llvm::ArrayRef<const char*> job, llvm::ArrayRef<const char*> extra,
               llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
    std::vector<const char*> arguments(job.begin() + 1, job.end());
    arguments.insert(arguments.end(), extra.begin(), extra.end());
    const auto early = clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions);
    if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, *early)) return false;
    compiler.createDiagnostics();
    compiler.createFileManager(std::move(files));
    return true;
}

bool generates_code(clang::frontend::ActionKind action) {
    using namespace clang::frontend;
    return action == EmitObj || action == EmitAssembly || action == EmitLLVM || action == EmitBC;
}

// The front end always runs with the same settings, so -O and -g cannot change what is counted or where it stands.
std::unique_ptr<llvm::Module> parse(llvm::ArrayRef<const char*> job, bool debug_info, llvm::LLVMContext& context) {
    std::vector<const char*> fixed = {"-O2", "-disable-llvm-passes"};
    if (!debug_info) fixed.push_back("-debug-info-kind=line-tables-only");
    clang::CompilerInstance compiler;
    if (!configure(compiler, job, fixed, llvm::makeIntrusiveRefCnt<RewrittenFiles>())) return nullptr;
    clang::EmitLLVMOnlyAction action(&context);
    return compiler.ExecuteAction(action) ? action.takeModule() : nullptr;
}

// Runs the user's own optimisation and output options on the lowered module.
bool generate(clang::CompilerInstance& compiler, const llvm::Module& module) {
    llvm::SmallString<0> bitcode;
    llvm::raw_svector_ostream stream(bitcode);
    llvm::WriteBitcodeToFile(module, stream);
    const auto buffer = llvm::MemoryBuffer::getMemBufferCopy(bitcode, module.getSourceFileName());
    compiler.getFrontendOpts().Inputs = {{buffer->getMemBufferRef(), clang::InputKind(clang::Language::LLVM_IR)}};
    compiler.getDependencyOutputOpts() = {};
    return clang::ExecuteCompilerInvocation(&compiler);
}

}  // namespace

std::vector<std::string> kernel_flags() {
    return {"-include", "davsim/prelude.h",
            // Host code comes from this same pass, so it sees the vector core's macros.
            "-D__CCE__=1", "-D__CCE_AICORE__=310", "-D__NPU_ARCH__=3510", "-D__NPU_DEVICE__=1", "-D__DAV_C310__=1",
            "-D__DAV_VEC__=1", "-D__DAV_C310_VEC__=1", "-D__DAVSIM__=1",
            // Keeps __gm__ visible in the IR.
            "-ffake-address-space-map",
            // Libraries cast references between register types.
            "-relaxed-aliasing",
            // Scalar arithmetic must round the same way on every host.
            "-ffp-contract=off", "-ffloat16-excess-precision=none", "-fbfloat16-excess-precision=none",
            // The vendor's attributes only guide its optimiser.
            "-Wno-unknown-attributes"};
}

bool compile_kernel_source(llvm::ArrayRef<const char*> job, const Flags& flags) {
    clang::CompilerInstance compiler;
    if (!configure(compiler, job, {}, llvm::makeIntrusiveRefCnt<RewrittenFiles>())) return false;
    if (!generates_code(compiler.getFrontendOpts().ProgramAction)) return clang::ExecuteCompilerInvocation(&compiler);

    const bool debug_info = compiler.getCodeGenOpts().getDebugInfo() >= llvm::codegenoptions::DebugLineTablesOnly;
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = parse(job, debug_info, context);
    if (!module || !lower_device_code(*module, flags.mixed_by_default)) return false;
    if (!debug_info) llvm::StripDebugInfo(*module);
    return generate(compiler, *module);
}

std::optional<std::map<std::string, std::string>> rewritten_files(llvm::ArrayRef<const char*> job) {
    const auto files = llvm::makeIntrusiveRefCnt<RewrittenFiles>();
    clang::CompilerInstance compiler;
    clang::PreprocessOnlyAction action;
    if (!configure(compiler, job, {}, files) || !compiler.ExecuteAction(action)) return std::nullopt;
    return files->changed();
}

}  // namespace davsim::cc
