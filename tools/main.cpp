// The `davsim` command: picks a subcommand, and turns whatever it throws into a message and an exit status.
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <string_view>

#include "runtime/host/choices/protocol.h"
#include "tools/diff/diff.h"
#include "tools/env/env.h"
#include "tools/info/info.h"
#include "tools/run/run.h"
#include "tools/support/memory_advice.h"
#include "tools/sweep/sweep.h"
#include "tools/test/test.h"

namespace {

constexpr std::string_view kUsage = R"(davsim simulates the AI cores of the Ascend 950.

Usage:
  davsim cc FLAGS SOURCES -o OUT       compile kernels and their host code
  davsim info FILE                     list the kernels of a kernel binary
  davsim info FOLDER                   list the inputs, types and attributes of an operator
  davsim run [OPTIONS] PROGRAM [ARGS]  run a program, and show its cycles and findings
  davsim test [OPTIONS] PATHS          run a suite of cases
  davsim sweep [OPTIONS] CASE.toml     rank the variants of a case's matrix
  davsim diff DIR_A DIR_B              compare the reports of two runs
  davsim env [OPTIONS]                 set up a shell to build projects written for the vendor's toolkit
  davsim editor [FLAGS]                set up clangd for the kernel sources in this folder
  davsim COMMAND --help
  davsim --version

Example:
  davsim cc --npu-arch=dav-3510 add.asc -o add
  davsim run --report report ./add
)";

// The compiler is a program of its own, so that the other commands need not load LLVM.
[[noreturn]] void become_compiler(const std::filesystem::path& installation, char** argv) {
    std::string compiler = installation / "libexec/davsim-cc";
    argv[0] = compiler.data();
    execv(argv[0], argv);
    throw std::runtime_error(fmt::format("cannot run the compiler '{}': {}", compiler, std::strerror(errno)));
}

int dispatch(int argc, char** argv) {
    if (argc < 2) {
        fmt::print(stderr, kUsage);
        return davsim::host::kExitBadInput;
    }
    const std::string_view command = argv[1];
    const std::filesystem::path installation = davsim::host::installation_of("/proc/self/exe");
    if (command == "cc") become_compiler(installation, argv + 1);
    if (command == "editor") {
        std::string flag = "--editor";
        argv[1] = flag.data();
        become_compiler(installation, argv);
    }
    if (command == "info") return davsim::info::info(installation, {argv + 2, argv + argc});
    if (command == "run") return davsim::run::run(installation, {argv + 2, argv + argc});
    if (command == "test") return davsim::suite::test(installation, {argv + 2, argv + argc});
    if (command == "sweep") return davsim::sweep::sweep(installation, {argv + 2, argv + argc});
    if (command == "diff") return davsim::diff::diff({argv + 2, argv + argc});
    if (command == "env") return davsim::env::env(installation, {argv + 2, argv + argc});
    if (command == "--help" || command == "-h" || command == "help") {
        fmt::print(kUsage);
    } else if (command == "--version") {
        fmt::print("davsim {}\n", DAVSIM_VERSION);
    } else {
        throw std::runtime_error(fmt::format("unknown command '{}'; `davsim --help` lists the commands", command));
    }
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return dispatch(argc, argv);
    } catch (const std::bad_alloc&) {
        fmt::print(stderr, "davsim: out of memory; {}\n", davsim::support::kMemoryAdvice);
        return davsim::host::kExitBadInput;
    } catch (const std::exception& error) {
        fmt::print(stderr, "davsim: {}\n", error.what());
        return davsim::host::kExitBadInput;
    }
}
