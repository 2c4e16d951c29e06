#include "tools/support/descendants.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>

namespace davsim::support {

void adopt_orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

std::set<pid_t> children() {
    std::ifstream list("/proc/thread-self/children");
    return {std::istream_iterator<pid_t>(list), std::istream_iterator<pid_t>()};
}

void reap_orphans(pid_t awaited) {
    for (;;) {
        siginfo_t ended{};
        waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT);
        if (ended.si_pid == 0 || ended.si_pid == awaited) return;
        waitpid(ended.si_pid, nullptr, 0);
    }
}

void kill_descendants(std::set<pid_t> spared) {
    for (bool found = true; found;) {
        found = false;
        for (const pid_t child : children()) {
            if (spared.contains(child)) continue;
            found = true;
            if (kill(child, SIGKILL) == 0) {
                waitpid(child, nullptr, 0);
            } else {
                spared.insert(child);  // it has become another user's
            }
        }
    }
}

void tie_to_parent(pid_t parent, int signal) {
    prctl(PR_SET_PDEATHSIG, signal);
    if (getppid() != parent) raise(signal);
}

}  // namespace davsim::support
