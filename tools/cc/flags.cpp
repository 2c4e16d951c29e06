#include "tools/cc/flags.h"

#include <clang/Driver/Options.h>
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/Path.h>

#include "runtime/host/choices/soc_names.h"
#include "tools/binary/kernel_binary.h"

namespace davsim::cc {
namespace {

namespace options = clang::driver::options;

// These steer the vendor's code generator or name parts of its toolkit, and change nothing that a kernel computes.
bool is_ignored(llvm::StringRef flag) {
    const llvm::StringRef name = flag.split('=').first;
    return llvm::is_contained({"-Xhost-start", "-Xhost-end", "-Xaicore-start", "-Xaicore-end", "--cce-fatobj-link",
                               "--cce-pto-enable", "--cce-enable-print", "--cce-aicore-only", "--cce-auto-sync-log",
                               "--cce-no-dcache-flush", "--run-mode", "--sanitizer"},
                              name);
}

// Why a flag asks for what davsim lacks, or null.
const char* refusal_of(llvm::StringRef flag) {
    if (flag == "--cce-pto-auto-enable") return "davsim lacks PTO's auto mode; use TASSIGN and flags";
    if (flag == "-lhccl" || flag == "-lhcomm") return "davsim simulates one card, and has no multi-card communication";
    if (flag.starts_with("--cce-aicpu") || flag == "-xaicpu") return "davsim does not simulate the AI CPUs";
    return nullptr;
}

bool has_flag(const std::vector<std::string>& arguments, llvm::StringRef prefix) {
    return llvm::any_of(arguments, [&](llvm::StringRef argument) { return argument.starts_with(prefix); });
}

void read_architecture(llvm::StringRef flag, Flags& flags) {
    const auto [name, value] = flag.split('=');
    const bool known = name == "--npu-soc"
                           ? host::is_ascend_950(value)
                           : llvm::is_contained({"dav-3510", "dav-c310", "dav-c310-vec", "dav-c310-cube"}, value);
    if (!known)
        throw UsageError(fmt::format("{}: davsim simulates only the Ascend 950 (dav-3510, dav-c310)", flag.str()));
    if (value == "dav-c310") flags.device.default_type = kMixed;
    if (value == "dav-c310-vec") flags.device.default_type = kVectorOnly;
    if (value == "dav-c310-cube") flags.device.default_type = kCubeOnly;
}

bool read_switch(llvm::StringRef flag) {
    const llvm::StringRef value = flag.split('=').second;
    if (llvm::is_contained({"", "on", "true"}, value)) return true;
    if (llvm::is_contained({"off", "false"}, value)) return false;
    throw UsageError(fmt::format("{}: expected on or off", flag.str()));
}

// Takes out the flags that Clang does not know.
std::vector<const char*> take_vendor_flags(const std::vector<std::string>& arguments, Flags& flags) {
    std::vector<const char*> rest;
    for (size_t at = 0; at < arguments.size(); ++at) {
        llvm::StringRef flag = arguments[at];
        if (flag == "-mllvm" && at + 1 < arguments.size() && arguments[at + 1].starts_with("-cce-")) {
            ++at;
        } else if (flag.starts_with("--npu-soc=")) {
            if (!has_flag(arguments, "--npu-arch=")) read_architecture(flag, flags);
        } else if (flag.starts_with("--npu-arch=") || flag.starts_with("--cce-aicore-arch=")) {
            read_architecture(flag, flags);
        } else if (flag.split('=').first == "--cce-auto-sync") {
            flags.device.auto_sync = read_switch(flag);
        } else if (flag.split('=').first == "--cce-simd-vf-fusion") {
            flags.device.fuses_vector_functions = read_switch(flag);
        } else if (const char* refusal = refusal_of(flag)) {
            throw UsageError(fmt::format("{}: {}", flag.str(), refusal));
        } else if (flag == "--enable-simt") {
            flags.device.simt_kernels = true;
            rest.push_back(kSimtKernelsFlag);
        } else if (flag == "--cce-res-usage") {
            flags.device.prints_usage = true;
        } else if (flag == "--asc-aicore-lang") {
            rest.push_back("-xasc");
        } else if (flag.consume_front("--tidy=")) {
            flags.tidy = flag;
        } else if (flag.consume_front("--operator=")) {
            flags.operator_places.folder = flag.str();
            // With __NPU_DEVICE__, the vendor's library takes the kernel for one that is launched directly.
            rest.insert(rest.end(), {"-U__NPU_DEVICE__", "-DDAVSIM_OPERATOR_KERNEL", "-include",
                                     "davsim/operator/prelude.h", "-idirafter", kTreesFolder});
        } else if (flag.consume_front("--operator-tree=")) {
            flags.operator_places.trees.emplace_back(flag.str());
        } else if (flag == "--editor") {
            flags.sets_up_editor = true;
        } else if (flag.consume_front("--list-inputs=")) {
            flags.input_list = flag;
        } else if (flag.consume_front("--cache=")) {
            flags.cache = flag;
        } else if (flag == "--help" || flag == "-help" || flag == "-h") {
            flags.help = true;
        } else if (flag == "--cce-disable-vf-stack-reserved-ubuf") {
            flags.device.releases_vector_stack = true;
            rest.push_back("-D__ASC_DISABLE_VF_STACK_RESERVED__");
        } else if (flag == "--cce-disable-asc-reserved-ubuf") {
            flags.device.releases_library_scratch = true;
            rest.push_back("-D__ASC_DISABLE_RESERVED_UBUF__");
        } else if (flag == "-lib" || flag == "--cce-build-static-lib") {
            flags.makes_archive = true;
        } else if (flag == "-dc") {
            flags.device.links_across_files = true;
            rest.push_back("-c");
        } else if (!is_ignored(flag)) {
            rest.push_back(arguments[at].c_str());
        }
    }
    return rest;
}

void add_input(const std::string& path, llvm::StringRef language, bool cpp_has_kernels, Flags& flags) {
    if (const auto reason = binary::why_not_linkable(path)) throw UsageError(path + ": " + *reason);
    flags.has_inputs = true;
    flags.inputs.push_back(path);
    const llvm::StringRef extension = llvm::sys::path::extension(path);
    // Clang's driver runs as clang++, which would take C for C++.
    if (language == "none" && extension == ".c") language = "c";
    const bool named_as_kernel = llvm::is_contained({".asc", ".cce"}, extension) ||
                                 (cpp_has_kernels && llvm::is_contained({".cpp", ".cc", ".cxx"}, extension));
    const bool kernel = language == "none" ? named_as_kernel : language == "cce" || language == "asc";
    // Builds pass -xcce once for the whole line, objects and libraries included.
    const bool compiled = llvm::is_contained({".o", ".a", ".so"}, extension);
    if (kernel && !compiled) flags.kernel_sources.insert(path);
    if (flags.sets_up_editor) return;
    flags.clang.insert(flags.clang.end(), {"-x", compiled ? "none" : kernel ? "c++" : language.str(), path});
}

}  // namespace

Flags read_flags(const std::vector<std::string>& arguments, bool has_vendor_name) {
    Flags flags;
    const std::vector<const char*> rest = take_vendor_flags(arguments, flags);
    if (flags.device.simt_kernels) flags.device.default_type = kVectorOnly;

    unsigned incomplete = 0;
    unsigned missing_values = 0;
    const llvm::opt::InputArgList parsed = clang::driver::getDriverOptTable().ParseArgs(
        rest, incomplete, missing_values, llvm::opt::Visibility(options::ClangOption));
    if (missing_values > 0) throw UsageError(fmt::format("{} needs a value", rest[incomplete]));

    // First, so that the user's own choice wins.
    if (parsed.hasArg(options::OPT_shared)) flags.clang.emplace_back("-fPIC");

    const bool cpp_has_kernels =
        !has_vendor_name || has_flag(arguments, "--npu-") || has_flag(arguments, "--cce-aicore-arch=");
    llvm::StringRef language = "none";
    for (const llvm::opt::Arg* argument : parsed) {
        const llvm::opt::Option& option = argument->getOption();
        if (option.matches(options::OPT_x)) {
            language = argument->getValue();
        } else if (option.matches(options::OPT_INPUT)) {
            add_input(argument->getValue(), language, cpp_has_kernels, flags);
        } else {
            flags.has_inputs |= option.hasFlag(options::LinkerInput);
            llvm::opt::ArgStringList words;
            argument->render(parsed, words);
            flags.clang.insert(flags.clang.end(), words.begin(), words.end());
        }
    }
    // Nothing is compiled, but the driver must plan one job, which says where headers are.
    if (flags.sets_up_editor) flags.clang.insert(flags.clang.end(), {"-fsyntax-only", "-x", "c++", "/dev/null"});
    return flags;
}

}  // namespace davsim::cc
