#include "tools/env/env.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/program_options.hpp>
#include <cstdlib>
#include <iostream>
#include <sstream>

#include "tools/env/own_copy.h"

namespace davsim::env {
namespace {

namespace fs = std::filesystem;
namespace po = boost::program_options;

constexpr const char* kUsage = R"usage(Usage: eval "$(davsim env [OPTIONS])"

Sets up a POSIX shell so that a project written for the vendor's toolkit builds with davsim: bisheng and ccec on PATH,
ASCEND_HOME_PATH, and CMake's find_package(ASC). Kernels use the bundled libraries unless an option names another copy.

)usage";

constexpr const char* kExamples = R"usage(
Example:
  eval "$(davsim env --ascend-c ~/asc-devkit)"
  cmake -B build -DCMAKE_ASC_ARCHITECTURES=dav-3510 && cmake --build build
  davsim run build/demo
)usage";

std::string assignment(std::string_view variable, const std::string& value) {
    return fmt::format("export {}='{}'\n", variable, boost::replace_all_copy(value, "'", R"('\'')"));
}

// A folder that the list has already is moved to the front, so a second `davsim env` changes nothing.
std::string put_first(const char* variable, const fs::path& folder) {
    const char* before = std::getenv(variable);
    std::istringstream entries(before ? before : "");
    std::string value = folder;
    for (std::string entry; std::getline(entries, entry, ':');) {
        if (entry != folder.native()) value += ':' + entry;
    }
    return assignment(variable, value);
}

std::string toolkit_commands(const fs::path& home) {
    if (home.native().find(':') != std::string::npos)
        throw BadInput(fmt::format("PATH cannot hold '{}', which has a colon; move davsim", home.string()));
    std::string commands;
    for (const char* variable : {"ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME"}) commands += assignment(variable, home);
    return commands + put_first("PATH", home / "bin") + put_first("LD_LIBRARY_PATH", home / "lib64") +
           put_first("CMAKE_PREFIX_PATH", home);
}

std::string library_command(const OwnCopy& copy, const po::variables_map& given) {
    if (!given.contains(copy.option)) return fmt::format("unset {}\n", copy.variable);
    const fs::path folder = given[copy.option].as<std::string>();
    copy.require_checkout(folder, std::string("--") + copy.option);
    return assignment(copy.variable, fs::canonical(folder));
}

}  // namespace

int env(const fs::path& installation, const std::vector<std::string>& arguments) {
    po::options_description described("Options");
    for (const OwnCopy& copy : own_copies()) {
        described.add_options()(copy.option, po::value<std::string>()->value_name("DIR"),
                                fmt::format("use this checkout of {}", copy.project).c_str());
    }
    described.add_options()("help,h", "show this help");
    const po::parsed_options parsed = po::command_line_parser(arguments).options(described).run();
    po::variables_map given;
    po::store(parsed, given);
    if (given.contains("help")) {
        std::cout << kUsage << described << kExamples;
        return 0;
    }
    if (!po::collect_unrecognized(parsed.options, po::include_positional).empty())
        throw BadInput("env takes only options; see `davsim env --help`");

    // All or nothing, since the shell runs whatever is printed.
    std::string commands = toolkit_commands(installation / "ascend");
    for (const OwnCopy& copy : own_copies()) commands += library_command(copy, given);
    std::cout << commands;
    return 0;
}

}  // namespace davsim::env
