#include "tools/cc/compile.h"

#include <clang/Basic/DiagnosticFrontend.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Frontend/Utils.h>
#include <clang/FrontendTool/Utils.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

#include "davsim/calls.h"
#include "tools/cc/operator/key_choice.h"
#include "tools/cc/parse_action.h"
#include "tools/cc/pass/debugging.h"
#include "tools/cc/pass/lower.h"
#include "tools/cc/preamble/lookups.h"
#include "tools/cc/preamble/record.h"
#include "tools/cc/preamble/resume.h"
#include "tools/cc/preamble/use_order.h"
#include "tools/cc/rewritten_files.h"
#include "tools/cc/source/libraries.h"
#include "tools/cc/source/tiling_parameter.h"

namespace davsim::cc {
namespace {

using llvm::codegenoptions::DebugInfoKind;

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

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> kernel_files(const Flags& flags, const Twins& twins = {}) {
    const auto files = llvm::makeIntrusiveRefCnt<RewrittenFiles>(twins);
    return flags.is_operator() ? with_trees(files, flags.operator_places) : files;
}

bool generates_code(clang::frontend::ActionKind action) {
    using namespace clang::frontend;
    return action == EmitObj || action == EmitAssembly || action == EmitLLVM || action == EmitBC;
}

// One run of Clang's front end. Its messages are held back, since another run may take its place.
template <typename Action>
struct Parse {
    template <typename Setting>
    Parse(llvm::LLVMContext& context, const Setting& setting) : action(&context, setting) {}

    std::unique_ptr<llvm::MemoryBuffer> preamble;  // which the compiler reads from
    std::string messages;
    llvm::raw_string_ostream held_back{messages};
    clang::CompilerInstance compiler;
    Action action;
    bool good = false;
};

// Parses one source, once for each core type that needs it, and for the host if that sees something else.
class Parser {
public:
    Parser(llvm::ArrayRef<const char*> job, const Flags& flags, const clang::DependencyOutputOptions& dependencies,
           DebugInfoKind debug_info, bool is_scanned)
        : job_(job), flags_(flags), debug_info_(debug_info), is_scanned_(is_scanned) {
        if (!dependencies.OutputFile.empty())
            dependencies_ = std::make_shared<clang::DependencyFileGenerator>(dependencies);
    }

    // These give null after errors.
    std::unique_ptr<llvm::Module> parse(Core core) {
        const bool again = first_core_.has_value();
        const auto done = run<ParseAction>(job_, core_macros(core), core == first_core_.value_or(core));
        if (!done) return nullptr;
        ParseAction& action = done->action;
        const bool good = done->good;
        awaits_scan_ = is_premature(action);
        if (awaits_scan_) return nullptr;
        if (!again && twins_.empty() && !action.sides().twins.empty()) {
            twins_ = action.sides().twins;
            return parse(core);
        }
        llvm::errs() << done->messages;
        hosts_simt_names_.insert(action.hosts_simt_names().keys().begin(), action.hosts_simt_names().keys().end());
        sides_differ_ |= action.sides().differ || !twins_.empty() || !hosts_simt_names_.empty();
        depends_on_core_ = action.depends_on_core();
        misses_ratio_ = action.misses_ratio();
        if (!first_core_) first_core_ = core;
        if (core == first_core_) {
            signatures_ = action.take_signatures();
        } else {
            add_tiling_parameters(action.take_signatures(), signatures_);
        }
        if (!good && again) {
            llvm::errs() << "note: those errors come with "
                         << (core == first_core_ ? ratio_flag_ : core_macros(core).front()) << '\n';
        }
        if (good && !action.sides().twins.empty()) {
            llvm::errs()
                << "error: a device function has the signature of a host function, and davsim cannot tell them "
                   "apart; rename one\n";
            return nullptr;
        }
        std::unique_ptr<llvm::Module> module = good ? action.takeModule() : nullptr;
        if (!module || !check_single_card(*module)) return nullptr;
        if (core == first_core_) record_libraries(*module, libraries_among(action.files()));
        mark_lines(*module, libraries_among(action.files()));
        return module;
    }

    // Only a parse can tell the kernels' types, which the source may ask about through a macro.
    std::unique_ptr<llvm::Module> parse_first(Core core) {
        std::unique_ptr<llvm::Module> module = parse(core);
        paired_ = module && misses_ratio_ && pairs_cores(*module);
        return paired_ ? parse(core) : std::move(module);
    }

    std::unique_ptr<llvm::Module> parse_for_host(const Libraries& libraries) {
        std::vector<const char*> job(job_.begin(), job_.end());
        // A macro that the user defines comes again later, and stays.
        for (const llvm::StringRef macro : kDeviceMacros) job.erase(llvm::find(job, macro));
        std::vector<const char*> macros(std::begin(kHostMacros), std::end(kHostMacros));
        // The vendor's PTO declares its types only with these.
        if (libraries.pto.starts_with('/')) macros.insert(macros.end(), {"-D__CCE_AICORE__=310", "-DPTO_NPU_ARCH_A5="});
        const auto done = run<HostParseAction>(job, macros, hosts_simt_names_);
        if (!done) return nullptr;
        llvm::errs() << done->messages;
        if (done->good) return done->action.takeModule();
        llvm::errs() << "note: those errors come from the host's pass, which has no __NPU_ARCH__ or other macro of "
                        "the device\n";
        return nullptr;
    }

    bool awaits_scan() const { return awaits_scan_; }
    bool depends_on_core() const { return depends_on_core_; }
    bool sides_differ() const { return sides_differ_; }
    // From the first parse.
    const Signatures& signatures() const { return signatures_; }

private:
    // From a preamble if the cache has one that holds, or else whole. Null if the flags are wrong.
    template <typename Action, typename Setting>
    std::unique_ptr<Parse<Action>> run(llvm::ArrayRef<const char*> job, std::vector<const char*> macros,
                                       const Setting& setting) {
        const std::vector<const char*> fixed = with_fixed_flags(std::move(macros));
        auto parse = prepare<Action>(job, fixed, setting);
        if (!parse) return nullptr;
        const std::optional<PreambleEntry> entry =
            PreambleEntry::of(parse->compiler, identify(job, fixed), flags_.cache);
        std::optional<StoredPreamble> stored = entry ? entry->load() : std::nullopt;
        Resumption resumption = Resumption::Unfit;
        if (stored && still_holds(stored->preamble, &parse->compiler.getVirtualFileSystem())) {
            resumption = execute_from(*stored, parse->compiler, parse->action, dependencies_.get());
            parse->good = resumption == Resumption::Done;
            if (parse->good || is_premature(parse->action)) {
                parse->preamble = std::move(stored->file);
                return parse;
            }
            parse = prepare<Action>(job, fixed, setting);
        }

        clang::CompilerInstance& compiler = parse->compiler;
        if (dependencies_) compiler.addDependencyCollector(dependencies_);
        parse->good = entry && resumption == Resumption::Unfit
                          ? execute_and_record(compiler, parse->action, *entry, own_folder(compiler),
                                               stored ? stored->preamble.lessons : Lessons())
                          : compiler.ExecuteAction(parse->action);
        return parse;
    }

    // Such a parse is dropped with its messages, and made again after the scan.
    bool is_premature(const ParseAction& action) const { return !first_core_ && !is_scanned_ && action.needs_scan(); }
    static bool is_premature(const HostParseAction&) { return false; }

    // The settings are always the same, so -O and -g cannot change what is counted or where it stands.
    std::vector<const char*> with_fixed_flags(std::vector<const char*> fixed) const {
        fixed.insert(fixed.end(), {"-O2", "-disable-llvm-passes"});
        if (debug_info_ < DebugInfoKind::DebugLineTablesOnly) fixed.push_back("-debug-info-kind=line-tables-only");
        // Clang would describe a class along with its constructor, and a register's has no debug information.
        if (debug_info_ == DebugInfoKind::DebugInfoConstructor) fixed.push_back("-debug-info-kind=limited");
        if (paired_) fixed.push_back(ratio_flag_.c_str());
        if (first_core_) fixed.push_back("-w");  // it would repeat the first parse's warnings
        return fixed;
    }

    template <typename Action, typename Setting>
    std::unique_ptr<Parse<Action>> prepare(llvm::ArrayRef<const char*> job, llvm::ArrayRef<const char*> fixed,
                                           const Setting& setting) {
        auto parse = std::make_unique<Parse<Action>>(context_, setting);
        clang::CompilerInstance& compiler = parse->compiler;
        if (!configure(compiler, job, fixed, kernel_files(flags_, twins_))) return nullptr;
        // One list for all parses, since a header may be read in only one.
        compiler.getDependencyOutputOpts().OutputFile.clear();
        parse->held_back.enable_colors(compiler.getDiagnosticOpts().ShowColors);
        compiler.getDiagnostics().setClient(
            new clang::TextDiagnosticPrinter(parse->held_back, &compiler.getDiagnosticOpts()));
        compiler.setVerboseOutputStream(parse->held_back);
        return parse;
    }

    // What tells this parse from the others, apart from the files that it reads.
    std::vector<std::string> identify(llvm::ArrayRef<const char*> job, llvm::ArrayRef<const char*> fixed) const {
        std::vector<std::string> words(hosts_simt_names_.keys().begin(), hosts_simt_names_.keys().end());
        llvm::sort(words);
        if (!twins_.empty()) words.emplace_back("with twins");
        llvm::append_range(words, job);
        llvm::append_range(words, fixed);
        return words;
    }

    std::filesystem::path own_folder(const clang::CompilerInstance& compiler) const {
        if (flags_.is_operator()) return flags_.operator_places.folder;
        return std::filesystem::path(compiler.getFrontendOpts().Inputs.front().getFile().str()).parent_path();
    }

    llvm::ArrayRef<const char*> job_;
    const Flags& flags_;
    DebugInfoKind debug_info_;
    bool is_scanned_;
    bool awaits_scan_ = false;
    std::shared_ptr<clang::DependencyFileGenerator> dependencies_;
    llvm::LLVMContext context_;
    Signatures signatures_;
    std::string ratio_flag_ = std::string("-D") + kRatioMacro + "=1";
    std::optional<Core> first_core_;
    bool misses_ratio_ = false;
    bool paired_ = false;
    bool depends_on_core_ = false;
    bool sides_differ_ = false;
    Twins twins_;
    llvm::StringSet<> hosts_simt_names_;
};

class FrameErrorPrinter : public clang::TextDiagnosticPrinter {
public:
    using TextDiagnosticPrinter::TextDiagnosticPrinter;

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
        TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
        if (diagnostic.getID() != clang::diag::warn_fe_backend_frame_larger_than) return;
        llvm::errs() << "note: that is the function's frame on the host, and the limit is davsim's; compile it with "
                        "-O2, which makes the frame smaller\n";
    }
};

// Only the code generator knows the size of a frame, and all that it gives is a warning.
void refuse_large_frames(clang::CompilerInstance& compiler, llvm::Module& module) {
    for (llvm::Function& function : module) {
        if (function.getName().contains(".davsim."))
            function.addFnAttr("warn-stack-size", std::to_string(isa::kLargestHostFrame));
    }
    // With -Wframe-larger-than, host code has such warnings too.
    if (compiler.getCodeGenOpts().WarnStackSize != UINT_MAX) return;
    clang::DiagnosticsEngine& diagnostics = compiler.getDiagnostics();
    if (diagnostics.getIgnoreAllWarnings())
        diagnostics.setSeverityForAll(clang::diag::Flavor::WarningOrError, clang::diag::Severity::Ignored);
    diagnostics.setIgnoreAllWarnings(false);
    diagnostics.setSeverity(clang::diag::warn_fe_backend_frame_larger_than, clang::diag::Severity::Error, {});
    diagnostics.setClient(new FrameErrorPrinter(llvm::errs(), &compiler.getDiagnosticOpts()));
}

// Runs the user's own optimisation and output options on the lowered module.
bool generate(clang::CompilerInstance& compiler, const llvm::Module& module) {
    llvm::SmallString<0> bitcode;
    llvm::raw_svector_ostream stream(bitcode);
    llvm::WriteBitcodeToFile(module, stream);
    const auto buffer = llvm::MemoryBuffer::getMemBufferCopy(bitcode, module.getSourceFileName());
    compiler.getFrontendOpts().Inputs = {{buffer->getMemBufferRef(), clang::InputKind(clang::Language::LLVM_IR)}};
    compiler.getDependencyOutputOpts() = {};
    compiler.getFrontendOpts().ShowStats = false;  // they are of a preprocessor, and there is none
    return clang::ExecuteCompilerInvocation(&compiler);
}

// Whether it went well, or nothing if the source turns out to need the scan that it has not had.
std::optional<bool> compile_job(llvm::ArrayRef<const char*> job, const Flags& flags, bool is_scanned) {
    const Core first = flags.device.first_core();
    clang::CompilerInstance compiler;
    if (!configure(compiler, job, core_macros(first), kernel_files(flags))) return false;
    const clang::frontend::ActionKind action = compiler.getFrontendOpts().ProgramAction;
    const bool only_checks = action == clang::frontend::ParseSyntaxOnly;
    if (!generates_code(action) && !only_checks) return clang::ExecuteCompilerInvocation(&compiler);

    const DebugInfoKind debug_info = compiler.getCodeGenOpts().getDebugInfo();
    Parser parser(job, flags, compiler.getDependencyOutputOpts(), debug_info, is_scanned);
    std::unique_ptr<llvm::Module> module = parser.parse_first(first);
    if (parser.awaits_scan()) return std::nullopt;
    OtherParse other_parse;
    if (parser.depends_on_core()) other_parse = [&] { return parser.parse(other_than(first)); };
    if (!module || !lower_device_code(*module, parser.signatures(), flags.device, other_parse)) return false;
    prepare_for_debugger(*module);
    // An operator's kernel has no host code.
    if (parser.sides_differ() && !flags.is_operator()) {
        std::unique_ptr<llvm::Module> host = parser.parse_for_host(recorded_libraries(*module));
        if (!host || !link_device_code(*host, std::move(module))) return false;
        module = std::move(host);
    }
    // Host code keeps its line tables, for findings about it. Device code has sites.
    for (llvm::Function& function : *module) {
        if (debug_info < DebugInfoKind::DebugLineTablesOnly && function.getName().contains(".davsim."))
            llvm::stripDebugInfo(function);
    }
    refuse_large_frames(compiler, *module);
    sort_by_first_use(*module);
    return only_checks || generate(compiler, *module);
}

}  // namespace

std::vector<std::string> kernel_flags() {
    std::vector<std::string> flags = {
        "-include", "davsim/prelude.h", "-D__CCE__=1", "-D__DAVSIM__=1",
        // Keeps __gm__ visible in the IR.
        "-ffake-address-space-map",
        // Libraries cast references between register types.
        "-relaxed-aliasing",
        // Scalar arithmetic must round the same way on every host.
        "-ffp-contract=off", "-ffloat16-excess-precision=none", "-fbfloat16-excess-precision=none",
        // The vendor's attributes only guide its optimiser.
        "-Wno-unknown-attributes",
        // A long4 goes from one device function to another, whatever the host's vector registers are.
        "-Wno-psabi",
        // bisheng is an older Clang, to which these are not yet errors.
        "-Wno-missing-template-arg-list-after-template-kw", "-Wno-enum-constexpr-conversion",
        "-Wno-c++11-narrowing-const-reference",
        // Its string literals are in GM already. Here a function that returns one as __gm__ makes no constant.
        "-Wno-invalid-constexpr"};
    flags.insert(flags.end(), std::begin(kDeviceMacros), std::end(kDeviceMacros));
    return flags;
}

bool compile_kernel_source(llvm::ArrayRef<const char*> job, const Flags& flags) {
    std::vector<const char*> extended(job.begin(), job.end());
    const auto defines = [&](llvm::StringRef macro) {
        return llvm::any_of(job, [&](llvm::StringRef argument) { return argument.starts_with(macro); });
    };
    if (defines("ORIG_DTYPE_")) extended.insert(extended.end(), {"-include", "davsim/operator/type_numbers.h"});
    if (!flags.is_operator() && !defines("TILING_KEY_VAR=")) {
        if (const std::optional<bool> good = compile_job(extended, flags, /*is_scanned=*/false)) return *good;
    }

    clang::CompilerInstance compiler;
    if (!configure(compiler, extended, core_macros(flags.device.first_core()), kernel_files(flags))) return false;
    const KeyChoice choice = choose_by_key(scan_source(compiler), flags.is_operator());
    for (const std::string& flag : choice.flags) extended.push_back(flag.c_str());
    Flags chosen = flags;
    if (choice.type) chosen.device.default_type = choice.type;
    return *compile_job(extended, chosen, /*is_scanned=*/true);
}

bool note_includes(llvm::ArrayRef<const char*> job) {
    clang::CompilerInstance compiler;
    clang::PreprocessOnlyAction action;
    return configure(compiler, job, {"-w"}, watched_files()) && compiler.ExecuteAction(action);
}

std::optional<std::map<std::string, std::string>> rewritten_files(llvm::ArrayRef<const char*> job, Core core) {
    const auto files = llvm::makeIntrusiveRefCnt<RewrittenFiles>();
    clang::CompilerInstance compiler;
    clang::PreprocessOnlyAction action;
    if (!configure(compiler, job, core_macros(core), files) || !compiler.ExecuteAction(action)) return std::nullopt;
    return files->changed();
}

}  // namespace davsim::cc
