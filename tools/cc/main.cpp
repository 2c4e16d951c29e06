// `davsim cc`: Clang's driver plans the jobs, and those for kernel sources run here instead of in Clang.
#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Driver/InputInfo.h>
#include <clang/Driver/Tool.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/TargetParser/Host.h>

#include <filesystem>

#include "tools/cc/archive.h"
#include "tools/cc/compile.h"
#include "tools/cc/editor.h"
#include "tools/cc/flags.h"
#include "tools/cc/inputs.h"
#include "tools/cc/outputs.h"
#include "tools/cc/preamble/record.h"
#include "tools/cc/source/libraries.h"
#include "tools/cc/tidy.h"

namespace davsim::cc {
namespace {

constexpr int kBadInput = 2;

constexpr const char* kHelp = R"(Usage: davsim cc [FLAGS] SOURCES -o OUTPUT

Compiles kernels and their host code into a program that runs on the simulator.
It takes bisheng's flags and Clang's, among them:

  --npu-arch=dav-3510, or --cce-aicore-arch=dav-c310-vec, dav-c310-cube or dav-c310 (mixed)
  --enable-simt   each kernel is SIMT code, launched with <<<grid, block, ub_bytes, stream>>>
  --cce-auto-sync=off  GetValue and SetValue no longer wait for queued work
  --cce-simd-vf-fusion=false  adjacent vector functions are not timed as fused
  -xcce, -xasc    the sources that follow may hold kernels (the default for .asc and .cpp)
  -xc++           the sources that follow are plain host code
  -c, -shared     make an object file, or a kernel binary: a shared library that lists its kernels
  -lib            make a static library
  -I FOLDER       searched before the bundled headers
  --tidy=PROGRAM  run this clang-tidy on the kernel sources instead of compiling
  --list-inputs=FILE  write each path that the build looked at, for a cache
  --cache=FOLDER  keep precompiled headers there, in place of $DAVSIM_CACHE or ~/.cache/davsim

Large libraries are precompiled, so that the next compilation is quick. DAVSIM_PRECOMPILE=off turns that off.

Examples:
  davsim cc --npu-arch=dav-3510 -O2 softmax.asc -o softmax
  davsim cc --npu-arch=dav-3510 -O2 -shared add.asc -o add.so
  davsim cc -xcce -I pto-isa/include add_kernel.cpp -xc++ main.cpp -o add
)";

// Adds davsim's headers and libraries, after the user's so that the user's win.
void add_installation(Flags& flags) {
    const std::filesystem::path& root = installation();
    const std::string libraries = root / "lib";
    // These come first among system folders, since a project may name the bundled headers as one.
    const std::vector<std::string> own_copies = own_copy_flags();
    flags.clang.insert(flags.clang.begin(), own_copies.begin(), own_copies.end());
    // clang-tidy says nothing about system headers, and the bundled ones should not escape it.
    flags.clang.insert(flags.clang.end(),
                       {flags.tidy.empty() ? "-isystem" : "-I", root / "include", "-Qunused-arguments"});
    // A line such as `-v` must not turn into a link.
    if (!flags.tidy.empty() || !flags.has_inputs) return;
#ifdef DAVSIM_SANITIZER_RUNTIME
    // A sanitized libdavsim needs this to be loaded before any other library.
    const std::filesystem::path sanitizer = DAVSIM_SANITIZER_RUNTIME;
    flags.clang.insert(flags.clang.begin(),
                       {"-Xlinker", sanitizer, "-Xlinker", "-rpath", "-Xlinker", sanitizer.parent_path()});
#endif
    if (!flags.input_list.empty() && !flags.makes_archive)
        flags.clang.insert(flags.clang.end(), {"-Xlinker", "--dependency-file=" + flags.input_list});
    // The instruction selector that LLVM 19 uses at -O0 gets the low bits of some bfloat16 results wrong.
    flags.clang.insert(flags.clang.end(), {"-mllvm", "-fast-isel=false"});
    flags.clang.insert(flags.clang.end(), {"-L", libraries, "-L", root / "ascend/lib64",
                                           "-Wl,--push-state,--as-needed,-ldavsim_tiling,--pop-state", "-ldavsim",
                                           "-Xlinker", "-rpath", "-Xlinker", libraries});
    // The system's by an absolute path, or a stand-alone davsim's own. That one adds what an old libstdc++.so lacks.
    flags.clang.insert(flags.clang.end(), {"-Xlinker", root / DAVSIM_BUILTINS, "-Wl,--exclude-libs,libstdc++.a"});
}

// Another program runs it, which watched_files() does not see.
bool run_plain_job(const clang::driver::Compilation& plan, const clang::driver::Command& job, const Flags& flags) {
    if (flags.makes_archive && job.getCreator().isLinkJob()) {
        write_archive(job);
        return true;
    }
    const clang::driver::Command* failed = nullptr;
    if (plan.ExecuteCommand(job, failed) != 0) return false;
    if (flags.input_list.empty()) return true;
    if (job.getCreator().isLinkJob()) note_library_search(job.getArguments());
    const auto is_source = [](const auto& input) { return clang::driver::types::isSrcFile(input.getType()); };
    return llvm::none_of(job.getInputInfos(), is_source) || note_includes(job.getArguments());
}

bool run_job(const clang::driver::Compilation& plan, const clang::driver::Command& job, const Flags& flags) {
    if (flags.sets_up_editor) {
        set_up_editor(job.getArguments(), flags);
        return true;
    }
    const std::vector<clang::driver::InputInfo>& inputs = job.getInputInfos();
    const std::string source = inputs.size() == 1 && inputs[0].isFilename() ? inputs[0].getFilename() : "";
    if (!flags.kernel_sources.contains(source)) return !flags.tidy.empty() || run_plain_job(plan, job, flags);
    const std::vector<std::string> added = kernel_flags();
    std::vector<const char*> arguments = {job.getArguments().front()};
    // Ahead of the user's flags, so that the prelude comes before any file of theirs.
    for (const std::string& flag : added) arguments.push_back(flag.c_str());
    std::copy_if(job.getArguments().begin() + 1, job.getArguments().end(), std::back_inserter(arguments),
                 [](llvm::StringRef flag) { return !flag.starts_with("-ffp-contract="); });
    return flags.tidy.empty() ? compile_kernel_source(arguments, flags) : tidy_kernel_source(source, arguments, flags);
}

bool compile(const Flags& flags) {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    llvm::InitializeNativeTargetAsmParser();

    const auto options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
    clang::TextDiagnosticPrinter printer(llvm::errs(), options.get());
    printer.setPrefix("davsim cc");
    clang::DiagnosticsEngine diagnostics(new clang::DiagnosticIDs, options, &printer, /*ShouldOwnClient=*/false);
    const std::string program = installation() / DAVSIM_CLANG;
    clang::driver::Driver driver(program, llvm::sys::getDefaultTargetTriple(), diagnostics, "clang LLVM compiler",
                                 watched_files());

    std::vector<const char*> arguments = {program.c_str(), "--driver-mode=g++"};
    for (const std::string& flag : flags.clang) arguments.push_back(flag.c_str());
    const std::unique_ptr<clang::driver::Compilation> plan(driver.BuildCompilation(arguments));
    if (!plan || diagnostics.hasErrorOccurred()) return false;
    refuse_to_overwrite_sources(*plan);
    for (const clang::driver::Command& job : plan->getJobs()) {
        note_input(job.getExecutable());
        if (!run_job(*plan, job, flags)) return false;
    }
    if (!flags.input_list.empty()) write_input_list(flags.input_list, plan->getTempFiles());
    return true;
}

// LLVM's own handler would call it a crash.
void leave_for_lack_of_memory(void* /*data*/, const char* /*reason*/, bool /*is_crash*/) {
    llvm::errs() << "davsim cc: error: out of memory; give it more, or run fewer compilers at once\n";
    llvm::sys::RunInterruptHandlers();  // they remove unfinished outputs
    std::_Exit(kBadInput);
}

int run(const std::filesystem::path& program, const std::vector<std::string>& arguments) {
    Flags flags = read_flags(arguments, program.filename() == "bisheng" || program.filename() == "ccec");
    if (flags.help) {
        llvm::outs() << (flags.sets_up_editor ? kEditorHelp : kHelp);
        return 0;
    }
    if (arguments.empty()) throw UsageError("no input files; see davsim cc --help");
    add_installation(flags);
    const auto at_the_end = llvm::make_scope_exit(await_preambles);
    return compile(flags) ? 0 : kBadInput;
}

}  // namespace
}  // namespace davsim::cc

int main(int argc, char** argv) {
    const llvm::InitLLVM llvm(argc, argv);
    llvm::setBugReportMsg("davsim cc has crashed. Please report this, with the source and the flags.\n");
    llvm::install_bad_alloc_error_handler(davsim::cc::leave_for_lack_of_memory);
    try {
        llvm::BumpPtrAllocator storage;
        llvm::SmallVector<const char*> words(argv + 1, argv + argc);
        llvm::cl::ExpansionContext response_files(storage, llvm::cl::TokenizeGNUCommandLine);
        const auto files = davsim::cc::watched_files();
        if (llvm::Error error = response_files.setVFS(files.get()).expandResponseFiles(words)) {
            throw davsim::cc::UsageError(llvm::toString(std::move(error)));
        }
        return davsim::cc::run(argv[0], {words.begin(), words.end()});
    } catch (const std::exception& error) {
        llvm::errs() << "davsim cc: error: " << error.what() << '\n';
        return davsim::cc::kBadInput;
    }
}
