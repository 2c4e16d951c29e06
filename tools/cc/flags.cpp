#include "tools/cc/flags.h"

#include <clang/Driver/Options.h>
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/Path.h>

#include "tools/binary/kernel_binary.h"

namespace davsim::cc {
namespace {

namespace options = clang::driver::options;

// These steer the vendor's code generator or name parts of its toolkit, and change nothing that a kernel computes.
bool is_ignored(llvm::StringRef flag) {
    const llvm::StringRef name = flag.split('=').first;
    return llvm::is_contained({"-Xhost-start", "-Xhost-end", "-Xaicore-start", "-Xaicore-end", "--cce-fatobj-link",
                               "--cce-pto-enable", "--cce-enable-print", "--cce-res-usage", "--cce-simd-vf-fusion",
                               "--cce-aicore-only", "--cce-disable-vf-stack-reserved-ubuf",
                               "--cce-disable-asc-reserved-ubuf", "--run-mode", "--enable-simt", "--sanitizer"},
                              name);
}

// The runtime library stands in for all of these.
bool is_toolkit_library(llvm::StringRef name) {
    return llvm::is_contained({"ascendcl", "runtime", "runtime_camodel", "npu_drv_camodel"}, name);
}

void read_architecture(llvm::StringRef flag, Flags& flags) {
    const auto [name, value] = flag.split('=');
    const bool known = name == "--npu-soc"
                           ? value.starts_with("Ascend950") || value == "Ascend910_9599"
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
    const auto has = [&](llvm::StringRef prefix) {
        return llvm::any_of(arguments, [&](llvm::StringRef argument) { return argument.starts_with(prefix); });
    };
    std::vector<const char*> rest;
    for (size_t at = 0; at < arguments.size(); ++at) {
        llvm::StringRef flag = arguments[at];
        if (flag == "-mllvm" && at + 1 < arguments.size() && arguments[at + 1].starts_with("-cce-")) {
            ++at;
        } else if (flag.starts_with("--npu-soc=")) {
            if (!has("--npu-arch=")) read_architecture(flag, flags);
        } else if (flag.starts_with("--npu-arch=") || flag.starts_with("--cce-aicore-arch=")) {
            read_architecture(flag, flags);
        } else if (flag.split('=').first == "--cce-auto-sync") {
            flags.device.auto_sync = read_switch(flag);
        } else if (flag == "--cce-pto-auto-enable") {
            throw UsageError("--cce-pto-auto-enable: davsim lacks PTO's auto mode; use TASSIGN and flags");
        } else if (flag.consume_front("--tidy=")) {
            flags.tidy = flag;
        } else if (flag == "--help" || flag == "-h") {
            flags.help = true;
        } else if (flag == "-dc") {
            rest.push_back("-c");
        } else if (!is_ignored(flag)) {
            rest.push_back(arguments[at].c_str());
        }
    }
    return rest;
}

void add_input(const std::string& path, llvm::StringRef language, Flags& flags) {
    if (const auto reason = binary::why_not_linkable(path)) throw UsageError(path + ": " + *reason);
    const bool kernel = language == "none" ? llvm::is_contained({".asc", ".cce", ".cpp", ".cc", ".cxx"},
                                                                llvm::sys::path::extension(path))
                                           : language == "cce" || language == "asc";
    // Builds pass -xcce once for the whole line, objects and libraries included.
    const bool compiled = llvm::is_contained({".o", ".a", ".so"}, llvm::sys::path::extension(path));
    if (kernel && !compiled) flags.kernel_sources.insert(path);
    flags.clang.insert(flags.clang.end(), {"-x", compiled ? "none" : kernel ? "c++" : language.str(), path});
}

}  // namespace

Flags read_flags(const std::vector<std::string>& arguments) {
    Flags flags;
    const std::vector<const char*> rest = take_vendor_flags(arguments, flags);

    unsigned incomplete = 0;
    unsigned missing_values = 0;
    const llvm::opt::InputArgList parsed = clang::driver::getDriverOptTable().ParseArgs(
        rest, incomplete, missing_values, llvm::opt::Visibility(options::ClangOption));
    if (missing_values > 0) throw UsageError(fmt::format("{} needs a value", rest[incomplete]));

    // First, so that the user's own choice wins.
    if (parsed.hasArg(options::OPT_shared)) flags.clang.emplace_back("-fPIC");

    llvm::StringRef language = "none";
    for (const llvm::opt::Arg* argument : parsed) {
        const llvm::opt::Option& option = argument->getOption();
        if (option.matches(options::OPT_x)) {
            language = argument->getValue();
        } else if (option.matches(options::OPT_INPUT)) {
            add_input(argument->getValue(), language, flags);
        } else if (!option.matches(options::OPT_l) || !is_toolkit_library(argument->getValue())) {
            llvm::opt::ArgStringList words;
            argument->render(parsed, words);
            flags.clang.insert(flags.clang.end(), words.begin(), words.end());
        }
    }
    return flags;
}

}  // namespace davsim::cc
