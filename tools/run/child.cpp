// Starts the user's program and outlives it, so that even an interrupted run gets its report.
#include "tools/run/child.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <utility>

namespace davsim::run {
namespace {

namespace fs = std::filesystem;

int last_request = 0;  // the signal that was last passed on to a child

// The first call comes before any signal is blocked.
const sigset_t& inherited_mask() {
    static const sigset_t kMask = [] {
        sigset_t mask;
        sigprocmask(SIG_BLOCK, nullptr, &mask);
        return mask;
    }();
    return kMask;
}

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

pid_t spawn(std::vector<std::string>& command, const fs::path& folder) {
    std::vector<char*> words(command.size() + 1);
    for (size_t at = 0; at < command.size(); ++at) words[at] = command[at].data();

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &inherited_mask());
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    pid_t child = 0;
    const int error = posix_spawnp(&child, locate(command[0]).c_str(), &actions, &attributes, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0)
        throw std::runtime_error(fmt::format("cannot run '{}': {}", command[0], explain(command[0], error)));
    return child;
}

}  // namespace

Ending run_child(std::vector<std::string> command, const fs::path& folder) {
    inherited_mask();
    sigset_t awaited;
    sigemptyset(&awaited);
    for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&awaited, signal);
    sigprocmask(SIG_BLOCK, &awaited, nullptr);
    std::signal(SIGCHLD, SIG_DFL);  // if our parent ignores it, the child would vanish without a status

    const pid_t child = spawn(command, folder);
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t sender{};
        const int signal = sigwaitinfo(&awaited, &sender);
        if (signal <= 0 || signal == SIGCHLD) continue;
        last_request = signal;
        // What the terminal sends, such as Ctrl-C, has reached the child already.
        if (sender.si_code != SI_KERNEL) kill(child, signal);
    }
    if (WIFSIGNALED(status)) return {128 + WTERMSIG(status), WTERMSIG(status)};
    return {WEXITSTATUS(status), 0};
}

void allow_interruption() {
    sigprocmask(SIG_SETMASK, &inherited_mask(), nullptr);
    if (last_request != 0) std::raise(std::exchange(last_request, 0));
}

}  // namespace davsim::run
