// Holds back the signals that would end this process, so that it can see its children out first.
#pragma once

#include <csignal>
#include <initializer_list>

namespace davsim::support {

// A request to stop.
struct Interruption {
    int signal = 0;              // 0 if none came
    bool from_terminal = false;  // such as Ctrl-C, which reaches the whole foreground group
};

// They stay held after this has gone, until release_signals().
class HeldSignals {
public:
    // SIGHUP, SIGINT, SIGQUIT, SIGTERM and `more`, except those that are ignored, as under nohup.
    explicit HeldSignals(std::initializer_list<int> more = {});

    // Returns when one comes, when a child ends, or after `limit` if that is not null.
    Interruption wait(const timespec* limit = nullptr) const;

private:
    sigset_t awaited_{};
};

void release_signal(int signal);
void release_signals();

// What was blocked before any signal was held. Children start with it.
const sigset_t& inherited_signal_mask();

}  // namespace davsim::support
