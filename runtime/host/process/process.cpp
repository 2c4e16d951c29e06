// Reads the process's environment and overrides its exit status.
#include "runtime/host/process/process.h"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <sstream>

#include "runtime/host/choices/check_names.h"
#include "runtime/host/choices/protocol.h"
#include "runtime/host/process/library_code.h"

namespace davsim::host {
namespace {

// A process id and not a flag, so that a forked child does not inherit its parent's failure.
std::atomic<pid_t> failed_process = 0;

// Found at load time, because the loader's path may be relative and the program may change folder. Never
// destroyed, like all of the runtime's state, because programs make ACL calls from their own destructors.
const std::filesystem::path& own_installation = *[] {
    Dl_info library{};
    dladdr(&failed_process, &library);
    return new std::filesystem::path(installation_of(library.dli_fname));
}();

[[noreturn]] void end_process(int status) {
    std::cout.flush();
    std::clog.flush();
    std::fflush(nullptr);
    std::_Exit(status);
}

// The loader runs this after the program's own destructors and exit handlers, so none of them is cut off.
[[gnu::destructor]] void override_exit_status() {
    if (failed_process == getpid()) end_process(kExitFindings);
}

std::string variable(const char* name, std::string_view otherwise) {
    const char* value = std::getenv(name);
    return std::string(value && *value ? value : otherwise);
}

}  // namespace

model::Config load_config() {
    std::vector<std::string> overrides;
    std::istringstream lines(variable(kOverridesVariable, ""));
    for (std::string line; std::getline(lines, line);) {
        if (!line.empty()) overrides.push_back(line);
    }
    const std::string name = variable(kConfigVariable, model::Config::kDefaultName);
    return model::Config::load(bundled_configs(own_installation), name, overrides);
}

model::Settings load_settings() {
    try {
        return model::Settings(load_config());
    } catch (const model::ConfigError& error) {
        refuse_to_go_on(error.what());
    }
}

model::Checks load_checks() {
    try {
        return checks_from_environment();
    } catch (const std::runtime_error& error) {
        refuse_to_go_on(error.what());
    }
}

Suppressions load_suppressions() {
    try {
        return suppressions_from_environment();
    } catch (const std::runtime_error& error) {
        refuse_to_go_on(error.what());
    }
}

const std::filesystem::path& installation() { return own_installation; }

const model::Frame& own_frame(const model::Frames& frames) {
    const auto own = std::ranges::find_if(
        frames, [](const model::Frame& frame) { return !is_library_file(frame.file, own_installation); });
    return own == frames.end() ? frames.back() : *own;
}

void refuse_to_go_on(const std::string& reason) {
    std::cerr << "davsim: " << reason << '\n';
    end_process(kExitBadInput);
}

void fail_at_exit() { failed_process = getpid(); }

bool pardon_findings() { return failed_process.exchange(0) == getpid(); }

void end_with_findings() { end_process(kExitFindings); }

}  // namespace davsim::host

// SystemC's library needs this symbol. Its own main() calls it, which happens only in a program that has none.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) {
    davsim::host::refuse_to_go_on("this program has no main function");
}
