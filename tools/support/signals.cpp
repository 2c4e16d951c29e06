#include "tools/support/signals.h"

namespace davsim::support {

HeldSignals::HeldSignals(std::initializer_list<int> more) {
    inherited_signal_mask();
    sigemptyset(&awaited_);
    sigaddset(&awaited_, SIGCHLD);
    std::signal(SIGCHLD, SIG_DFL);  // if our parent ignores it, children vanish without a status
    const auto hold = [&](int signal) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&awaited_, signal);
    };
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) hold(signal);
    for (const int signal : more) hold(signal);
    sigprocmask(SIG_BLOCK, &awaited_, nullptr);
}

Interruption HeldSignals::wait(const timespec* limit) const {
    siginfo_t sender{};
    const int signal = limit ? sigtimedwait(&awaited_, &sender, limit) : sigwaitinfo(&awaited_, &sender);
    if (signal <= 0 || signal == SIGCHLD) return {};
    return {signal, sender.si_code == SI_KERNEL && (signal == SIGINT || signal == SIGQUIT)};
}

void release_signal(int signal) {
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal);
    sigprocmask(SIG_UNBLOCK, &one, nullptr);
}

void release_signals() { sigprocmask(SIG_SETMASK, &inherited_signal_mask(), nullptr); }

const sigset_t& inherited_signal_mask() {
    static const sigset_t kMask = [] {
        sigset_t mask;
        sigprocmask(SIG_BLOCK, nullptr, &mask);
        return mask;
    }();
    return kMask;
}

}  // namespace davsim::support
