#include "tools/support/guard.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

#include "tools/support/descendants.h"
#include "tools/support/memory_advice.h"
#include "tools/support/signals.h"

namespace davsim::support {
namespace {

[[noreturn]] void guard(pid_t worker, const HeldSignals& signals, const std::set<pid_t>& inherited) {
    int status = 0;
    int request = 0;
    while (waitpid(worker, &status, WNOHANG) == 0) {
        const Interruption interruption = signals.wait();
        if (interruption.signal == 0) continue;
        request = interruption.signal;
        if (!interruption.from_terminal) kill(worker, request);
    }
    if (WIFEXITED(status)) _exit(WEXITSTATUS(status));

    kill_descendants(inherited);
    const int signal = WTERMSIG(status);
    if (signal == request) {
        // A shell stops its loop only for a command that died of the signal.
        release_signals();
        raise(signal);
    } else if (signal == SIGKILL) {
        fmt::print(stderr, "davsim: killed by signal 9, with no verdict; {}\ndavsim: {}\n", kWhyKilled, kMemoryAdvice);
    } else if (signal != SIGPIPE) {
        psignal(signal, "davsim");
    }
    _exit(128 + signal);
}

}  // namespace

void continue_under_guard() {
    const HeldSignals signals;
    const std::set<pid_t> inherited = children();  // such as the tee of `davsim run 2> >(tee log)`
    const pid_t parent = getpid();
    adopt_orphans();
    const pid_t worker = fork();
    if (worker < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (worker > 0) guard(worker, signals, inherited);
    adopt_orphans();
    std::signal(kGuardGone, SIG_DFL);
    tie_to_parent(parent, kGuardGone);
    release_signals();
}

}  // namespace davsim::support
