#include "tools/run/gdb/debugger.h"

#include <unistd.h>

#include <cstdlib>

#include "runtime/host/choices/protocol.h"
#include "runtime/host/choices/text.h"
#include "tools/support/bad_input.h"

namespace davsim::run {
namespace {

// Unlike a program to run, it is never a file of the current folder that happens to have the name.
std::filesystem::path find_gdb() {
    const char* folders = std::getenv("PATH");
    for (const std::string_view folder : host::split(folders ? folders : "/bin:/usr/bin", ':')) {
        std::filesystem::path file = std::filesystem::path(folder) / "gdb";
        std::error_code ignored;
        if (!folder.empty() && is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0) return file;
    }
    throw BadInput("--gdb needs gdb, and there is none in PATH; on Debian or Ubuntu, `apt install gdb`");
}

}  // namespace

void require_gdb() { find_gdb(); }

std::vector<std::string> under_gdb(const std::filesystem::path& installation, const std::vector<std::string>& options,
                                   const std::vector<std::string>& command) {
    std::vector<std::string> words = {find_gdb(), "-quiet", "-return-child-result"};
    words.insert(words.end(), {"-ex", std::string("set environment ") + host::kDebuggerVariable + "=1"});
    words.insert(words.end(), {"-x", installation / "share/davsim/gdb/davsim_gdb.py"});
    words.insert(words.end(), options.begin(), options.end());
    words.emplace_back("--args");
    words.insert(words.end(), command.begin(), command.end());
    return words;
}

}  // namespace davsim::run
