#include "tools/env/env.h"

#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <iostream>
#include <sstream>

#include "tools/env/own_copy.h"
#include "tools/support/command_line.h"

namespace davsim::env {
namespace {

namespace fs = std::filesystem;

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
    // A wheel has no links, so its lib64/ serves only the linker.
    const fs::path libraries = fs::exists(home / "lib64/libdavsim.so.1") ? home / "lib64" : home.parent_path() / "lib";
    return commands + put_first("PATH", home / "bin") + put_first("LD_LIBRARY_PATH", libraries) +
           put_first("CMAKE_PREFIX_PATH", home);
}

std::string library_command(const OwnCopy& copy, const support::CommandLine& line) {
    const std::optional<fs::path> folder = line.text(copy.option);
    if (!folder) return fmt::format("unset {}\n", copy.variable);
    copy.require_checkout(*folder, std::string("--") + copy.option);
    return assignment(copy.variable, fs::canonical(*folder));
}

}  // namespace

int env(const fs::path& installation, const std::vector<std::string>& arguments) {
    auto described = support::no_options();
    for (const OwnCopy& copy : own_copies()) {
        described.add_options()(copy.option, support::text_value("DIR"),
                                fmt::format("use this checkout of {}", copy.project).c_str());
    }
    const auto line = support::parse_command_line({"env", kUsage, kExamples}, described, arguments);
    if (!line) return 0;
    if (!line->operands.empty()) throw BadInput("env takes only options; see `davsim env --help`");

    // All or nothing, since the shell runs whatever is printed.
    std::string commands = toolkit_commands(installation / "ascend");
    for (const OwnCopy& copy : own_copies()) commands += library_command(copy, *line);
    std::cout << commands;
    return 0;
}

}  // namespace davsim::env
