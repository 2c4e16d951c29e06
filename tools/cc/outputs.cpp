#include "tools/cc/outputs.h"

#include <clang/Driver/Compilation.h>
#include <clang/Driver/Options.h>
#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Option/ArgList.h>

#include <filesystem>

#include "tools/cc/flags.h"

namespace davsim::cc {
namespace {

bool is_named_as_source(const std::filesystem::path& file) {
    const std::string extension = llvm::StringRef(file.extension().native()).lower();
    return llvm::is_contained<llvm::StringRef>(
        {".asc", ".cce", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl"}, extension);
}

}  // namespace

void refuse_to_overwrite_sources(const clang::driver::Compilation& plan) {
    namespace fs = std::filesystem;
    using namespace clang::driver::options;
    const llvm::opt::ArgList& arguments = plan.getInputArgs();
    std::vector<std::string> inputs = arguments.getAllArgValues(OPT_INPUT);
    llvm::append_range(inputs, arguments.getAllArgValues(OPT_include));
    std::vector<std::string> outputs = arguments.getAllArgValues(OPT_MF);
    for (const clang::driver::Command& job : plan.getJobs()) llvm::append_range(outputs, job.getOutputFilenames());

    for (const std::string& output : outputs) {
        std::error_code absent;
        if (!fs::is_regular_file(output, absent)) continue;
        for (const std::string& input : inputs) {
            if (!fs::equivalent(output, input, absent)) continue;
            throw UsageError(fmt::format("the output '{}' is the input '{}'; give it another name", output, input));
        }
        // A header, or what `-o kernel.asc main.cpp` makes of a source. Only -E writes one.
        if (is_named_as_source(fs::canonical(output)) && !arguments.hasArg(OPT_E)) {
            throw UsageError(fmt::format("the output '{}' would replace a source file; give it another name", output));
        }
    }
}

}  // namespace davsim::cc
