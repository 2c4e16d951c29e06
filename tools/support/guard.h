// No process can act on its own SIGKILL, so a command that starts programs splits in two, and each half watches the
// other.
#pragma once

#include <csignal>

namespace davsim::support {

// What the worker gets when its guard has been killed.
inline constexpr int kGuardGone = SIGUSR2;

// Returns in a new process, the worker. The calling one stays as its guard: it passes on requests to stop, and ends as
// the worker does. If either is killed, the other kills all that the worker started.
void continue_under_guard();

}  // namespace davsim::support
