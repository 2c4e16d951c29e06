#include "tools/support/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <utility>

#include "tools/support/signals.h"

namespace davsim::support {
namespace {

namespace fs = std::filesystem;

int last_request = 0;  // the signal that was last passed on to a child

std::vector<char*> argv_of(std::vector<std::string>& command) {
    std::vector<char*> words(command.size() + 1);
    for (size_t at = 0; at < command.size(); ++at) words[at] = command[at].data();
    return words;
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

[[noreturn]] void become_background(const std::vector<char*>& words, const fs::path& output) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    release_signals();
    const int in = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int out = open(output.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (dup2(in, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 && dup2(out, STDERR_FILENO) >= 0)
        execv(words[0], words.data());
    dprintf(STDERR_FILENO, "davsim: cannot run '%s': %s\n", words[0], std::strerror(errno));
    _exit(127);
}

}  // namespace

// Unlike fork, posix_spawn copies none of a case's data, and says why a program cannot run.
Process Process::in_foreground(std::vector<std::string> command, const fs::path& folder) {
    const std::vector<char*> words = argv_of(command);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &inherited_signal_mask());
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
    return {child, false};
}

// Unlike posix_spawn, fork can tie the child's life to a parent that is killed outright.
Process Process::in_background(std::vector<std::string> command, const fs::path& output) {
    const std::vector<char*> words = argv_of(command);
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (child == 0) become_background(words, output);
    setpgid(child, child);  // here too, so that the group exists before it is signalled
    return {child, true};
}

Process::~Process() {
    if (id_ > 0) reap();
}

// Leaves a zombie, which keeps its number from being used again.
bool Process::has_ended() const {
    siginfo_t ending{};
    waitid(P_PID, id_, &ending, WEXITED | WNOHANG | WNOWAIT);
    return ending.si_pid != 0;
}

void Process::send(int signal) const {
    if (id_ > 0) kill(leads_group_ ? -id_ : id_, signal);
}

Ending Process::reap() {
    send(SIGKILL);
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    if (WIFSIGNALED(status)) return {128 + WTERMSIG(status), WTERMSIG(status)};
    return {WEXITSTATUS(status), 0};
}

Ending run_in_foreground(std::vector<std::string> command, const fs::path& folder) {
    const HeldSignals signals;
    Process child = Process::in_foreground(std::move(command), folder);
    while (!child.has_ended()) {
        const Interruption request = signals.wait();
        if (request.signal == 0) continue;
        last_request = request.signal;
        if (!request.from_terminal) child.send(request.signal);
    }
    return child.reap();
}

void allow_interruption() {
    release_signals();
    if (last_request != 0) std::raise(std::exchange(last_request, 0));
}

}  // namespace davsim::support
