#include "tools/support/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/host/choices/text.h"
#include "tools/support/descendants.h"
#include "tools/support/guard.h"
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
// execvp would also hand a file that is no program to the shell.
fs::path locate(const std::string& program) {
    std::error_code ignored;
    const char* folders = std::getenv("PATH");
    if (program.find('/') != std::string::npos || fs::is_regular_file(program, ignored)) return program;
    for (const std::string_view folder : host::split(folders ? folders : "/bin:/usr/bin", ':')) {
        fs::path file = fs::path(folder) / program;
        if (fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0) return file;
    }
    return program;
}

std::string explain(const std::string& program, int error) {
    std::error_code ignored;
    if (fs::is_directory(program, ignored)) return "it is a folder";
    if (error != EACCES && error != ENOEXEC) return std::strerror(error);
    return fmt::format("{}; PROGRAM must be an executable, such as `davsim cc` builds", std::strerror(error));
}

// Unlike posix_spawn, fork can tie the child's life to a parent that is killed outright. Returns 0 in the child.
pid_t fork_tied() {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0 && errno == ENOMEM) throw std::bad_alloc();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (child == 0) {
        tie_to_parent(parent, SIGKILL);
        release_signals();
    }
    return child;
}

[[noreturn]] void become_background(const std::vector<char*>& words, const fs::path& output,
                                    const Surroundings& surroundings) {
    setpgid(0, 0);
    for (const auto& [name, value] : surroundings.variables)
        value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
    const int in = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int out = open(output.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (dup2(in, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 && dup2(out, STDERR_FILENO) >= 0 &&
        (surroundings.folder.empty() || chdir(surroundings.folder.c_str()) == 0))
        execv(words[0], words.data());
    dprintf(STDERR_FILENO, "davsim: cannot run '%s': %s\n", words[0], std::strerror(errno));
    _exit(127);
}

Ending attend(Process&& child, const HeldSignals& signals, bool shares_terminal) {
    bool abandoned = false;
    while (!child.has_ended()) {
        reap_orphans(child.id());
        const Interruption request = signals.wait();
        if (request.signal == kGuardGone) {
            abandoned = true;
            child.send(SIGKILL);
        } else if (request.signal != 0) {
            last_request = request.signal;
            if (!request.from_terminal || !shares_terminal) child.send(request.signal);
        }
    }
    const Ending ending = child.reap();
    // A script that is stopped does not stop its programs.
    if (abandoned || last_request != 0 || ending.signal != 0) kill_descendants();
    if (abandoned) throw std::runtime_error("killed, with all that it had started");
    release_signal(kGuardGone);
    return ending;
}

}  // namespace

Process Process::in_foreground(std::vector<std::string> command, const fs::path& folder) {
    const std::vector<char*> words = argv_of(command);
    const fs::path program = locate(command[0]);
    std::array<int, 2> failure{};  // carries errno, or closes as the program starts
    if (pipe2(failure.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot start a process");
    int error = 0;
    const pid_t child = fork_tied();
    if (child == 0) {
        if (folder.empty() || chdir(folder.c_str()) == 0) execv(program.c_str(), words.data());
        error = errno;
        [[maybe_unused]] const ssize_t written = write(failure[1], &error, sizeof error);
        _exit(127);
    }
    close(failure[1]);
    const bool started = read(failure[0], &error, sizeof error) <= 0;
    close(failure[0]);
    if (started) return {child, false};
    waitpid(child, nullptr, 0);
    throw std::runtime_error(fmt::format("cannot run '{}': {}", command[0], explain(command[0], error)));
}

Process Process::in_background(std::vector<std::string> command, const fs::path& output,
                               const Surroundings& surroundings) {
    const std::vector<char*> words = argv_of(command);
    const pid_t child = fork_tied();
    if (child == 0) become_background(words, output, surroundings);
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
    const HeldSignals signals({kGuardGone});
    return attend(Process::in_foreground(std::move(command), folder), signals, true);
}

Ending run_silently(std::vector<std::string> command, const Surroundings& surroundings) {
    const HeldSignals signals({kGuardGone});
    return attend(Process::in_background(std::move(command), "/dev/null", surroundings), signals, false);
}

void allow_interruption() {
    release_signals();
    if (last_request != 0) std::raise(std::exchange(last_request, 0));
}

}  // namespace davsim::support
