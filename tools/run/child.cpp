// Starts the user's program and outlives it, so that even an interrupted run gets its report.
#include "tools/run/child.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>

namespace davsim::run {
namespace {

namespace fs = std::filesystem;

// A bare name means the file in the current folder, as it does to a debugger, and otherwise one in PATH.
std::string locate(const std::string& program) {
    std::error_code ignored;
    return fs::is_regular_file(program, ignored) ? (fs::path(".") / program).string() : program;
}

std::string explain(const std::string& program, int error) {
    std::error_code ignored;
    if (fs::is_directory(program, ignored)) return "it is a folder";
    if (error != EACCES && error != ENOEXEC) return std::strerror(error);
    return fmt::format("{}; PROGRAM must be an executable, such as `davsim cc` builds", std::strerror(error));
}

pid_t spawn(std::vector<std::string>& command, const sigset_t& mask) {
    std::vector<char*> words(command.size() + 1);
    for (size_t at = 0; at < command.size(); ++at) words[at] = command[at].data();

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int error = posix_spawnp(&child, locate(command[0]).c_str(), nullptr, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    if (error != 0)
        throw std::runtime_error(fmt::format("cannot run '{}': {}", command[0], explain(command[0], error)));
    return child;
}

}  // namespace

Ending run_child(std::vector<std::string> command) {
    // The signals stay blocked afterwards, so that a second one cannot cut the report short.
    sigset_t awaited;
    sigset_t inherited;
    sigemptyset(&awaited);
    for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&awaited, signal);
    sigprocmask(SIG_BLOCK, &awaited, &inherited);
    std::signal(SIGCHLD, SIG_DFL);  // if our parent ignores it, the child would vanish without a status

    const pid_t child = spawn(command, inherited);
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t sender{};
        const int signal = sigwaitinfo(&awaited, &sender);
        // What the terminal sends, such as Ctrl-C, has reached the child already.
        if (signal > 0 && signal != SIGCHLD && sender.si_code != SI_KERNEL) kill(child, signal);
    }
    if (WIFSIGNALED(status)) return {128 + WTERMSIG(status), WTERMSIG(status)};
    return {WEXITSTATUS(status), 0};
}

}  // namespace davsim::run
