#include "tools/cc/editor.h"

#include <clang/Driver/Options.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>

#include "tools/cc/clangd_file.h"
#include "tools/cc/compile.h"
#include "tools/cc/source/libraries.h"
#include "tools/cc/source_roles.h"

namespace davsim::cc {
namespace {

namespace fs = std::filesystem;
namespace options = clang::driver::options;
using Strings = std::vector<std::string>;

constexpr const char* kCppFiles = R"(.*\.(asc|cce|cpp|cc|cxx|h|hh|hpp|hxx|inc|inl))";

llvm::opt::InputArgList parse_as(llvm::ArrayRef<const char*> words, options::ClangVisibility program) {
    unsigned incomplete = 0;
    unsigned missing_values = 0;
    return clang::driver::getDriverOptTable().ParseArgs(words, incomplete, missing_values,
                                                        llvm::opt::Visibility(program));
}

// In place of whatever C++ library clangd would find, if any. Only the built-in headers must be its own, and they
// stand between those of C++ and of C.
Strings search_flags(llvm::ArrayRef<const char*> job) {
    const llvm::opt::InputArgList parsed = parse_as(job, options::CC1Option);
    const fs::path built_in = fs::weakly_canonical(parsed.getLastArgValue(options::OPT_resource_dir).str()) / "include";
    Strings flags = {"-nostdlibinc"};
    const auto add = [&](const char* flag, const fs::path& folder) {
        flags.push_back(flag + fs::weakly_canonical(fs::absolute(folder)).string());
    };
    for (const std::string& folder : parsed.getAllArgValues(options::OPT_iquote)) add("-iquote", folder);
    for (const std::string& folder : parsed.getAllArgValues(options::OPT_I)) add("-I", folder);
    for (const std::string& folder : parsed.getAllArgValues(options::OPT_isystem)) add("-isystem", folder);
    const char* flag = "-isystem";
    for (const llvm::opt::Arg* folder :
         parsed.filtered(options::OPT_internal_isystem, options::OPT_internal_externc_isystem)) {
        if (fs::weakly_canonical(folder->getValue()) == fs::weakly_canonical(built_in)) {
            flag = "-idirafter";
        } else if (fs::exists(folder->getValue())) {
            add(flag, folder->getValue());
        }
    }
    for (const std::string& folder : parsed.getAllArgValues(options::OPT_idirafter)) add("-idirafter", folder);
    return flags;
}

// Of the user's flags, those that change how a source reads or what is said about it.
Strings language_flags(const Flags& flags) {
    std::vector<const char*> words;
    words.reserve(flags.clang.size());
    for (const std::string& word : flags.clang) words.push_back(word.c_str());
    const llvm::opt::InputArgList parsed = parse_as(words, options::ClangOption);
    Strings kept;
    for (const llvm::opt::Arg* argument : parsed.filtered(options::OPT_D, options::OPT_U, options::OPT_include,
                                                          options::OPT_std_EQ, options::OPT_W_Group)) {
        const bool is_local_file =
            argument->getOption().matches(options::OPT_include) && fs::exists(argument->getValue());
        if (is_local_file) {
            kept.insert(kept.end(), {"-include", fs::absolute(argument->getValue())});
        } else {
            llvm::opt::ArgStringList rendered;
            argument->render(parsed, rendered);
            kept.insert(kept.end(), rendered.begin(), rendered.end());
        }
    }
    return kept;
}

Strings patterns_of(const SourceRoles& roles, std::initializer_list<SourceRole> wanted) {
    Strings patterns;
    for (const auto& [path, role] : roles) {
        if (llvm::is_contained(wanted, role)) patterns.push_back(llvm::Regex::escape(path.native()));
    }
    return patterns;
}

Strings macros_of(Core core) {
    const std::vector<const char*> macros = core_macros(core);
    return {macros.begin(), macros.end()};
}

ClangdFragment for_all_sources(llvm::ArrayRef<const char*> job, const Flags& flags, const SourceRoles& roles) {
    ClangdFragment fragment;
    fragment.path_match = {kCppFiles};
    fragment.path_exclude = patterns_of(roles, {SourceRole::Foreign});
    // bisheng's flags, which a compile_commands.json may have.
    fragment.remove = {"-x",          "--npu-*",      "--cce-*", "--asc-*", "-Xhost-*",     "-Xaicore-*",
                       "--run-mode*", "--sanitizer*", "-dc",     "-mllvm",  "--enable-simt"};
    fragment.add = {"-xc++"};
    llvm::append_range(fragment.add, search_flags(job));
    llvm::append_range(fragment.add, language_flags(flags));
    // A public header such as acl/acl.h or kernel_operator.h declares nothing itself.
    fragment.ignores_unused_includes = true;
    return fragment;
}

ClangdFragment for_kernel_sources(Core core, const SourceRoles& roles) {
    ClangdFragment fragment;
    fragment.path_match = {kCppFiles};
    fragment.path_exclude = patterns_of(roles, {SourceRole::Foreign, SourceRole::Host});
    fragment.remove = {"-x"};
    // A source that the build does not list borrows another's flags, -Werror among them.
    fragment.add = {"-xcuda", "--config", installation() / "include/davsim/editor/clang.cfg", "-Wno-error"};
    for (const std::string& flag : kernel_flags()) {
        if (flag.starts_with("-D") || flag.starts_with("-W")) fragment.add.push_back(flag);
    }
    llvm::append_range(fragment.add, macros_of(core));
    fragment.suppress = {
        "cuda_ovl_target",         // a rule of CUDA alone
        "attributes_not_allowed",  // [aicore] after `inline` or `__global__`
        "as_qualified_auto_decl",  // a local on-chip array
    };
    return fragment;
}

}  // namespace

void set_up_editor(llvm::ArrayRef<const char*> job, const Flags& flags) {
    const SourceRoles roles = find_source_roles(flags);
    const Core core = flags.device.first_core();
    std::vector fragments = {for_all_sources(job, flags, roles), for_kernel_sources(core, roles)};

    ClangdFragment other_core;
    other_core.path_match = patterns_of(roles, {kernel_role(other_than(core))});
    for (const std::string& macro : macros_of(core)) other_core.add.push_back("-U" + macro.substr(2));
    llvm::append_range(other_core.add, macros_of(other_than(core)));
    if (!other_core.path_match.empty()) fragments.push_back(other_core);

    const fs::path file = fs::absolute(".clangd");
    write_clangd_section(file, fragments);
    llvm::outs() << "davsim: clangd is set up, in " << file.native() << "; restart it if it is running\n";
}

}  // namespace davsim::cc
